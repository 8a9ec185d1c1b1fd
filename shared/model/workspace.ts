import { z } from 'zod';

export const Workspace = z.object({
  id: z.string(),
  /** Absolute, with symlinks resolved. */
  path: z.string(),
  name: z.string(),
  /** A short commit id when HEAD is detached; null outside a repository. */
  branch: z.string().nullable(),
  createdAt: z.number(),
});
export type Workspace = z.infer<typeof Workspace>;
