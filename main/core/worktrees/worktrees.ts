import { randomBytes, randomUUID } from 'node:crypto';
import { mkdir, realpath } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import type { TaskId, WorktreeId } from '../../../shared/contract/ids';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { describeLosses, type Losses } from '../../../shared/features/worktrees/model';
import { serial, type Serial } from '../../../shared/lib/serial';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Clock } from '../../foundation/clock/clock';
import type { DataFolder } from '../../foundation/files/data-folder';
import { nullIfMissing } from '../../foundation/files/files';
import { track } from '../../foundation/git/branches';
import { commonFolder, requireSource } from '../../foundation/git/checkout';
import { Git } from '../../foundation/git/git';
import { inBackground } from '../../foundation/log/log';
import type { Environment } from '../../platform/run';
import { lossesOf } from './losses';
import { endSetUp, runSetUp } from './set-up';
import { slugOf } from './slug';
import { startPoint, type StartRequest } from './start-point';
import type { WorktreeRow, WorktreeStore } from './worktree-store';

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
  readonly #queues = new Map<string, Serial>();
  #closed = false;

  constructor(
    readonly store: WorktreeStore,
    private readonly folder: DataFolder,
    private readonly environment: Environment,
    private readonly clock: Clock,
  ) {}

  git(cwd: string): Git {
    return new Git(cwd, this.environment);
  }

  /** Queues writes to one repository, since git's own locks fail rather than wait. Other repositories go on. */
  async oneAtATime<Result>(where: Git | WorktreeRow, task: () => Promise<Result>): Promise<Result> {
    const repository = where instanceof Git ? await commonFolder(where) : where.commonFolder;
    const queue = this.#queues.get(repository) ?? serial();
    this.#queues.set(repository, queue);
    return queue(task);
  }

  /** For a merge that its base's history may not show, such as a squash. `head` is the commit that was merged. */
  markMerged(id: WorktreeId, head: string): void {
    this.store.update(id, { mergedHead: head });
  }

  start(): void {
    for (const { id, state } of this.store.list()) {
      if (state !== 'preparing') continue;
      this.store.update(id, { problem: CUT_OFF });
      inBackground('end a set-up', endSetUp(id));
    }
    inBackground('check the worktrees', this.checkAll());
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
      if (setUp) await runSetUp(setUp, row, request.cwd, this.environment);
    } catch (error) {
      await this.takeBack(row);
      throw error;
    }
    return this.store.update(row.id, { state: 'ready' });
  }

  /** For one that was made just now, and that nobody has worked in. */
  takeBack(row: WorktreeRow): Promise<WorktreeRow> {
    return this.oneAtATime(row, () => this.#destroy(row));
  }

  /** Looks at it now, and records what is wrong. */
  async check(row: WorktreeRow): Promise<WorktreeRow> {
    if (row.state !== 'ready') return row;
    const problem = await this.#damageOf(row).then(
      (damage) => damage && describeDamage(damage, row),
      (error: Error) => `It could not be checked: ${error.message}`,
    );
    const now = (!this.#closed && this.store.find(row.id)) || { ...row, problem };
    return now.state !== 'ready' || now.problem === problem ? now : this.store.update(row.id, { problem });
  }

  async checkAll(): Promise<WorktreeRow[]> {
    const checked = [];
    for (const row of this.store.list()) checked.push(await this.check(row));
    return checked;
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

  /** As `open`, when it is on its own branch. */
  async openOnBranch(row: WorktreeRow): Promise<Git> {
    const git = await this.open(row);
    if ((await git.branch()) === row.branch) return git;
    throw new CockpitError(
      'BRANCH_CHANGED',
      `${row.path} is no longer on its branch. Run there: git switch ${row.branch}`,
    );
  }

  /** Null when damage hides them. */
  async losses(row: WorktreeRow): Promise<Losses | null> {
    const damage = await this.#damageOf(row);
    if (damage === 'unregistered') return null;
    const repository = this.git(row.commonFolder);
    return (await repository.isInRepository()) ? lossesOf(row, repository, damage ? null : this.git(row.path)) : null;
  }

  /** `discard` is the fingerprint of the losses that the operator has seen. `checkUnused` throws while it is needed. */
  remove(row: WorktreeRow, discard: string | undefined, checkUnused: () => void): Promise<WorktreeRow> {
    return this.oneAtATime(row, async () => {
      const losses = await this.losses(row);
      checkUnused();
      if (!losses) {
        const advice = 'To leave its files and only forget it, add --keep-files.';
        throw new CockpitError(
          'WORKTREE_DAMAGED',
          `Git cannot tell what ${row.path} holds, so nothing was removed. ${advice}`,
        );
      }
      if (losses.fingerprint === null || losses.fingerprint === discard) return this.#destroy(row);
      const advice = `To lose exactly that, add: --discard ${losses.fingerprint}`;
      throw new CockpitError(
        'WOULD_LOSE_WORK',
        `Nothing was removed, since work would be lost.\n${describeLosses(losses)}\n${advice}`,
        { losses },
      );
    });
  }

  async #add(git: Git, root: string, request: WorktreeRequest): Promise<WorktreeRow> {
    const { cwd, workspace, title, taskId } = request;
    const tag = randomBytes(3).toString('hex');
    const { isNew, tracks, ...start } = await startPoint(git, request, `wheelhouse/${slugOf(title)}-${tag}`);
    const { branch } = start;
    const path = join(await realpath(this.folder.worktrees), `${slugOf(basename(root))}-${tag}`);
    const row = this.store.insert({
      id: randomUUID(),
      workspaceId: workspace?.id ?? null,
      path,
      cwd: join(path, relative(root, cwd)),
      source: root,
      commonFolder: await commonFolder(git),
      ...start,
      owns: isNew ? 'folder-and-branch' : 'folder',
      status: null,
      mergedHead: null,
      state: 'preparing',
      problem: null,
      pullRequest: null,
      taskId: taskId ?? null,
      createdAt: this.clock.now(),
    });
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
    if (row.owns === 'folder-and-branch') await git.runExpecting(['branch', '--delete', '--force', row.branch], [1]);
    return this.store.update(row.id, { state: 'removed', problem: 'It was removed.' });
  }

  async #damageOf({ path, commonFolder: expected }: WorktreeRow): Promise<Damage | null> {
    if (!(await realpath(path).catch(nullIfMissing))) return 'gone';
    const git = this.git(path);
    if ((await git.isInRepository()) && (await commonFolder(git)) === expected) {
      const [top, registered] = await Promise.all([
        git.run(['rev-parse', '--show-toplevel']),
        git.list('worktree', 'list', '--porcelain', '-z'),
      ]);
      if (registered.includes(`worktree ${top}`) && (await realpath(top)) === path) return null;
    }
    return 'unregistered';
  }
}
