import { CockpitError } from '../../../shared/protocol/errors';
import { remoteBranch, type RemoteBranch } from '../../foundation/git/branches';
import type { Git } from '../../foundation/git/git';
import type { WorktreeRow } from './worktree-store';

export type Base = Pick<WorktreeRow, 'baseBranch' | 'baseCommit'> &
  Partial<Pick<WorktreeRow, 'baseRemote' | 'mergedHead' | 'mergedAs'>>;
export type ResolvedBase = Pick<WorktreeRow, 'baseBranch' | 'baseCommit' | 'baseRemote'>;

export interface BaseTips {
  /** The commit of the local branch. */
  local: string | null;
  /** The remote branch that it was started from, or else the one that the local branch tracks. */
  upstream: RemoteBranch | null;
  /** The commit of that, as last fetched. */
  fetched: string | null;
}

const TIP_FORMAT = '--format=%(refname) %(objectname) %(upstream) %(upstream:remotename) %(upstream:remoteref)';

export async function baseTips(git: Git, { baseBranch, baseRemote }: Base): Promise<BaseTips> {
  if (!baseBranch) return { local: null, upstream: null, fetched: null };
  const [own, usual] = [`refs/heads/${baseBranch}`, remoteBranch(baseRemote ?? 'origin', baseBranch)];
  const rows = (await git.run(['for-each-ref', TIP_FORMAT, own, usual.ref])).split('\n').map((row) => row.split(' '));
  const rowOf = (ref: string): string[] => rows.find(([name]) => name === ref) ?? [];
  const [, local = null, ref = '', remote = '', theirs = ''] = rowOf(own);
  const [, usualTip = null] = rowOf(usual.ref);
  if (baseRemote || !ref.startsWith('refs/remotes/') || ref === usual.ref)
    return { local, upstream: baseRemote || usualTip || ref === usual.ref ? usual : null, fetched: usualTip };
  const upstream = { remote, name: theirs.replace('refs/heads/', ''), ref };
  return { local, upstream, fetched: await git.commitOf(ref) };
}

/** The commit to update from: the upstream's, unless the local branch has commits of its own. */
export async function newestOf(git: Git, { local, fetched }: BaseTips): Promise<string | null> {
  if (!local || !fetched || local === fetched) return local ?? fetched;
  return (await git.contains(fetched, local)) ? fetched : local;
}

export interface Fork {
  commit: string;
  /** False when the base is gone or shares no history with it, and the commit is only where it was started. */
  isInBase: boolean;
  /** It is one of the worktree's own, whose changes the base got by a squash. */
  isSquashed: boolean;
}

/** Where its own work begins: the base may have moved on, here or on its remote, and been merged in. */
export async function forkOf(git: Git, base: Base, head: string, { local, fetched }: BaseTips): Promise<Fork> {
  const { mergedHead, mergedAs } = base;
  const tips = [local, fetched].flatMap((tip) => tip ?? []);
  const shared = async (...others: string[]): Promise<string> =>
    (await git.runExpecting(['merge-base', head, ...others], [1])).output;
  // Given three commits, git takes the last two as if they were merged.
  const found = tips.length > 0 && (await shared(...tips));
  const fork = { commit: found || base.baseCommit, isInBase: Boolean(found), isSquashed: false };
  if (!found || !mergedHead || !(await git.commitOf(mergedHead))) return fork;
  // The base may have been reset since.
  if (mergedAs && !((await git.commitOf(mergedAs)) && (await git.commitsIn(mergedAs, '--not', ...tips)).length === 0))
    return fork;
  const squashed = await shared(mergedHead);
  const isSquashed = squashed !== '' && squashed !== found && (await git.contains(squashed, found));
  return isSquashed ? { ...fork, commit: squashed, isSquashed } : fork;
}

export async function forkPoint(git: Git, base: Base, head: string): Promise<string> {
  return (await forkOf(git, base, head, await baseTips(git, base))).commit;
}

const CHOOSE_BASE = 'Choose one with: wheelhouse worktree set-base WORKTREE BRANCH';

export function requireBaseBranch({ baseBranch }: Base): string {
  if (baseBranch) return baseBranch;
  throw new CockpitError('NO_BASE_BRANCH', `It was not started from a branch, so it has no base. ${CHOOSE_BASE}`);
}

export const missingBase = ({ baseBranch }: Base): CockpitError =>
  new CockpitError('BRANCH_NOT_FOUND', `Its base, the branch ${baseBranch}, no longer exists. ${CHOOSE_BASE}`);
