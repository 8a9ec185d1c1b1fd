import type { CleanUp } from '../../../shared/features/landing/feature';
import { isListed, isRunning } from '../../../shared/features/sessions/model';
import { toFailure } from '../../../shared/protocol/errors';
import { adapterOf } from '../../agents/registry';
import { activityOf, type SessionRow } from '../../core/sessions/session-row';
import type { SessionStore } from '../../core/sessions/session-store';
import type { Sessions } from '../../core/sessions/sessions';
import type { WorktreeRow } from '../../core/worktrees/worktree-store';
import type { Worktrees } from '../../core/worktrees/worktrees';

const isAgentAtWork = (row: SessionRow): boolean =>
  Boolean(adapterOf(row.launch).conversations) && ['working', 'waiting'].includes(activityOf(row));

/** Removes worktrees together with their sessions. */
export class Cleaner {
  constructor(
    private readonly worktrees: Worktrees,
    private readonly sessions: Sessions,
    private readonly sessionStore: SessionStore,
  ) {}

  async remove(
    row: WorktreeRow,
    { discard, stop, keepFiles }: { discard?: string; stop?: boolean; keepFiles?: boolean },
  ): Promise<WorktreeRow> {
    const forgets = keepFiles || row.owns === 'nothing';
    const users = stop ? this.#usersOf(row) : [];
    // No session is stopped for a removal that would be refused anyway.
    if (users.some(isRunning) && !forgets) await this.worktrees.requireAgreed(row, discard);
    await Promise.all(users.filter(isRunning).map(({ id }) => this.sessions.stop(id)));
    const removed = forgets ? this.worktrees.forget(row) : await this.worktrees.remove(row, discard);
    for (const { id, archivedAt } of users.filter(isListed))
      if (this.sessionStore.find(id))
        this.sessionStore.update(id, { archivedAt: archivedAt ?? this.sessionStore.clock.now() });
    return removed;
  }

  /** As `remove` with its sessions. A refusal is told in the result, since what came before it has happened. */
  async cleanUp(row: WorktreeRow, discard: string | undefined): Promise<CleanUp> {
    const plan = this.planFor(row);
    try {
      await this.remove(row, { discard, stop: true });
      return { ...plan, removed: true };
    } catch (error) {
      return { ...plan, problem: toFailure(error).message };
    }
  }

  async removeMerged(rows: WorktreeRow[], discard: string[], dryRun: boolean): Promise<CleanUp[]> {
    const results: CleanUp[] = [];
    for (const { id } of rows) {
      const row = await this.worktrees.refresh(id);
      if (row?.state !== 'ready' || !row.status?.merged) continue;
      const losses = await this.worktrees.losses(row);
      const problem = this.#usersOf(row).some(isAgentAtWork) ? 'An agent is at work in it.' : null;
      const agreed = discard.find((each) => each === losses?.fingerprint);
      results.push({
        ...(dryRun || problem ? { ...this.planFor(row), problem } : await this.cleanUp(row, agreed)),
        losses,
      });
    }
    return results;
  }

  #usersOf({ id }: WorktreeRow): SessionRow[] {
    return this.sessionStore.inWorktree(id).filter((row) => isRunning(row) || (isListed(row) && !row.archivedAt));
  }

  planFor(row: WorktreeRow): CleanUp {
    const sessions = this.#usersOf(row).map(({ title }) => title);
    return { worktreeId: row.id, branch: row.branch, sessions, losses: null, removed: false, problem: null };
  }
}
