import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { WorktreeId } from '../../../shared/contract/ids';
import {
  PullRequest,
  Report,
  type Check,
  type FeedbackKind,
  type PullRequestDetail,
} from '../../../shared/features/pull-requests/model';
import type { EventLog } from '../../foundation/events/event-log';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';
import { remarksOf } from './messages';

export const MIGRATIONS = [
  `CREATE TABLE pullRequests (
    id TEXT PRIMARY KEY REFERENCES worktrees (id) ON DELETE CASCADE, workspaceId TEXT, sessionId TEXT,
    report TEXT NOT NULL, alerts TEXT NOT NULL, sent TEXT NOT NULL, problem TEXT
  ) STRICT`,
];

const PullRequestRow = PullRequest.pick({ workspaceId: true, sessionId: true, alerts: true, problem: true }).extend({
  id: WorktreeId,
  report: Report,
  /** The keys of the reviews and comments that an agent has been sent. */
  sent: z.array(z.string()),
});
export type PullRequestRow = z.infer<typeof PullRequestRow>;

/** Each reviewer's last approval or request for changes counts. */
function verdictOf({ reviews }: Report): PullRequest['verdict'] {
  const decisive = reviews.filter(({ verdict }) => verdict !== 'commented');
  const verdicts = [...new Map(decisive.map(({ author, verdict }) => [author, verdict])).values()];
  return (['changes-requested', 'approved'] as const).find((each) => verdicts.includes(each)) ?? null;
}

export function toDetail({ id, workspaceId, sessionId, alerts, problem, report }: PullRequestRow): PullRequestDetail {
  const count = (wanted: Check['state']): number => report.checks.filter(({ state }) => state === wanted).length;
  const checks = { failed: count('failed'), pending: count('pending'), passed: count('passed') };
  const counts = { ...checks, comments: remarksOf(report).length };
  return { id, workspaceId, sessionId, ...report, counts, verdict: verdictOf(report), alerts, problem };
}

export const toPullRequest = (row: PullRequestRow): PullRequest => PullRequest.parse(toDetail(row));

/** What was last seen of each worktree's pull request. Events carry its summary, and never its comments. */
export class PullRequestStore {
  readonly #rows: Table<PullRequestRow>;

  constructor(
    db: Database,
    private readonly events: EventLog,
  ) {
    this.#rows = new Table(db, 'pullRequests', PullRequestRow, ['report', 'alerts', 'sent']);
  }

  list(): PullRequestRow[] {
    return this.#rows.select('ORDER BY id');
  }

  find(id: WorktreeId): PullRequestRow | undefined {
    return this.#rows.get(id);
  }

  save(row: PullRequestRow): void {
    if (isDeepStrictEqual(row, this.find(row.id))) return;
    this.events.commit((emit) => {
      this.#rows.replace(row);
      emit({ type: 'pull-request.saved', pullRequest: toPullRequest(row) }, row.id);
    });
  }

  update(id: WorktreeId, patch: Partial<PullRequestRow>): void {
    const row = this.find(id);
    if (row) this.save({ ...row, ...patch });
  }

  /** Takes an alert out of the inbox, and notes what was sent for it. */
  settle(id: WorktreeId, kind: FeedbackKind, keys: string[] = []): void {
    const { alerts = [], sent = [] } = this.find(id) ?? {};
    this.update(id, { alerts: alerts.filter((each) => each.kind !== kind), sent: [...new Set([...sent, ...keys])] });
  }

  delete(id: WorktreeId): void {
    if (!this.find(id)) return;
    this.events.commit((emit) => {
      this.#rows.delete(id);
      emit({ type: 'pull-request.removed', id }, id);
    });
  }
}
