import * as z from 'zod';
import { ApprovalId, SessionId, TurnId } from '../../contract/ids';
import { plural } from '../../lib/text';
import { ApprovalRecord, describeRules } from '../approvals/model';
import { ChangedFile, SKIP_WORDS, SkipReason } from '../worktrees/model';

export const LeftAloneReason = z.enum([...SkipReason.options, 'ignored', 'overlap', 'waiting']);
export type LeftAloneReason = z.infer<typeof LeftAloneReason>;

export const LEFT_ALONE_WORDS: Record<LeftAloneReason, string> = {
  ...SKIP_WORDS,
  ignored: 'It was there before, and was ignored',
  overlap: 'Unattributed: two writers overlapped',
  waiting: 'Unattributed: it changed while a request waited',
};

/** What an undo cannot reach. `requests` are those of a rule that have no checkpoints. */
export const describeUncovered = (requests: number): string =>
  `Not covered: ${requests > 0 ? `${plural(requests, 'request')} with no checkpoint, ` : ''}ignored files, and anything outside the checkout.`;

/** A change of the same period that an undo does not take back. */
export const LeftAlone = z.object({ path: z.string(), why: LeftAloneReason });
export type LeftAlone = z.infer<typeof LeftAlone>;

export const describeLeftAlone = ({ path, why }: LeftAlone): string => `${path} (${LEFT_ALONE_WORDS[why]})`;

/** What a turn, a request or all the requests of a rule changed. */
export const Effect = z.object({
  files: z.array(ChangedFile),
  leftAlone: z.array(LeftAlone),
  /** All of it has been undone. */
  isUndone: z.boolean(),
  /** How many of a rule's requests have no checkpoints, and are left out. */
  uncovered: z.number(),
  /** That of its checkout now, as in `changes show`. */
  fingerprint: z.string(),
});
export type Effect = z.infer<typeof Effect>;

/** A discard, an undo, or the restoring of what one of those took. */
export const Reversal = z.object({
  id: z.string(),
  sessionId: SessionId,
  action: z.enum(['discard', 'undo', 'restore']),
  /** What it took back, in a few words. */
  subject: z.string(),
  paths: z.array(z.string()),
  isRestored: z.boolean(),
  /** A crash or a failure cut it off, and `paths` are only the files that it wrote. */
  isPartial: z.boolean().default(false),
  at: z.number(),
});
export type Reversal = z.infer<typeof Reversal>;

const ACTION_WORDS = { discard: 'Discarded', undo: 'Undid', restore: 'Put back' };
export const describeReversal = ({ action, subject, isPartial }: Reversal): string =>
  `${ACTION_WORDS[action]} ${isPartial ? 'only part of ' : ''}${subject}`;

/** There is one reversal for each checkout. */
export const Undone = z.object({ reversals: z.array(Reversal), leftAlone: z.array(LeftAlone), uncovered: z.number() });
export type Undone = z.infer<typeof Undone>;

/** Changed lines that have one author. Without a turn or a request they are unattributed. */
export const BlamedRange = z.object({
  /** The first line and the last, from 1. Removed lines are counted in the base. */
  start: z.number(),
  end: z.number(),
  removed: z.boolean(),
  turnId: TurnId.nullable(),
  /** The start of the turn's message. */
  prompt: z.string().nullable(),
  sessionId: SessionId.nullable(),
  approvalId: ApprovalId.nullable(),
  /** The request's summary. */
  request: z.string().nullable(),
  decidedBy: ApprovalRecord.shape.decidedBy,
  rule: ApprovalRecord.shape.rule,
  otherRules: ApprovalRecord.shape.otherRules,
  device: ApprovalRecord.shape.device,
  /** Two writers overlapped. */
  overlapped: z.boolean(),
});
export type BlamedRange = z.infer<typeof BlamedRange>;

export function describeDecider({ decidedBy, rule, otherRules, device }: BlamedRange): string | null {
  if (decidedBy === 'terminal') return 'Allowed in the terminal';
  if (rule) return `Allowed by ${describeRules({ rule, otherRules })}`;
  return decidedBy && `Allowed by you${device ? ` on ${device.name}` : ''}`;
}

export const describeUnattributed = ({ overlapped }: Pick<BlamedRange, 'overlapped'>): string =>
  overlapped ? LEFT_ALONE_WORDS.overlap : 'Unattributed: no turn or request was seen to change it';
