import { isDeepStrictEqual } from 'node:util';
import type { WorktreeId } from '../../../shared/contract/ids';
import { isOpen, type Report } from '../../../shared/features/pull-requests/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { ClockTimer } from '../../foundation/clock/clock';
import type { PullRequests, PullRequestsContext } from './pull-requests';

const SECOND = 1_000;
const MINUTE = 60 * SECOND;
const SOON_MS = 10 * SECOND;

/** The longer nothing has changed, the longer the pause. Running checks are about to change. */
function pauseAfter(quietMs: number, report: Report | undefined): number {
  if (!report) return Math.min(Math.max(quietMs / 2, 5 * MINUTE), 60 * MINUTE);
  const isRunning = report.checks.some(({ state }) => state === 'pending');
  return Math.min(Math.max(quietMs / (isRunning ? 10 : 2), 30 * SECOND), 15 * MINUTE);
}

/** Decides when to look at GitHub, with one timer for all worktrees. */
export class Poller {
  readonly #watched = new Map<WorktreeId, { dueAt: number; changedAt: number }>();
  readonly #timer: ClockTimer;

  constructor(
    private readonly pulls: PullRequests,
    private readonly context: PullRequestsContext,
  ) {
    this.#timer = context.clock.timer('look at pull requests', () => this.#lookAtNext());
  }

  start(): void {
    const { worktrees, store } = this.context;
    for (const { id } of worktrees.store.list()) if (store.find(id)?.report.state !== 'merged') this.expectChange(id);
  }

  /** After a push, or a turn in which the agent may have pushed. */
  expectChange(id: WorktreeId): void {
    const now = this.context.clock.now();
    const dueAt = Math.min(this.#watched.get(id)?.dueAt ?? Infinity, now + SOON_MS);
    this.#watched.set(id, { dueAt, changedAt: now });
    this.#schedule();
  }

  #schedule(): void {
    const { gh, clock } = this.context;
    const dueAt = Math.min(...[...this.#watched.values()].map((each) => each.dueAt));
    if (dueAt < Infinity) this.#timer.start(Math.max(dueAt, gh.pollAfter()) - clock.now());
  }

  async #lookAtNext(): Promise<void> {
    const { gh, clock } = this.context;
    const [next] = [...this.#watched].sort(([, a], [, b]) => a.dueAt - b.dueAt);
    try {
      if (next && Math.max(next[1].dueAt, gh.pollAfter()) <= clock.now()) await this.#look(next[0], next[1].changedAt);
    } finally {
      this.#schedule();
    }
  }

  async #look(id: WorktreeId, lastChange: number): Promise<void> {
    const { store, worktrees, clock } = this.context;
    this.#watched.delete(id);
    const worktree = worktrees.store.find(id);
    if (!worktree || worktree.state === 'removed') return;
    const before = store.find(id)?.report;
    let report = before;
    try {
      report = (await this.pulls.look(id, 'poll'))?.report;
    } catch (error) {
      if (!(error instanceof CockpitError)) throw error;
      // A repository that is not on GitHub fails every time. The end of its next turn tries again.
      if (!worktree.pullRequest && error.code !== 'GH_RATE_LIMITED') return;
    }
    if (this.#watched.has(id) || (report && !isOpen(report))) return;
    const now = clock.now();
    const changedAt = isDeepStrictEqual(before, report) ? lastChange : now;
    this.#watched.set(id, { changedAt, dueAt: now + pauseAfter(now - changedAt, report) });
  }
}
