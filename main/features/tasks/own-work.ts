import {
  refOf,
  type Attempt,
  type Provenance,
  type TaskChanges,
  type TaskRecord,
} from '../../../shared/features/tasks/model';
import { noteToUpdate } from '../../../shared/features/tasks/state';
import type { Merge } from '../../../shared/features/worktrees/model';
import { listed } from '../../../shared/lib/text';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import { baseTips, forkOf, forkPoint, requireBaseBranch, type Base } from '../../core/worktrees/base';
import { squashedInto } from '../../core/worktrees/status';
import type { Worktrees } from '../../core/worktrees/worktrees';
import { fingerprintOf } from '../../foundation/crypto/secrets';
import { keep } from '../../foundation/git/bundle';
import { changedFiles } from '../../foundation/git/changes';
import { requireCommit } from '../../foundation/git/checkout';
import type { Git } from '../../foundation/git/git';
import { advising, mergeInto, standIn, type AsOurs } from '../../foundation/git/merge';
import { takeSnapshot } from '../../foundation/git/snapshot';
import { shellQuote } from '../../platform/run';
import type { Work } from './exchange';
import type { TaskStore } from './task-store';

const MAX_LEFTOVERS = 200;

interface Committed extends Base {
  git: Git;
  commit: string;
  startCommit: string;
}

/** Tells a task's own commits from the others on its branch: one session may do several tasks in one worktree. */
export class OwnWork {
  constructor(
    private readonly store: TaskStore,
    private readonly worktrees: Worktrees,
    private readonly asOurs: AsOurs,
  ) {}

  /** For a session's folder, as it is about to be assigned. */
  async startIn(cwd: string): Promise<Attempt['start']> {
    const row = this.worktrees.store.holding(cwd);
    // A repository that cannot be read is reported with the result.
    if (!row) return snapshotOf(this.worktrees.git(cwd)).catch(() => undefined);
    if ((await this.worktrees.check(row)).problem) return undefined;
    const git = this.worktrees.git(row.path);
    const [commit, uncommitted] = await Promise.all([git.run(['rev-parse', 'HEAD']), git.uncommitted()]);
    return { commit, uncommitted: uncommitted.slice(0, MAX_LEFTOVERS) };
  }

