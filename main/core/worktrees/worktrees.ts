import { randomBytes, randomUUID } from 'node:crypto';
import { mkdir, realpath } from 'node:fs/promises';
import { basename, join, normalize, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { TaskId, WorktreeId } from '../../../shared/contract/ids';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { describeLosses, type GitOperation, type Losses } from '../../../shared/features/worktrees/model';
import { coalescedByKey, serial, SerialByKey } from '../../../shared/lib/serial';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Clock } from '../../foundation/clock/clock';
import type { DataFolder } from '../../foundation/files/data-folder';
import { nullIfMissing } from '../../foundation/files/files';
import { track } from '../../foundation/git/branches';
import { commonFolder, listWorktrees, requireSource } from '../../foundation/git/checkout';
import { Git } from '../../foundation/git/git';
import { unfinishedIn } from '../../foundation/git/unfinished';
import { inBackground } from '../../foundation/log/log';
import type { UserShell } from '../../foundation/shell/user-shell';
import { shellQuote } from '../../platform/run';
import { lossesOf, NO_LOSSES } from './losses';
import { withFreePort } from './port';
import { renamedBranch } from './renamed-branch';
import { endSetUp, runSetUp } from './set-up';
import { slugOf } from './slug';
import { startPoint, type StartRequest } from './start-point';
import { statusOf, UNTOUCHED } from './status';
import type { Dependant, WorktreeRow, WorktreeStore } from './worktree-store';

const CUT_OFF = 'Wheelhouse closed while it was being set up.';

export interface WorktreeRequest extends StartRequest {
  /** A canonical folder in the checkout to start from. */
  cwd: string;
  /** The one that holds `cwd`. */
  workspace: Workspace | undefined;
  /** What to name the branch after, unless `branch` or `checkout` names it. */
  title: string;
  taskId?: TaskId;
}

type Damage = 'gone' | 'unregistered';

const describeDamage = (damage: Damage, { path, source }: WorktreeRow): string =>
  damage === 'gone'
    ? 'Its folder is gone.'
    : `Git no longer knows it as a worktree of ${source}. Its files are untouched; "git worktree repair ${path}" there may mend it.`;

/** Makes, checks and removes worktrees. It deletes no folder or branch that it did not make, and repairs nothing. */
export class Worktrees {
  readonly #queues = new SerialByKey<string>();
  /** So that a merge does not start git in every other worktree at once. */
  readonly #background = serial();
  #closed = false;

  constructor(
    readonly store: WorktreeStore,
    private readonly folder: DataFolder,
    private readonly shell: UserShell,
    private readonly clock: Clock,
    private readonly isReadOnly: boolean,
  ) {}

  git(cwd: string): Git {
    return new Git(cwd, this.shell.environment);
  }

  /** Queues writes to one repository, since git's own locks fail rather than wait. Other repositories go on. */
  async oneAtATime<Result>(where: Git | WorktreeRow, task: () => Promise<Result>): Promise<Result> {
    const repository = where instanceof Git ? await commonFolder(where) : where.commonFolder;
    const written = where instanceof Git && this.store.holding(where.cwd);
    return this.#queues.run(repository, task).finally(() => written && this.refreshSoon(written.id));
  }

  /** For a merge that its base's history may not show, such as a squash. `head` is the commit that was merged. */
  markMerged(id: WorktreeId, head: string, mergedAs: string | null = null): void {
    this.store.update(id, { mergedHead: head, mergedAs });
    if (!mergedAs) this.refreshSoon(id);
  }

