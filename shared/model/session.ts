import { z } from 'zod';

export const ProcessState = z.enum(['starting', 'live', 'exited', 'reaped', 'lost']);
export type ProcessState = z.infer<typeof ProcessState>;

export const Activity = z.enum(['idle', 'working', 'waiting', 'unknown']);
export type Activity = z.infer<typeof Activity>;

export const Identity = z.object({
  outcome: z.enum(['verified', 'ambiguous', 'unconfirmed', 'process_changed', 'conflict', 'unavailable']),
  nativeId: z.string().nullable(),
  source: z.string().nullable(),
});
export type Identity = z.infer<typeof Identity>;

/** Something that may be done now: a command with its input, and the same as arguments of `wheelhouse`. */
export const SessionAction = z.object({
  name: z.string(),
  command: z.string(),
  input: z.record(z.string(), z.unknown()),
  argv: z.array(z.string()),
});
export type SessionAction = z.infer<typeof SessionAction>;

export const Session = z.object({
  id: z.string(),
  ref: z.string(),
  /** Null once its workspace was removed. */
  workspaceId: z.string().nullable(),
  title: z.string(),
  agent: z.string(),
  cwd: z.string(),
  process: ProcessState,
  activity: Activity,
  /** What it waits for, or why it ended. */
  reason: z.string().nullable(),
  /** A dialog that only the terminal can answer. */
  dialog: z.string().nullable(),
  waitingSince: z.number().nullable(),
  /** The permission mode in force, by the agent's own name for it. */
  mode: z.string().nullable(),
  identity: Identity,
  pane: z.object({ socket: z.string(), id: z.string(), pid: z.number() }).nullable(),
  exitCode: z.number().nullable(),
  /** It ended because Wheelhouse was asked to end it. */
  stopped: z.boolean(),
  unread: z.boolean(),
  createdAt: z.number(),
  lastActivityAt: z.number(),
  archivedAt: z.number().nullable(),
  actions: z.array(SessionAction),
});
export type Session = z.infer<typeof Session>;

export function isRunning(session: { process: ProcessState }): boolean {
  return session.process === 'starting' || session.process === 'live';
}
