import * as z from 'zod';
import { FROM_HOST, RecordId, SessionId, TurnId, WorkspaceId, WorktreeId } from '../../contract/ids';

export const ProcessState = z.enum(['starting', 'live', 'exited', 'reaped', 'lost']);
export type ProcessState = z.infer<typeof ProcessState>;

/** Why a session ended. */
export const EndKind = z.enum([
  // Wheelhouse ended it, or let go of it.
  ...(['stopped', 'idle', 'app-closed', 'job-killed', 'run-ended', 'parked', 'untrusted'] as const),
  ...(['released', 'pane-moved', 'tmux-unreachable'] as const),
  // It ended by itself.
  ...(['exited', 'failed', 'signal', 'left-pane', 'agent-error', 'lost', 'imported'] as const),
]);

export const Activity = z.enum(['idle', 'working', 'waiting', 'unknown']);
export type Activity = z.infer<typeof Activity>;

export const Identity = z.object({
  outcome: z.enum(['verified', 'ambiguous', 'unconfirmed', 'process_changed', 'conflict', 'unavailable']),
  nativeId: z.string().nullable(),
  source: z.string().nullable(),
  /** Why it is not verified, in a sentence. */
  reason: z.string().nullable(),
  /** The conversations that it may hold, when the evidence names no single one. */
  candidates: z.array(z.object({ nativeId: z.string(), title: z.string().nullable() })),
});
export type Identity = z.infer<typeof Identity>;

/** One thing that a verification looked at. `holds` is null when it could not be told. */
export const Evidence = z.object({ holds: z.boolean().nullable(), text: z.string() });
export type Evidence = z.infer<typeof Evidence>;

export const BindingRecord = z.object({ nativeId: z.string(), source: z.string(), pid: z.number(), since: z.number() });

/** An agent in one of the user's own tmux panes. */
export const FoundAgent = z.object({
  socket: z.string(),
  paneId: z.string(),
  /** As tmux names it: `session:window.pane`. */
  place: z.string(),
  agent: z.string(),
  pid: z.number(),
  cwd: z.string(),
  identity: Identity,
  /** The session that has adopted it, if any. */
  sessionId: SessionId.nullable(),
  /** For one that the agent's own daemon runs. Its socket and pane are empty. */
  background: z.object({ id: z.string(), title: z.string(), activity: Activity }).optional(),
});
export type FoundAgent = z.infer<typeof FoundAgent>;

/** What keeps a conversation from being resumed. It names a session, a pane to adopt, or only a process. */
export const Blocker = z.object({
  text: z.string(),
  sessionId: z.string().optional(),
  pane: z.object({ socket: z.string(), id: z.string() }).optional(),
});
export type Blocker = z.infer<typeof Blocker>;

export const PastConversation = z.object({
  agent: z.string(),
  nativeId: z.string(),
  title: z.string(),
  at: z.number(),
});
export type PastConversation = z.infer<typeof PastConversation>;

/** Something that may be done now: a command with its input, and the same as arguments of `wheelhouse`. */
export const SessionAction = z.object({
  name: z.string(),
  command: z.string(),
  input: z.record(z.string(), z.unknown()),
  argv: z.array(z.string()),
});
export type SessionAction = z.infer<typeof SessionAction>;

export const actionOn = (session: string, verb: string): SessionAction => ({
  name: verb,
  command: `session.${verb}`,
  input: { session },
  argv: ['session', verb, session],
});

export const SessionWorktree = z.object({ id: WorktreeId, branch: z.string(), problem: z.string().nullable() });

/** Why a turn failed: a usage limit, a needed login, or anything else. */
export const TurnFailure = z.object({ kind: z.enum(['failed', 'limited', 'login']), resetsAt: z.number().nullable() });
export type TurnFailure = z.infer<typeof TurnFailure>;

export const SessionFailure = TurnFailure.extend({ turnId: TurnId, text: z.string() });

/** How much of a plan's allowance for a period is used. */
export const PlanLimit = z.object({ minutes: z.number(), usedPercent: z.number(), resetsAt: z.number().nullable() });
export type PlanLimit = z.infer<typeof PlanLimit>;

/** What an agent has reported of its use. `used` and `size` are the context's, in tokens, and `cost` is in US dollars. */
export const Meters = z
  .object({ model: z.string(), used: z.number(), size: z.number(), cost: z.number(), limits: z.array(PlanLimit) })
  .partial();
export type Meters = z.infer<typeof Meters>;

export const Session = z.object({
  id: SessionId,
  ref: RecordId,
  /** Null once its workspace was removed. */
  workspaceId: WorkspaceId.nullable(),
  title: z.string(),
  agent: z.string(),
  cwd: z.string(),
  /** The worktree of ours that it works in. */
  worktree: SessionWorktree.nullable(),
  /** Its part in its workspace's group, such as "reviewer". */
  role: z.string().nullable(),
  /** What it is for elsewhere, such as a ticket's URL. */
  reference: z.string().nullish(),
  process: ProcessState,
  activity: Activity,
  /** What it waits for, or why it ended. */
  reason: z.string().nullable(),
  /** Why it ended, for programs. Absent while it runs. */
  endKind: EndKind.optional(),
  /** A dialog that only the terminal can answer. */
  dialog: z.string().nullable(),
  waitingSince: z.number().nullable(),
  /** The permission mode in force, by the agent's own name for it. */
  mode: z.string().nullable(),
  /** Set from a failed turn until the next one begins. */
  failure: SessionFailure.nullable(),
  /** The call that it is making, or else the start of what it last said. */
  latest: z.string().nullable(),
  model: z.string().nullable(),
  context: z.object({ used: z.number(), size: z.number().nullable() }).nullable(),
  limits: z.array(PlanLimit),
  /** In US dollars, by the agent's own reckoning. */
  estimatedCost: z.number().nullable(),
  identity: Identity,
  /** What it cannot do here because of the agent's version or settings. */
  limitation: z.string().optional(),
  /** The agent's own id of the background session that its terminal is attached to. */
  background: z.string().optional(),
  /** What its panel shows. */
  shows: z.enum(['terminal', 'transcript']),
  /** It runs, or last ran, in the user's own tmux. */
  adopted: z.boolean(),
  /** The shell session that it was typed in, and whose terminal it has while it runs. */
  inShell: SessionId.optional(),
  pane: z.object({ socket: z.string(), id: z.string(), pid: z.number() }).nullable(),
  exitCode: z.number().nullable(),
  /** It ended because Wheelhouse was asked to end it. */
  stopped: z.boolean(),
  unread: z.boolean(),
  createdAt: z.number(),
  lastActivityAt: z.number(),
  archivedAt: z.number().nullable(),
  actions: z.array(SessionAction),
  ...FROM_HOST,
});
export type Session = z.infer<typeof Session>;

export function isRunning(session: { process: ProcessState }): boolean {
  return session.process === 'starting' || session.process === 'live';
}

/** A session that was stopped for idling wakes for a message. */
export const isReachable = (session: { process: ProcessState }): boolean =>
  isRunning(session) || session.process === 'reaped';

/** The `agent` of the session that holds a job's terminal. It is in no list, and no profile can have this name. */
export const JOB_AGENT = '(job)';

export const isListed = ({ agent }: Pick<Session, 'agent'>): boolean => agent !== JOB_AGENT;

export function canDo(session: Session, action: string): boolean {
  return session.actions.some(({ name }) => name === action);
}

export const Verification = Identity.extend({ evidence: z.array(Evidence), history: z.array(BindingRecord) });
export type Verification = z.infer<typeof Verification>;
