import * as z from 'zod';
import { FROM_HOST, idOf, SessionId, WorkspaceId, WorktreeId } from '../../contract/ids';
import { plural } from '../../lib/text';

export const Check = z.object({
  /** Differs for each run of it. */
  key: z.string(),
  name: z.string(),
  state: z.enum(['failed', 'pending', 'cancelled', 'passed', 'skipped']),
  url: z.string().nullable(),
  /** What it says of its own result. */
  summary: z.string(),
  /** Its job in GitHub Actions, which has a log. */
  job: z.number().nullable(),
});
export type Check = z.infer<typeof Check>;

export const Comment = z.object({ key: z.string(), author: z.string(), isOwn: z.boolean(), text: z.string() });
export type Comment = z.infer<typeof Comment>;

export const Review = Comment.extend({ verdict: z.enum(['approved', 'changes-requested', 'commented', 'dismissed']) });
export type Review = z.infer<typeof Review>;

export const Thread = z.object({
  path: z.string(),
  line: z.number().nullable(),
  resolved: z.boolean(),
  /** Its lines have changed since. */
  outdated: z.boolean(),
  comments: z.array(Comment),
});
export type Thread = z.infer<typeof Thread>;

export const FeedbackKind = z.enum(['checks', 'review']);
export type FeedbackKind = z.infer<typeof FeedbackKind>;

/** A failed check or a new review, until the operator has sent it on or dismissed it. */
export const Alert = z.object({ id: idOf<'alert'>(), kind: FeedbackKind, summary: z.string(), at: z.number() });
export type Alert = z.infer<typeof Alert>;

const Heading = z.object({
  number: z.number(),
  url: z.string(),
  title: z.string(),
  state: z.enum(['draft', 'open', 'merged', 'closed']),
  baseBranch: z.string(),
  headBranch: z.string(),
  /** As `owner/name`. Null when that fork was deleted. */
  headRepository: z.string().nullable(),
  /** Its latest commit on GitHub. */
  head: z.string(),
  conflicts: z.boolean(),
});

const Feedback = z.object({ checks: z.array(Check), reviews: z.array(Review), threads: z.array(Thread) });

/** What GitHub says of a pull request. */
export const Report = Heading.extend(Feedback.shape);
export type Report = z.infer<typeof Report>;

/** A worktree's pull request, as it was when GitHub was last asked. */
export const PullRequest = Heading.extend({
  /** The id of its worktree. */
  id: WorktreeId,
  workspaceId: WorkspaceId.nullable(),
  /** The agent that wrote the code, which gets the logs and comments. */
  sessionId: SessionId.nullable(),
  counts: z.object({ failed: z.number(), pending: z.number(), passed: z.number(), comments: z.number() }),
  verdict: z.enum(['approved', 'changes-requested']).nullable(),
  alerts: z.array(Alert),
  /** Why the last look at GitHub failed. */
  problem: z.string().nullable(),
  ...FROM_HOST,
});
export type PullRequest = z.infer<typeof PullRequest>;

export const PullRequestDetail = PullRequest.extend(Feedback.shape);
export type PullRequestDetail = z.infer<typeof PullRequestDetail>;

/** What a forced push would take off the remote branch. It is the `details` of `PUSH_REJECTED`. */
export const Overwrite = z.object({
  /** The remote branch's latest commit. */
  commit: z.string(),
  /** Commits that the worktree's branch had and has rewritten, as by a rebase. */
  rewritten: z.array(z.string()),
  /** Commits that it never had. */
  lost: z.array(z.string()),
});
export type Overwrite = z.infer<typeof Overwrite>;

/** An open issue or pull request, to start work from. */
export const Topic = z.object({ number: z.number(), kind: z.enum(['issue', 'pull-request']), title: z.string() });
export type Topic = z.infer<typeof Topic>;

/** The `details` of `UNTRUSTED_FORK`. */
export const UntrustedFork = z.object({ commit: z.string(), repository: z.string().nullable(), url: z.string() });
export type UntrustedFork = z.infer<typeof UntrustedFork>;

export const isOpen = ({ state }: Pick<Report, 'state'>): boolean => state === 'open' || state === 'draft';

export const STATE_WORDS: Record<Report['state'], string> = {
  draft: 'Draft',
  open: 'Open',
  merged: 'Merged',
  closed: 'Closed',
};

export const VERDICT_WORDS: Record<Review['verdict'], string> = {
  approved: 'approved',
  'changes-requested': 'requested changes',
  commented: 'commented',
  dismissed: 'reviewed (dismissed)',
};

export const placeOf = ({ path, line }: Thread): string => (line === null ? path : `${path}:${line}`);

/** The one thing most worth knowing about it. */
export function standingOf(pull: PullRequest): { tone: 'good' | 'bad' | 'active' | 'off' | 'waiting'; word: string } {
  const { state, counts, verdict, conflicts } = pull;
  if (!isOpen(pull)) return { tone: state === 'merged' ? 'good' : 'off', word: STATE_WORDS[state] };
  if (counts.failed > 0) return { tone: 'bad', word: `${plural(counts.failed, 'check')} failed` };
  if (conflicts) return { tone: 'bad', word: 'Conflicts' };
  if (verdict === 'changes-requested') return { tone: 'bad', word: 'Changes requested' };
  if (counts.pending > 0) return { tone: 'active', word: 'Checks running' };
  if (verdict === 'approved') return { tone: 'good', word: 'Approved' };
  return counts.passed > 0 ? { tone: 'good', word: 'Checks passed' } : { tone: 'waiting', word: STATE_WORDS[state] };
}
