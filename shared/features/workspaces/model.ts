import * as z from 'zod';
import { FROM_HOST, WorkspaceId } from '../../contract/ids';

export const Workspace = z.object({
  id: WorkspaceId,
  /** Absolute, with symlinks resolved. */
  path: z.string(),
  /** The folder's name, after its parent's where another workspace has the same. */
  name: z.string(),
  /** A short commit id when HEAD is detached; null outside a repository. */
  branch: z.string().nullable(),
  /** The operator's command that prepares each new worktree; empty for none. */
  setup: z.string(),
  /** The operator's command that starts its app; empty for none. */
  runCommand: z.string().default(''),
  /** The agents and profiles that a goal's coordinator may start. */
  profiles: z.array(z.string()),
  createdAt: z.number(),
  ...FROM_HOST,
});
export type Workspace = z.infer<typeof Workspace>;
