import { Timer } from '../foundation/clock/timer';
import { releaseKept } from '../foundation/git/bundle';
import { noteFailure } from '../foundation/log/log';
import { removeCopiesBefore } from '../foundation/store/copies';
import { prepared } from '../foundation/store/prepared';
import type { Core } from './core';

const DAY_MS = 24 * 60 * 60_000;
export const KEPT_DAYS = 30;
const AFTER_START_MS = 5_000;

const NAMES_COMMIT = `
  SELECT 1 FROM tasks WHERE instr(result, @commit) UNION ALL SELECT 1 FROM awayMembers WHERE instr(concat(base, toMerge), @commit)
  UNION ALL SELECT 1 FROM messages WHERE instr(text, @commit) UNION ALL SELECT 1 FROM guestReports WHERE instr(report, @commit)`;

/** Erases what a deleted record leaves in other features, and expires keys, copies of the store and git refs. */
export class Housekeeping {
  readonly #expiry = new Timer('expire keys and backups', () => this.#expire());
  readonly #refs = new Timer('release git refs', () => this.#releaseRefs());
  readonly #worktrees = new Timer('forget removed worktrees', () => this.#forgetWorktrees());
  #unsubscribe: (() => void) | undefined;

  constructor(private readonly core: Core) {}

  start(): void {
    this.#unsubscribe = this.core.events.subscribe(({ event }) => {
      if (event.type === 'session.removed' || event.type === 'task.removed' || event.type === 'rule.removed')
        this.core.receipts.erase(event.id);
      if (event.type === 'task.removed') this.#refs.start(0);
      const isRemoved = event.type === 'worktree.saved' && event.worktree.state === 'removed';
      if (isRemoved || event.type === 'session.removed' || event.type === 'task.removed') this.#worktrees.start(0);
    });
    for (const timer of [this.#expiry, this.#refs, this.#worktrees]) timer.start(AFTER_START_MS);
  }

  close(): void {
    this.#unsubscribe?.();
    for (const timer of [this.#expiry, this.#refs, this.#worktrees]) timer.dispose();
  }

  #expire(): void {
    const before = Date.now() - KEPT_DAYS * DAY_MS;
    this.#expiry.start(DAY_MS);
    removeCopiesBefore(this.core.folder.database, before);
    if (this.core.receipts.expire(before)) this.#expiry.start(0);
  }

  #forgetWorktrees(): void {
    this.core.worktreeStore.forgetUnused((id) => this.core.receipts.erase(id));
  }

  async #releaseRefs(): Promise<void> {
    const { db, workspaces, worktrees } = this.core;
    this.#refs.start(DAY_MS);
    const isNeeded = (commit: string): boolean => !db.open || prepared(db, NAMES_COMMIT).get({ commit }) !== undefined;
    for (const { path } of workspaces.list())
      await releaseKept(worktrees.git(path).withoutHooks(), isNeeded).catch((error: unknown) =>
        noteFailure('Failed: release git refs', error),
      );
  }
}
