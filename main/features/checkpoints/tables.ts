import type { Database } from 'better-sqlite3';
import * as z from 'zod';
import { SessionId } from '../../../shared/contract/ids';
import { LeftAlone, Reversal } from '../../../shared/features/checkpoints/model';
import { SkipReason } from '../../../shared/features/worktrees/model';
import { PathChange } from '../../foundation/git/objects';
import { Table } from '../../foundation/store/table';

/** A checkout's top folder, and the folder of its repository, which outlasts a worktree. */
export const Location = z.object({ root: z.string(), repository: z.string() });
export type Location = z.infer<typeof Location>;

const Owned = Location.extend({ id: z.string(), sessionId: SessionId, at: z.number() });

/** A checkout's latest checkpoint. Its id is the checkout's top folder. */
const Checkpoint = z.object({
  id: z.string(),
  tree: z.string(),
  skipped: z.array(z.object({ path: z.string(), why: SkipReason, stamp: z.string() })),
  restricted: z.array(z.string()),
  /** The moment that it stands for, by the clock that dates files. */
  asOf: z.number(),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

/** The files that a request names, or null when it may write any. */
const Paths = z.array(z.string()).nullable();

/** The time in which a turn works, a card waits or an allowed request runs. It has that turn's or request's id. */
const Span = Owned.extend({
  kind: z.enum(['turn', 'card', 'request']),
  paths: Paths,
  /** With `slow` or `failed`, a checkpoint at one of its edges is missing. */
  state: z.enum(['open', 'closed', 'slow', 'failed']),
});
export type Span = z.infer<typeof Span>;

/** What changed between two checkpoints, and what one session was doing meanwhile. */
const Step = Owned.extend({
  before: z.string(),
  after: z.string(),
  turnId: z.string().nullable(),
  requests: z.array(z.object({ id: z.string(), paths: Paths })),
  /** Another session worked in the checkout too, or this one had a card waiting. */
  doubt: z.enum(['overlap', 'waiting']).nullable(),
  skipped: z.array(LeftAlone),
  /** The files that it removed and that only their owner could read. */
  restricted: z.array(z.string()),
});
export type Step = z.infer<typeof Step>;

const ReversalRow = Owned.extend({
  action: Reversal.shape.action,
  subject: z.string(),
  /** The files exactly as they were on disk, with their permissions. */
  files: z.array(PathChange),
  /** Holds their contents. */
  tree: z.string(),
  /** The changes that it undid, each by its step and path. */
  pieces: z.array(z.string()),
  /** The sessions whose agents are told of it. */
  told: z.array(SessionId),
  restores: z.string().nullable(),
  /** While it is `writing` it counts for nothing. A `partial` one was cut off, and has only the files that it wrote. */
  state: z.enum(['writing', 'partial', 'done']),
});
export type ReversalRow = z.infer<typeof ReversalRow>;

export interface Tables {
  checkpoints: Table<Checkpoint>;
  spans: Table<Span>;
  steps: Table<Step>;
  reversals: Table<ReversalRow>;
}

export const openTables = (db: Database): Tables => ({
  checkpoints: new Table(db, 'checkpoints', Checkpoint, ['skipped', 'restricted']),
  spans: new Table(db, 'spans', Span, ['paths']),
  steps: new Table(db, 'steps', Step, ['requests', 'skipped', 'restricted']),
  reversals: new Table(db, 'reversals', ReversalRow, ['files', 'pieces', 'told']),
});
