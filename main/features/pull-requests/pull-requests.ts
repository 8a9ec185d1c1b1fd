import type { SessionId, WorktreeId } from '../../../shared/contract/ids';
import { isOpen, type Report } from '../../../shared/features/pull-requests/model';
import { serial } from '../../../shared/lib/serial';
import { toFailure } from '../../../shared/protocol/errors';
import type { WorktreeRow } from '../../core/worktrees/worktree-store';
import type { Worktrees } from '../../core/worktrees/worktrees';
import type { Clock } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { alertsAfter } from './alerts';
import { findPullRequest, wasPushed } from './find';
import type { Gh } from './gh';
import { fetchReport } from './report';
import { baseRepository, parseAddress, remoteOf, requireRemotes, type Repository } from './repository';
import type { PullRequestRow, PullRequestStore } from './store';

export interface PullRequestsContext {
  store: PullRequestStore;
  gh: Gh;
  worktrees: Worktrees;
  events: EventLog;
  clock: Clock;
  /** The agent that wrote a worktree's code. */
  authorIn: (id: WorktreeId) => SessionId | null;
}

/** Looks at GitHub for a worktree, and records what it says. */
export class PullRequests {
  /** An older answer must not be recorded after a newer one. */
  readonly #oneAtATime = serial();
  /** By the folder of the repository. */
  readonly #repositories = new Map<string, Repository>();
  #closed = false;

  constructor(private readonly context: PullRequestsContext) {}

  close(): void {
    this.#closed = true;
  }

  /** A poll does not ask about a branch that was never pushed. */
  look(id: WorktreeId, why: 'poll' | 'asked'): Promise<PullRequestRow | undefined> {
    const { store, gh } = this.context;
    return this.#oneAtATime(async () => {
      const worktree = this.#worktree(id);
      if (!worktree) return undefined;
      try {
        const url = await this.#addressFor(worktree, why);
        const report = url && (await fetchReport(gh, url));
        // The merge is recorded even if its commit cannot be fetched.
        if (report && report.state === 'merged') await this.#fetchHead(worktree, report).catch(() => undefined);
        if (report) this.record(id, report);
      } catch (error) {
        if (!this.#closed) store.update(id, { problem: toFailure(error).message });
        throw error;
      }
      return this.#closed ? undefined : store.find(id);
    });
  }

  record(id: WorktreeId, report: Report): void {
    const { store, worktrees, events, clock, authorIn } = this.context;
    const worktree = this.#worktree(id);
    if (!worktree) return;
    const stored = store.find(id);
    const last = stored?.report.url === report.url ? stored : undefined;
    events.commit(() => {
      store.save({
        ...{ id, workspaceId: worktree.workspaceId, sessionId: authorIn(id), report, problem: null },
        alerts: alertsAfter(last?.alerts ?? [], last?.report, report, clock.now()),
        sent: last?.sent ?? [],
      });
      if (worktree.pullRequest !== report.url) worktrees.store.update(id, { pullRequest: report.url });
      if (report.state === 'merged' && last?.report.state !== 'merged') worktrees.markMerged(id, report.head);
    });
  }

  /** Its last commit may have been made on GitHub, as by "Update branch". Only that tells what of ours was merged. */
  async #fetchHead({ commonFolder }: WorktreeRow, { head, number, url }: Report): Promise<void> {
    const git = this.context.worktrees.git(commonFolder);
    if (await git.commitOf(head)) return;
    const repository = parseAddress(url);
    const remote = remoteOf(await requireRemotes(git), `${repository.owner}/${repository.name}`, repository);
    const options = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--refmap='];
    if (remote) await git.run(['fetch', ...options, '--', remote, `refs/pull/${number}/head`]);
  }

  #worktree(id: WorktreeId): WorktreeRow | undefined {
    const worktree = this.#closed ? undefined : this.context.worktrees.store.find(id);
    return worktree?.state === 'ready' ? worktree : undefined;
  }

  /** One that was closed or merged may have been followed by another. */
  async #addressFor(worktree: WorktreeRow, why: 'poll' | 'asked'): Promise<string | null> {
    const { store, gh, worktrees } = this.context;
    const { id, branch, commonFolder, pullRequest } = worktree;
    const last = store.find(id)?.report;
    if (pullRequest && (last?.url !== pullRequest || isOpen(last))) return pullRequest;
    const git = worktrees.git(commonFolder);
    const remotes = await requireRemotes(git);
    if (why === 'poll' && !(await wasPushed(git, branch, remotes))) return null;
    const repository = (why === 'poll' && this.#repositories.get(commonFolder)) || (await baseRepository(gh, git));
    this.#repositories.set(commonFolder, repository);
    return (await findPullRequest(gh, repository, remotes, worktree)) ?? pullRequest;
  }
}