  start(): void {
    for (const { id, state } of this.store.list()) {
      if (state !== 'preparing') continue;
      this.store.update(id, { problem: CUT_OFF });
      inBackground('end a set-up', endSetUp(id));
    }
    inBackground('check the worktrees', this.#checkAll());
  }

  close(): void {
    this.#closed = true;
  }

  /** Resolves once it is set up. A failure leaves no folder or branch behind. */
  async create(request: WorktreeRequest): Promise<WorktreeRow> {
    // Its hooks may come from the commits that it starts at.
    const git = request.taskId ? this.git(request.cwd).withoutHooks() : this.git(request.cwd);
    const root = await requireSource(git);
    const row = await this.oneAtATime(git, () => this.#add(git, root, request));
    try {
      await mkdir(row.cwd, { recursive: true });
      const setUp = request.workspace?.setup;
      if (setUp)
        await runSetUp(
          setUp,
          row,
          request.cwd,
          (await this.shell.setUpIn({ cwd: row.cwd, worktree: row })).environment,
        );
    } catch (error) {
      await this.takeBack(row);
      throw error;
    }
    if (row.startCommit !== row.baseCommit) this.refreshSoon(row.id);
    return this.store.update(row.id, { state: 'ready', status: UNTOUCHED });
  }

  /** For one that was made just now, and that nobody has worked in. */
  takeBack(row: WorktreeRow): Promise<WorktreeRow> {
    return this.oneAtATime(row, () => this.#destroy(row));
  }

  /** Looks at it now, and records what is wrong. */
  async check(row: WorktreeRow): Promise<WorktreeRow> {
    if (row.state !== 'ready') return row;
    const patch = await this.#damageOf(row)
      .then(async (damage) =>
        damage
          ? { problem: describeDamage(damage, row) }
          : { problem: null, ...(await renamedBranch(this.git(row.path), row)) },
      )
      .catch((error: Error) => ({ problem: `It could not be checked: ${error.message}` }));
    return this.#record(row, patch);
  }

  /** Checks it and reads its status. Calls that come while it is being read share the next reading. */
  readonly refresh = coalescedByKey(async (id: WorktreeId): Promise<WorktreeRow | undefined> => {
    const stored = this.#closed ? undefined : this.store.find(id);
    const row = stored && (await this.check(stored));
    if (row?.state !== 'ready') return row;
    // Figures that git cannot give are left out. Whatever acts on the worktree reports why.
    const status = row.problem ? null : await statusOf(this.git(row.path).withoutHooks(), row).catch(() => null);
    return this.#record(row, { status });
  });

  refreshSoon(id: WorktreeId): void {
    inBackground(
      'read a worktree',
      this.#background(() => this.refresh(id)),
    );
  }

  /** Saves what was seen, if it is news. */
  #record(row: WorktreeRow, patch: Partial<WorktreeRow>): WorktreeRow {
    const now = !this.#closed && !this.isReadOnly && this.store.find(row.id);
    if (!now) return { ...row, ...patch };
    return now.state !== 'ready' || isDeepStrictEqual(now, { ...now, ...patch })
      ? now
      : this.store.update(row.id, patch);
  }

  async #checkAll(): Promise<void> {
    for (const row of this.store.list()) await this.check(row);
  }

  /** Git in a worktree that is still what we made. In a damaged one it might act on another repository. */
  async open(row: WorktreeRow): Promise<Git> {
    const { state, problem, branch, path } = await this.check(row);
    if (state === 'ready' && !problem) return this.git(path);
    throw new CockpitError(
      'WORKTREE_DAMAGED',
      `The worktree of ${branch} cannot be used. ${problem ?? `It is ${state}.`}`,
    );
  }

  /** As `open`, when it is on its own branch, and git has nothing in progress but `allowed`. */
  async openOnBranch(row: WorktreeRow, allowed?: GitOperation): Promise<Git> {
    const git = await this.open(row);
    const [current, operation] = await Promise.all([git.branch(), unfinishedIn(git)]);
    // Opening it may have followed a new name.
    const { branch } = this.store.find(row.id) ?? row;
    if (operation && operation !== allowed) {
      const ways = `  wheelhouse worktree continue ${branch}\n  wheelhouse worktree abort ${branch}`;
      throw new CockpitError(
        'IN_PROGRESS',
        `A ${operation} is in progress in ${row.path}. Finish or abort it:\n${ways}`,
      );
    }
    if (current === branch) return git;
    throw new CockpitError('BRANCH_CHANGED', `${row.path} is no longer on its branch. Run there: git switch ${branch}`);
  }

  /** Null when damage hides them. `ifMerged` leaves out what a merge of its branch would save. */
  async losses(row: WorktreeRow, ifMerged = false): Promise<Losses | null> {
    if (row.owns === 'nothing') return NO_LOSSES;
    const damage = await this.#damageOf(row);
    const repository = this.git(row.commonFolder);
    if (damage === 'unregistered' || !(await repository.isInRepository())) return null;
    const dependants: Dependant[] = [];
    this.store.changes.emit('dependants', row, dependants);
    return lossesOf(row, { repository, checkout: damage ? null : this.git(row.path), dependants, ifMerged });
  }

  /** Throws unless removing it loses nothing, or just what `discard` is the fingerprint of. */
  async requireAgreed(row: WorktreeRow, discard: string | undefined, ifMerged = false): Promise<void> {
    const losses = await this.losses(await this.check(row), ifMerged);
    if (!losses) {
      const advice = 'To leave its files and only forget it, add --keep-files.';
      throw new CockpitError(
        'WORKTREE_DAMAGED',
        `Git cannot tell what ${row.path} holds, so nothing was removed. ${advice}`,
      );
    }
    if ((await listWorktrees(this.git(row.commonFolder))).some(({ path, isLocked }) => path === row.path && isLocked))
      throw new CockpitError(
        'WORKTREE_IN_USE',
        `Nothing was ${ifMerged ? 'merged or ' : ''}removed, since the worktree is locked. To unlock it: git worktree unlock ${shellQuote(row.path)}`,
      );
    if (losses.fingerprint === null || losses.fingerprint === discard) return;
    const advice = `To lose exactly that, add: --discard ${losses.fingerprint}`;
    throw new CockpitError(
      'WOULD_LOSE_WORK',
      `Nothing was ${ifMerged ? 'merged or ' : ''}removed, since work would be lost.\n${describeLosses(losses)}\n${advice}`,
      { losses },
    );
  }

  async remove(row: WorktreeRow, discard: string | undefined): Promise<WorktreeRow> {
    this.#requireUnused(row);
    return this.oneAtATime(row, async () => {
      await this.requireAgreed(this.store.select(row.id), discard);
      this.#requireUnused(row);
      return this.#destroy(this.store.select(row.id));
    });
  }

  /** Leaves its folder and its branch. */
  forget(row: WorktreeRow): WorktreeRow {
    this.#requireUnused(row);
    return this.#markRemoved(row, 'Wheelhouse no longer looks after it.');
  }

  #requireUnused(row: WorktreeRow): void {
    this.store.changes.emit('removing', row);
    if (row.state === 'preparing' && !row.problem)
      throw new CockpitError('WORKTREE_IN_USE', 'That worktree is still being set up. Try again when it is ready.');
  }

