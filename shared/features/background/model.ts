import * as z from 'zod';
import { FROM_HOST, idOf, RecordId, RuleId, SessionId } from '../../contract/ids';

/** The session that asked for it; null for the operator. */
const askedBy = SessionId.nullable();

export const Job = z.object({
  id: idOf<'job'>(),
  command: z.string(),
  cwd: z.string(),
  status: z.enum(['running', 'completed', 'failed', 'cancelled']),
  exitCode: z.number().nullable(),
  /** Why it ended without an exit code. */
  reason: z.string().nullable(),
  askedBy,
  /** Shows its pane, while it runs. */
  sessionId: SessionId.nullable(),
  /** The newest part of its output. The part before is in the same path with `.1` added. */
  log: z.string(),
  createdAt: z.number(),
  endedAt: z.number().nullable(),
  ...FROM_HOST,
});
export type Job = z.infer<typeof Job>;

export const JobWithOutput = Job.extend({ output: z.string() });
export type JobWithOutput = z.infer<typeof JobWithOutput>;

/** One line of the history of a run, a schedule or an operation. */
export const HistoryEntry = z.object({ seq: z.number(), kind: z.string(), text: z.string(), at: z.number() });
export type HistoryEntry = z.infer<typeof HistoryEntry>;

/** The kinds of a run's events that tell of its calls. */
export const CALL_EVENTS = {
  started: 'call_started',
  done: 'call_done',
  failed: 'call_failed',
  denied: 'call_denied',
  notRun: 'call_not_run',
  unknown: 'call_effect_unknown',
};

export const RunState = z.enum([
  'queued',
  'running',
  'waiting_permission',
  'succeeded',
  'completed_with_issues',
  'failed',
  'interrupted',
  'cancelled',
]);
export type RunState = z.infer<typeof RunState>;

/** What an agent is to do, and with what. */
export const RunSettings = z.object({
  agent: z.string(),
  cwd: z.string(),
  /** Null passes none. */
  mode: z.string().nullable(),
  prompt: z.string(),
  worktree: z.boolean(),
  /** Its time limit, which does not count waiting for the operator. */
  minutes: z.number().nullable(),
  /** The only tools that it may call; null for all. */
  tools: z.array(z.string()).nullable().default(null),
  /** How often it may ask its model. */
  maxTurns: z.number().nullable().default(null),
  /** The only rules that may allow something for it; null for all that are in force. */
  ruleIds: z.array(RuleId).nullable(),
});
export type RunSettings = z.infer<typeof RunSettings>;

export const Run = RunSettings.extend({
  id: idOf<'run'>(),
  state: RunState,
  /** Its session's process as observed now, whatever the stored state says. */
  liveness: z.enum(['none', 'live', 'ended']),
  /** What it waits for, or why it ended as it did. */
  reason: z.string().nullable(),
  sessionId: SessionId.nullable(),
  /** The request that it waits on. */
  request: z.object({ id: RecordId, fingerprint: z.string(), summary: z.string() }).nullable(),
  /** The operator has taken its session over: it has no limit on time or turns, and is not stopped afterwards. */
  takenOver: z.boolean(),
  result: z
    .object({
      message: z.string().nullable(),
      toolErrors: z.array(z.string()),
      denied: z.array(z.string()),
      /** The calls that had begun and had no result when it ended. */
      unknownEffects: z.array(z.string()).default([]),
      operations: z.array(z.object({ id: RecordId, adapter: z.string(), effect: z.string() })),
    })
    .nullable(),
  askedBy,
  scheduleId: idOf<'schedule'>().nullable(),
  createdAt: z.number(),
  endedAt: z.number().nullable(),
  ...FROM_HOST,
});
export type Run = z.infer<typeof Run>;

export const Timing = z.object({ cron: z.string().nullable(), everySeconds: z.number().nullable(), zone: z.string() });
export type Timing = z.infer<typeof Timing>;

export const Occurrence = z.object({
  id: idOf<'occurrence'>(),
  scheduleId: idOf<'schedule'>(),
  /** The schedule's, when it fired. */
  revision: z.number(),
  dueAt: z.number(),
  /** How many firings it stands for that fell while Wheelhouse was off or asleep. */
  missed: z.number(),
  /** How many later firings came while its run was not over. */
  merged: z.number(),
  /** Null when missed firings were skipped. */
  runId: idOf<'run'>().nullable(),
});
export type Occurrence = z.infer<typeof Occurrence>;

export const Schedule = z.object({
  ...RunSettings.shape,
  ...Timing.shape,
  id: idOf<'schedule'>(),
  name: z.string(),
  whenMissed: z.enum(['skip', 'once']),
  revision: z.number(),
  /** Null while it is paused. */
  nextAt: z.number().nullable(),
  askedBy,
  createdAt: z.number(),
  ...FROM_HOST,
});
export type Schedule = z.infer<typeof Schedule>;

export const Operation = z.object({
  id: idOf<'operation'>(),
  adapter: z.string(),
  input: z.record(z.string(), z.unknown()),
  effect: z.enum(['not_dispatched', 'unknown', 'applied']),
  /** A call for it is under way now. */
  active: z.boolean(),
  cancelled: z.boolean(),
  reason: z.string().nullable(),
  receipt: z.unknown(),
  account: z.string(),
  /** How often its execute step was really called. */
  calls: z.number(),
  revision: z.number(),
  askedBy,
  createdAt: z.number(),
  ...FROM_HOST,
});
export type Operation = z.infer<typeof Operation>;
