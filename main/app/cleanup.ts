import type { FeatureContext } from '../core/feature';
import { workspaceFeature } from '../core/workspaces/feature';
import { worktreeFeature } from '../core/worktrees/feature';
import type { ClockTimer } from '../foundation/clock/clock';
import { releaseKept } from '../foundation/git/bundle';
import { noteFailure } from '../foundation/log/log';
import { removeCopiesBefore } from '../foundation/store/copies';
import { prepared } from '../foundation/store/prepared';

const DAY_MS = 24 * 60 * 60_000;
export const KEPT_DAYS = 30;
const AFTER_START_MS = 5_000;

const NAMES_COMMIT = `
  SELECT 1 FROM tasks WHERE instr(concat(result, attempt), @commit) UNION ALL SELECT 1 FROM remoteMembers WHERE instr(concat(base, toMerge), @commit)
  UNION ALL SELECT 1 FROM turns WHERE subjectId IN (SELECT id FROM tasks UNION SELECT id FROM foreignTasks) AND instr(text, @commit)
  UNION ALL SELECT 1 FROM foreignReports WHERE instr(report, @commit)`;

/** Expires keys, copies of the store, git refs and the records of removed worktrees. */
export class Cleanup {
  readonly #expiry: ClockTimer;
  readonly #refs: ClockTimer;
  readonly #worktrees: ClockTimer;

  constructor(private readonly context: FeatureContext) {
    this.#expiry = context.clock.timer('expire keys and backups', () => this.#expire());
    this.#refs = context.clock.timer('release git refs', () => this.#releaseRefs());
    this.#worktrees = context.clock.timer('forget removed worktrees', () => this.#forgetWorktrees());
  }

  start(): void {
    this.context.events.subscribe(({ event }) => {
      if (event.type === 'task.removed') this.#refs.start(0);
      const isRemoved = event.type === 'worktree.saved' && event.worktree.state === 'removed';
      if (isRemoved || event.type === 'session.removed' || event.type === 'task.removed') this.#worktrees.start(0);
    });
    for (const timer of [this.#expiry, this.#refs, this.#worktrees]) timer.start(AFTER_START_MS);
  }

  #expire(): void {
    const before = this.context.clock.now() - KEPT_DAYS * DAY_MS;
    this.#expiry.start(DAY_MS);
    removeCopiesBefore(this.context.folder.database, before);
    if (this.context.receipts.expire(before)) this.#expiry.start(0);
  }

  #forgetWorktrees(): void {
    this.context.use(worktreeFeature).worktrees.store.forgetUnused();
  }

  async #releaseRefs(): Promise<void> {
    const { db, use } = this.context;
    const { worktrees } = use(worktreeFeature);
    this.#refs.start(DAY_MS);
    const isNeeded = (commit: string): boolean => !db.open || prepared(db, NAMES_COMMIT).get({ commit }) !== undefined;
    for (const { path } of use(workspaceFeature).workspaces.list())
      await releaseKept(worktrees.git(path).withoutHooks(), isNeeded).catch((error: unknown) =>
        noteFailure('Failed: release git refs', error),
      );
  }
}
