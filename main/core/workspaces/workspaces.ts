import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type * as z from 'zod';
import type { WorkspaceId } from '../../../shared/contract/ids';
import { Workspace } from '../../../shared/features/workspaces/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { canonicalFolder } from '../../foundation/files/canonical-folder';
import { isWithin } from '../../foundation/files/files';
import { watchFolder } from '../../foundation/files/watch';
import { readCheckout } from '../../foundation/git/checkout';
import { Git } from '../../foundation/git/git';
import { inBackground, noteFailure } from '../../foundation/log/log';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';
import type { Environment } from '../../platform/run';
import type { WorktreeStore } from '../worktrees/worktree-store';
import { nameAmong } from './names';

// Each run of git holds up the main process, so the stored branches do until the first terminal is up.
const FIRST_READ_MS = 1_000;

const Row = Workspace.omit({ name: true });
type Row = z.infer<typeof Row>;

interface WorkspaceChanges {
  /** Inside the transaction that adds or removes one, so that what belongs to it can follow. */
  regroup: [workspaceOf: (cwd: string) => WorkspaceId | null];
  /** Inside the transaction that removes one, while it still holds its folders. */
  removing: [id: WorkspaceId];
  /** A listener adds the names of what removing it would pause or revoke. */
  dependants: [id: WorkspaceId, names: { schedules: string[]; integrations: string[] }];
}

export class Workspaces {
  readonly changes = new EventEmitter<WorkspaceChanges>();
  readonly #rows: Table<Row>;
  readonly #watches = new Map<string, { folder: string; stop(): void }>();
  readonly #firstRead: ClockTimer;
  #closed = false;

  constructor(
    db: Database,
    private readonly events: EventLog,
    private readonly worktrees: WorktreeStore,
    private readonly environment: Environment,
    private readonly clock: Clock,
  ) {
    this.#firstRead = clock.timer('read the branches', () =>
      Promise.all(this.list().map(({ id }) => this.followBranch(id))),
    );

    this.#rows = new Table(db, 'workspaces', Row, ['profiles']);
  }

  list(): Workspace[] {
    const rows = this.#rows.select('ORDER BY rowid');
    const paths = rows.map(({ path }) => path);
    return rows.map((row) => ({ ...row, name: nameAmong(row.path, paths) }));
  }

  /** For a path in a worktree of ours, the same place in the checkout that it was made from. */
  originOf(path: string): string {
    return this.worktrees.originOf(path);
  }

  /** The innermost workspace that holds a canonical path. A worktree of ours counts as the folder that it came from. */
  containing(path: string): Workspace | undefined {
    const origin = this.originOf(path);
    const holders = this.list().filter((workspace) => isWithin(workspace.path, origin));
    return holders.sort((a, b) => b.path.length - a.path.length)[0];
  }

  async add(dir: string): Promise<Workspace> {
    const path = this.originOf(await canonicalFolder(dir));
    const { id } = this.#at(path) ?? this.insert(path);
    await this.followBranch(id);
    return this.get(id);
  }

  /** Adds a canonical path that is not a workspace yet. Its branch follows. */
  insert(path: string): Workspace {
    return this.events.commit((emit) => {
      const before = this.list();
      const workspace = this.#named(this.#rows.insert({ id: randomUUID(), path, createdAt: this.clock.now() }));
      emit({ type: 'workspace.saved', workspace });
      this.#announceNames(before);
      this.#regroup();
      // Once the caller's own transaction is over.
      queueMicrotask(() => inBackground('read a branch', this.followBranch(workspace.id)));
      return workspace;
    });
  }

  /** The workspace that holds a canonical path, made if there is none. */
  ensure(path: string): Workspace {
    return this.containing(path) ?? this.insert(this.originOf(path));
  }

  get(id: string): Workspace {
    return this.#named(this.#find(id));
  }

  /** A folder that no longer exists can still be named by the path it had. */
  async select(idOrPath: string): Promise<Workspace> {
    return this.get(await canonicalFolder(idOrPath).catch(() => idOrPath));
  }

  update(id: WorkspaceId, patch: Partial<Row>): Workspace {
    return this.events.commit((emit) => {
      const workspace = this.#named(this.#rows.update(id, { id, ...patch }));
      emit({ type: 'workspace.saved', workspace });
      return workspace;
    });
  }

  remove(id: WorkspaceId): void {
    this.events.commit((emit) => {
      this.changes.emit('removing', id);
      const before = this.list();
      this.#rows.delete(id);
      this.#regroup();
      emit({ type: 'workspace.removed', id });
      this.#announceNames(before);
    });
    this.#watches.get(id)?.stop();
    this.#watches.delete(id);
  }

  /** For a change that makes some folders count as another workspace. */
  regrouping<Result>(change: () => Result): Result {
    return this.events.commit(() => {
      const result = change();
      this.#regroup();
      return result;
    });
  }

  /** Reads the branch now, and again whenever HEAD changes or a repository is made. */
  async followBranch(id: WorkspaceId): Promise<void> {
    const path = this.#rows.get(id)?.path;
    if (path === undefined) return;
    // When git cannot look, the branch stays as it was last seen.
    const checkout = await readCheckout(new Git(path, this.environment)).catch(
      (error: unknown) => void noteFailure('Failed: read a branch', error),
    );
    const row = this.#closed ? undefined : this.#rows.get(id);
    if (!row || checkout === undefined) return;

    const branch = checkout?.branch || null;
    if (branch !== row.branch) this.update(id, { branch });
    const folder = checkout?.gitFolder ?? `${path}/.git`;
    if (this.#watches.get(id)?.folder === folder) return;
    this.#watches.get(id)?.stop();
    const stop = watchFolder(folder, (name) => {
      // A new repository becomes usable only after its HEAD is written.
      if (name === null || name === 'HEAD' || name === 'objects') inBackground('read a branch', this.followBranch(id));
    });
    this.#watches.set(id, { folder, stop });
    // HEAD may have changed before the watch began.
    await this.followBranch(id);
  }

  start(): void {
    this.#firstRead.start(FIRST_READ_MS);
  }

  close(): void {
    this.#closed = true;
    for (const watch of this.#watches.values()) watch.stop();
  }

  #named(row: Row): Workspace {
    const paths = this.#rows.select('').map(({ path }) => path);
    return { ...row, name: nameAmong(row.path, paths) };
  }

  /** A workspace's name depends on the others, so it may change when one comes or goes. */
  #announceNames(before: Workspace[]): void {
    const renamed = this.list().filter(({ id, name }) => before.some((old) => old.id === id && old.name !== name));
    for (const workspace of renamed) this.events.commit((emit) => emit({ type: 'workspace.saved', workspace }));
  }

  #regroup(): void {
    const workspaceOf = (cwd: string): WorkspaceId | null => this.containing(cwd)?.id ?? null;
    this.worktrees.regroup(workspaceOf);
    this.changes.emit('regroup', workspaceOf);
  }

  #at(path: string): Row | undefined {
    return this.#rows.select('WHERE path = ?', path)[0];
  }

  #find(idOrPath: string): Row {
    const row = this.#rows.get(idOrPath) ?? this.#at(idOrPath);
    if (row) return row;
    throw new CockpitError(
      'WORKSPACE_NOT_FOUND',
      `There is no workspace "${idOrPath}". See: wheelhouse workspace list`,
    );
  }
}