  #markRemoved({ id }: WorktreeRow, problem: string): WorktreeRow {
    return this.store.update(id, { state: 'removed', problem, status: null });
  }

  async #add(git: Git, root: string, request: WorktreeRequest): Promise<WorktreeRow> {
    const { cwd, workspace, title, taskId } = request;
    const tag = randomBytes(3).toString('hex');
    const { isNew, tracks, ...start } = await startPoint(git, request, `wheelhouse/${slugOf(title)}-${tag}`);
    const { branch } = start;
    const path = join(await realpath(this.folder.worktrees), `${slugOf(basename(root))}-${tag}`);
    const repository = await commonFolder(git);
    const row = await withFreePort(this.store, (port) =>
      this.store.insert({
        ...{ id: randomUUID(), workspaceId: workspace?.id ?? null, createdAt: this.clock.now() },
        ...{ path, cwd: join(path, relative(root, cwd)), source: root, commonFolder: repository, port },
        ...{ ...start, state: 'preparing', owns: isNew ? 'folder-and-branch' : 'folder', taskId: taskId ?? null },
        ...{ problem: null, status: null, pullRequest: null, mergedHead: null, mergedAs: null },
      }),
    );
    let hasBranch = false;
    try {
      // Its reflog is what tells a renamed branch from another.
      if (isNew) await git.run(['branch', '--no-track', '--create-reflog', branch, row.startCommit]);
      hasBranch = true;
      if (tracks) await track(git, branch, tracks);
      await git.run(['worktree', 'add', '--quiet', path, branch]);
    } catch (error) {
      if (hasBranch) await this.#destroy(row);
      else this.store.update(row.id, { state: 'removed' });
      throw error;
    }
    return row;
  }

  async #destroy(row: WorktreeRow): Promise<WorktreeRow> {
    const git = this.git(row.commonFolder);
    await git.run(['worktree', 'remove', '--force', row.path]).catch(async (error: unknown) => {
      if ((await this.#damageOf(row)) !== 'gone') throw error;
    });
    // Git keeps a branch that has since been checked out elsewhere.
    if (row.owns === 'folder-and-branch') {
      await git.runExpecting(['branch', '--delete', '--force', row.branch], [1]);
      if (!(await git.commitOf(`refs/heads/${row.branch}`))) this.#passOnBase(row);
    }
    return this.#markRemoved(row, 'It was removed.');
  }

  /** The worktrees that were started from a branch that is deleted get that one's base. */
  #passOnBase({ branch, commonFolder: repository, baseBranch, baseRemote, mergedHead, mergedAs }: WorktreeRow): void {
    for (const each of this.store.list()) {
      if (each.commonFolder !== repository || each.baseBranch !== branch || each.baseRemote) continue;
      this.store.update(each.id, { baseBranch, baseRemote, mergedHead, mergedAs });
      this.refreshSoon(each.id);
    }
  }

  async #damageOf({ path, commonFolder: expected }: WorktreeRow): Promise<Damage | null> {
    if (!(await realpath(path).catch(nullIfMissing))) return 'gone';
    const git = this.git(path);
    if ((await git.isInRepository()) && (await commonFolder(git)) === expected) {
      const [top, registered] = await Promise.all([git.run(['rev-parse', '--show-toplevel']), listWorktrees(git)]);
      if (registered.some((each) => each.path === normalize(top)) && (await realpath(top)) === path) return null;
    }
    return 'unregistered';
  }
}
