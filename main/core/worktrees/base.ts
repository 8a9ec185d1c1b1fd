import type { Worktree } from '../../../shared/features/worktrees/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { remoteBranch, type RemoteBranch } from '../../foundation/git/branches';
import type { Git } from '../../foundation/git/git';

export type Base = Pick<Worktree, 'baseBranch' | 'baseCommit'> & Partial<Pick<Worktree, 'baseRemote'>>;

interface BaseTips {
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

/** Where its own work begins: the base may have moved on, here or on its remote, and been merged in. */
export async function forkPoint(git: Git, base: Base, head: string): Promise<string> {
  const { local, fetched } = await baseTips(git, base);
  const tips = [local, fetched].flatMap((tip) => tip ?? []);
  // Given three commits, git takes the last two as if they were merged.
  return (tips.length > 0 && (await git.runExpecting(['merge-base', head, ...tips], [1])).output) || base.baseCommit;
}

export function requireBaseBranch({ baseBranch }: Base): string {
  if (baseBranch) return baseBranch;
  throw new CockpitError('NO_BASE_BRANCH', 'It was not started from a branch, so there is none to merge into.');
}
