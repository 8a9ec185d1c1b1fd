import * as z from 'zod';

export const PERMISSIONS = {
  'task.read': 'List and show tasks',
  'task.create': 'Create standalone tasks',
  'task.configure': 'Change a task’s purpose',
  'task.assign': 'Assign a task to a session',
  'task.comment': 'Comment on a task',
  'task.revise': 'Revise a task',
  'task.answer': 'Answer an agent’s question on a task',
  'events.read': 'Follow events',
  'session.create': 'Start sessions from its launch profiles',
  'session.read': 'List sessions and read their terminals',
  'session.restore': 'Resume sessions of those profiles',
};
export type Permission = keyof typeof PERMISSIONS;
export const Permission = z.enum(Object.keys(PERMISSIONS) as Permission[]);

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