  /** Recorded with a result, since branches move and other tasks get deleted. */
  async withProvenance(task: TaskRecord, work: Work, cwd: string): Promise<Work> {
    if (task.kind !== 'task') return work;
    if (!work.worktreeId) {
      const start = task.attempt?.start;
      if (!start?.snapshot || !work.commit) return work;
      const { snapshot: after } = await snapshotOf(this.worktrees.git(cwd));
      const commit = work.commit === start.commit ? null : work.commit;
      return { ...work, commit, snapshots: { before: start.snapshot, after } };
    }
    return { ...work, provenance: await this.#trace(task, this.#locate(task, work)) };
  }

  async changes(task: TaskRecord): Promise<TaskChanges> {
    if (task.result?.snapshots) {
      const { before, after } = task.result.snapshots;
      const git = this.worktrees.git(task.cwd);
      const files = await changedFiles(git.in((await requireCommit(git)).root), before, after);
      return { base: before, head: after, files, otherWork: [], fingerprint: fingerprintOf(before, after) };
    }
    const at = this.#locate(task, task.result);
    const { git, commit } = at;
    const provenance = task.result?.provenance ?? (await this.#trace(task, at));
    const own = await ownCommits(git, commit, provenance);
    const start = await startOf(git, commit, provenance.fork, own);
    const base = (await git.contains(provenance.fork, start)) ? provenance.fork : start;
    let files = await changedFiles(git, base, commit);
    if ((await git.commitsIn(`${base}..${commit}`)).some((each) => !own.has(each))) {
      const touched = await pathsIn(git, [...own]);
      files = files.filter(({ path }) => touched.has(path));
    }
    return { base, head: commit, files, ...(await this.#otherWork(task, at, provenance)) };
  }

  /** `seen` is what the operator was shown. Without its fingerprint, only the task's own work is merged. */
  async merge(task: TaskRecord, seen: Omit<ParsedInputOf<'task.merge'>, 'task'>): Promise<Merge> {
    const at = this.#locate(task, task.result);
    const branch = requireBaseBranch(at);
    if (!at.commit.startsWith(seen.commit ?? ''))
      throw new CockpitError('COMMIT_CHANGED', `${refOf(task)} has a newer result. Look at it, then merge again.`);
    const found = await this.#otherWork(task, at, task.result?.provenance ?? (await this.#trace(task, at)));
    if (found.otherWork.length > 0 && found.fingerprint !== seen.fingerprint)
      throw new CockpitError(
        'OTHER_WORK',
        `Nothing was merged, since other work would come along: ${listed(found.otherWork)}.\nTo merge that too, add: --fingerprint ${found.fingerprint}`,
        found,
      );
    const tips = await baseTips(at.git, at);
    const fork = await forkOf(at.git, at, at.commit, tips);
    const squashedUpTo = tips.local && (await squashedInto(at.git, at, tips.local, fork));
    if (tips.local && squashedUpTo === at.commit) return { branch, commit: tips.local };
    // An accepted commit never changes, so only a new result can get past a base that has moved.
    const note = shellQuote(noteToUpdate(task, branch));
    const advice = `Send it back, then accept its new result:\n  wheelhouse task revise ${refOf(task)} --revision ${task.revision} --note ${note}`;
    const request = {
      branch,
      createAt: tips.fetched,
      commit: at.commit,
      squashedUpTo,
      allowMarkers: seen.allowMarkers,
      message: `Merge "${task.title}"`,
    };
    const commit = await mergeInto(at.git, request, this.asOurs).catch(
      advising({ MERGE_CONFLICT: advice, NOT_FAST_FORWARD: advice }),
    );
    return { branch, commit };
  }

  #locate(task: TaskRecord, work: Work | null): Committed {
    const { commit, worktreeId, base } = work ?? {};
    const worktree = this.worktrees.store.find(worktreeId ?? '');
    if (commit && worktree) return { ...worktree, commit, git: this.worktrees.git(worktree.commonFolder) };
    if (!commit || !base)
      throw new CockpitError('NO_RESULT', `${refOf(task)} has no result that was made in a worktree.`);
    const git = this.worktrees.git(task.cwd);
    return { git, commit, baseBranch: base.branch, baseCommit: base.commit, startCommit: base.commit };
  }

  /** The workspace's other tasks by their result's commit. A task's children work for it, so they are left out. */
  #otherResults(task: TaskRecord): Map<string, TaskRecord> {
    const family = [task, ...this.store.descendantsOf(task)].map(({ id }) => id);
    const others = this.store.list({ workspaceId: task.workspaceId ?? undefined });
    return new Map(
      others.flatMap((other) =>
        other.result?.commit && !family.includes(other.id) ? [[other.result.commit, other]] : [],
      ),
    );
  }

  async #trace(task: TaskRecord, at: Committed): Promise<Provenance> {
    const { git, commit } = at;
    const forked = await forkPoint(git, at, commit);
    const start = task.attempt?.start;
    // Once it is merged, its own commit is the fork point.
    const fork = forked === commit && !start ? at.baseCommit : forked;
    const range = await git.commitsIn(`${fork}..${commit}`);
    const results = task.kind === 'task' ? this.#otherResults(task) : null;
    // A step's own work begins after that of its dependencies.
    const opening = start?.commit ?? (task.kind === 'code' ? at.startCommit : at.baseCommit);
    const earlier = [opening, ...range.filter((each) => (each !== commit || start) && results?.has(each))];
    const { commit: last, provenance: lastTime } = task.result ?? {};
    const own = new Set([
      ...(await git.commitsIn('--ignore-missing', commit, '--not', fork, ...earlier)),
      ...(last && lastTime ? await ownCommits(git, last, lastTime) : []),
    ]);
    const tookAlong = start && start.uncommitted.length > 0 && (await startOf(git, commit, fork, own)) === start.commit;
    const touched = await pathsIn(git, tookAlong ? [...own] : []);
    return {
      fork,
      others: range.filter((each) => !own.has(each)),
      leftovers: start?.uncommitted.filter((path) => touched.has(path)) ?? [],
    };
  }

  async #otherWork(
    task: TaskRecord,
    at: Committed,
    provenance: Provenance,
  ): Promise<Pick<TaskChanges, 'otherWork' | 'fingerprint'>> {
    const { git, commit } = at;
    const own = await ownCommits(git, commit, provenance);
    const unmerged = await git.commitsIn(`${await forkPoint(git, at, commit)}..${commit}`);
    const others = unmerged.filter((each) => !own.has(each));
    const results = this.#otherResults(task);
    const subjects = others.length > 0 ? await git.log('--no-walk=unsorted', ...others) : [];
    const otherWork = [
      ...subjects.map((subject, index) => {
        const maker = results.get(others[index] ?? '');
        return maker ? `${subject} (${refOf(maker)}, ${maker.status})` : subject;
      }),
      ...(unmerged.length > 0 ? provenance.leftovers : []).map((path) => `${path} (changed before it was assigned)`),
    ];
    return { otherWork, fingerprint: fingerprintOf(at.baseBranch, commit, others) };
  }
}

/** For the user's own checkout, where nothing is committed for them. Their index and branches stay as they are. */
async function snapshotOf(inFolder: Git): Promise<Required<NonNullable<Attempt['start']>>> {
  const { root, head } = await requireCommit(inFolder);
  const git = inFolder.in(root).withoutHooks();
  const snapshot = await standIn(git, (await takeSnapshot(git)).tree);
  await keep(git, snapshot);
  return { commit: head, uncommitted: [], snapshot };
}

async function ownCommits(git: Git, commit: string, { fork, others }: Provenance): Promise<Set<string>> {
  const range = await git.commitsIn('--ignore-missing', commit, '--not', fork);
  return new Set(range.filter((each) => !others.includes(each)));
}

/** The commit that the first of `own` was made on. */
async function startOf(git: Git, commit: string, fork: string, own: Set<string>): Promise<string> {
  const line = await git.commitsIn('--first-parent', `${fork}..${commit}`);
  const first = line.findLast((each) => own.has(each));
  return first ? ((await git.commitOf(`${first}^`)) ?? fork) : commit;
}

async function pathsIn(git: Git, commits: string[]): Promise<Set<string>> {
  if (commits.length === 0) return new Set();
  const options = ['-z', '--no-show-signature', '--no-walk', '--cc', '--name-only', '--no-renames', '--format='];
  return new Set(await git.list('log', ...options, ...commits, '--'));
}
