import * as z from 'zod';
import { FROM_HOST, MemberId, RecordId, SessionId, TaskId, WorkspaceId, WorktreeId } from '../../contract/ids';
import { Origin } from '../../contract/origin';
import { ChangedFile, Merge } from '../worktrees/model';

export const MAX_SPEC_LENGTH = 32_000;
export const MAX_DEPENDENCIES = 32;
export const MAX_REVIEW_ROUNDS = 3;

export const Purpose = z.enum(['work', 'automation']);
export const TaskStatus = z.enum(['open', 'accepted', 'closed']);
export const ReportState = z.enum(['ack', 'working', 'blocked', 'complete', 'failed']);

/** How a checkout stood when its session was assigned a task. */
const AttemptStart = z.object({
  commit: z.string(),
  uncommitted: z.array(z.string()),
  /** Outside a worktree of ours: a private commit of all its files. */
  snapshot: z.string().optional(),
});

/** One session's go at a task. Its state comes from its own reports alone. */
export const Attempt = z.object({
  id: z.string(),
  number: z.number(),
  sessionId: MemberId,
  state: z.enum(['assigned', ...ReportState.options]),
  note: z.string().nullable(),
  start: AttemptStart.optional(),
});
export type Attempt = z.infer<typeof Attempt>;

/** Where work starts, and the branch that it merges into; null for a detached HEAD. */
export const TaskBase = z.object({ branch: z.string().nullable(), commit: z.string() });
export type TaskBase = z.infer<typeof TaskBase>;

/** What tells a result's own work from the rest of its branch. */
export const Provenance = z.object({
  /** Where it left the branch that it merges into. */
  fork: z.string(),
  /** The commits since then that were not made for this task. */
  others: z.array(z.string()),
  /** The files that were uncommitted when it was assigned, and that its commits took along. */
  leftovers: z.array(z.string()),
});
export type Provenance = z.infer<typeof Provenance>;

export const TaskResult = z.object({
  id: z.string(),
  summary: z.string(),
  evidence: z.array(z.string()),
  /** Null outside a repository, and when none was made in the user's own checkout. */
  commit: z.string().nullable(),
  /** The checkout had changes that the commit does not hold. */
  uncommitted: z.boolean(),
  /** The worktree of ours that it was made in. */
  worktreeId: WorktreeId.nullable(),
  /** In place of that, for a commit that came from another host: where the task's checkout stood at its assignment. */
  base: TaskBase.optional(),
  provenance: Provenance.optional(),
  /** For work in the user's own checkout: private commits of its files, at the assignment and at this report. */
  snapshots: z.object({ before: z.string(), after: z.string() }).optional(),
  /** Why it can no longer be accepted, or null. */
  voided: z.string().nullable(),
});
export type TaskResult = z.infer<typeof TaskResult>;

const Review = z.object({
  reviewerId: SessionId,
  resultId: z.string(),
  /** Null while it is open. */
  verdict: z.enum(['pass', 'changes']).nullable(),
  findings: z.string().nullable(),
});

/** What the loop needs to know of a goal's step. */
const Step = z.object({
  worker: z.string(),
  reviewer: z.string(),
  /** The commits of its dependencies when it was last briefed. */
  builtOn: z.array(z.string()),
  /** The session that reviews it, once there is one. */
  reviewerId: SessionId.nullable(),
});

const Goal = z.object({
  /** How many steps may be under way at a time. */
  parallel: z.number(),
  /** Its coordinator has split it since it was last revised. */
  split: z.boolean(),
  /** Where its code steps start, from the first of them on. */
  base: TaskBase.nullable(),
});

/** Why nothing will happen by itself, as observed now. It proves nothing about the work. */
export const Stall = z.object({
  kind: z.enum(['no-result', 'no-verdict', 'not-split', 'not-delivered', 'session-gone', 'work-closed']),
  /** For people. It names the session or task, as only the cockpit that observed it can. */
  text: z.string(),
});
export type Stall = z.infer<typeof Stall>;

/** What is stored of a task. */
export const TaskRecord = z.object({
  id: TaskId,
  number: z.number(),
  /** Null once its workspace was removed. */
  workspaceId: WorkspaceId.nullable(),
  cwd: z.string(),
  kind: z.enum(['task', 'goal', 'code', 'read-only', 'integration']),
  purpose: Purpose,
  title: z.string(),
  spec: z.string(),
  constraints: z.array(z.string()),
  criteria: z.array(z.string()),
  /** What it is for elsewhere, such as a ticket's URL. */
  reference: z.string().nullish(),
  parentId: TaskId.nullable(),
  dependencies: z.array(TaskId),
  coordinatorId: SessionId.nullable(),
  status: TaskStatus,
  /** Rises with each control verb. Reports, questions and comments leave it as it is. */
  revision: z.number(),
  paused: z.boolean(),
  attempt: Attempt.nullable(),
  /** The session of each attempt so far. */
  workers: z.array(MemberId),
  result: TaskResult.nullable(),
  review: Review.nullable(),
  /** The reviews that have asked for changes since the operator last assigned, retried or revised it. */
  rounds: z.number(),
  /** Those that are not answered yet. */
  questions: z.array(z.object({ id: z.string(), text: z.string() })),
  plan: z.object({ id: z.string(), text: z.string(), state: z.enum(['pending', 'approved', 'rejected']) }).nullable(),
  step: Step.nullable(),
  goal: Goal.nullable(),
  /** Why the loop has handed it to the operator. */
  held: z.string().nullable(),
  stall: Stall.nullable(),
  merged: Merge.nullable(),
  origin: Origin,
  createdAt: z.number(),
  updatedAt: z.number(),
});
export type TaskRecord = z.infer<typeof TaskRecord>;

export const Task = TaskRecord.extend({
  ref: RecordId,
  /** The text of its `stall`. */
  stalled: z.string().nullable(),
  /** For purpose `automation`: its latest explicit report. */
  execution: z.enum(['unassigned', ...Attempt.shape.state.options]).nullable(),
  ...FROM_HOST,
});
export type Task = z.infer<typeof Task>;

export const TaskChanges = z.object({
  base: z.string(),
  head: z.string(),
  files: z.array(ChangedFile),
  /** The commits and files that are not the task's own, and that merging it now would bring along. */
  otherWork: z.array(z.string()),
  /** Names exactly what a merge would take. */
  fingerprint: z.string(),
});
export type TaskChanges = z.infer<typeof TaskChanges>;

/** One line of a task's timeline. */
export const TaskEntry = z.object({
  id: z.string(),
  taskId: TaskId,
  /** The verb, or for a report its state. */
  kind: z.string(),
  origin: Origin,
  text: z.string(),
  /** The entry that it answers. */
  replyTo: z.string().nullable(),
  at: z.number(),
});
export type TaskEntry = z.infer<typeof TaskEntry>;

export const TaskDetail = Task.extend({ inheritedConstraints: z.array(z.string()), timeline: z.array(TaskEntry) });
export type TaskDetail = z.infer<typeof TaskDetail>;

export const refOf = ({ number }: Pick<TaskRecord, 'number'>): string => `T${number}`;

/** The sessions that lead, do or review a task. */
export const participantsOf = ({ coordinatorId, review, workers }: Task): SessionId[] =>
  [coordinatorId ?? [], review?.reviewerId ?? [], workers].flat();
