import * as z from 'zod';
import { Permission } from '../../contract/permissions';

/** An agent or profile, and the folders that it may be started in. */
export const LaunchGrant = z.object({ name: z.string(), roots: z.array(z.string()) });
export type LaunchGrant = z.infer<typeof LaunchGrant>;

/** Another program that the operator has let into one workspace. */
export const Integration = z.object({
  id: z.string(),
  name: z.string(),
  workspaceId: z.string(),
  permissions: z.array(Permission),
  profiles: z.array(LaunchGrant),
  /** The last event that it acknowledged. */
  cursor: z.number(),
  createdAt: z.number(),
  revokedAt: z.number().nullable(),
});
export type Integration = z.infer<typeof Integration>;
