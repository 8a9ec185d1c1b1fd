import { CockpitError } from '../../../shared/protocol/errors';
import {
  fetchBranch,
  isBranchName,
  remoteBranch,
  remotesOf,
  splitRemote,
  type RemoteBranch,
} from '../../foundation/git/branches';
import { checkoutOf } from '../../foundation/git/checkout';
import type { Git } from '../../foundation/git/git';
import type { ResolvedBase } from './base';

export interface StartRequest {
  /** The name of its new branch. */
  branch?: string;
  /** An existing branch to work on instead: a local one, or a remote's, which gets a local branch that tracks it. */
  checkout?: string;
  /** A branch, tag or commit, or one that is already resolved. By default the checkout's own branch and commit. */
  base?: string | { branch: string | null; commit: string };
  /** Where a new branch starts; by default at the base's commit. */
  startAt?: string;
}

interface StartPoint extends ResolvedBase {
  branch: string;
  startCommit: string;
  /** Whether the branch has yet to be made. */
  isNew: boolean;
  tracks?: RemoteBranch;
}

/** The remote branch that `origin/name` or a bare name means. One that this clone has not seen is fetched. */
async function findRemote(git: Git, text: string): Promise<RemoteBranch | null> {
  if (!(await isBranchName(git, text))) return null;
  const remotes = (await remotesOf(git)).sort((a, b) => Number(b === 'origin') - Number(a === 'origin'));
  const named = splitRemote(remotes, text);
  const candidates = named ? [named] : remotes.map((remote) => remoteBranch(remote, text));
  for (const candidate of candidates) if (await git.commitOf(candidate.ref)) return candidate;
  const [first] = candidates;
  return first && (await fetchBranch(git, first)) ? first : null;
}

/** What a branch, tag or commit stands for as a base. */
export async function resolveBase(git: Git, text: string): Promise<ResolvedBase> {
  // A tag of the same name would win otherwise.
  const isLocal = (await isBranchName(git, text)) && (await git.commitOf(`refs/heads/${text}`));
  const known = isLocal ? `refs/heads/${text}` : (await git.commitOf(text)) && text;
  const revision = known || (await findRemote(git, text))?.ref;
  const baseCommit = revision && (await git.commitOf(revision));
  if (!baseCommit)
    throw new CockpitError(
      'BRANCH_NOT_FOUND',
      `There is no branch, tag or commit "${text}". If it is new on a remote, run git fetch first.`,
    );
  const ref = await git.run(['rev-parse', '--verify', '--symbolic-full-name', '--end-of-options', revision]);
  const [, kind, name = ''] = /^refs\/(heads|remotes)\/(.+)/.exec(ref) ?? [];
  const remote = kind === 'remotes' ? splitRemote(await remotesOf(git), name) : null;
  return {
    baseBranch: kind === 'heads' ? name : (remote?.name ?? null),
    baseRemote: remote?.remote ?? null,
    baseCommit,
  };
}

/** A base as it holds for a branch that already has commits: they begin where the two part. */
export async function baseUnder(git: Git, base: ResolvedBase, branch: string, tip: string): Promise<ResolvedBase> {
  const fork = (await git.runExpecting(['merge-base', base.baseCommit, tip], [1])).output;
  if (!fork || base.baseBranch === branch) return { baseBranch: null, baseRemote: null, baseCommit: fork || tip };
  return { ...base, baseCommit: fork };
}

async function existingBranch(git: Git, text: string): Promise<Omit<StartPoint, keyof ResolvedBase>> {
  const tipOf = async (name: string): Promise<string | null> =>
    (await isBranchName(git, name)) ? git.commitOf(`refs/heads/${name}`) : null;
  const tracks = (await tipOf(text)) ? null : await findRemote(git, text);
  const branch = tracks?.name ?? text;
  const local = await tipOf(branch);
  const startCommit = local ?? (tracks && (await isBranchName(git, branch)) && (await git.commitOf(tracks.ref)));
  if (!startCommit) throw new CockpitError('BRANCH_NOT_FOUND', `There is no branch "${text}", here or on a remote.`);
  const folder = await checkoutOf(git, branch);
  if (folder) {
    const advice = `Start the session in that folder, or a new branch from it with: --base ${branch}`;
    throw new CockpitError('BRANCH_IN_USE', `${branch} is checked out in ${folder}. ${advice}`, { folder });
  }
  return { branch, startCommit, isNew: !local, ...(!local && tracks && { tracks }) };
}

/** Works out a new worktree's branch and base. It changes nothing, but may fetch a branch. */
export async function startPoint(git: Git, request: StartRequest, defaultBranch: string): Promise<StartPoint> {
  const { branch = defaultBranch, checkout, base: asked = 'HEAD', startAt } = request;
  if (checkout && request.branch)
    throw new CockpitError('INVALID_BRANCH', 'Name a new branch or an existing one, but not both.');
  const base =
    typeof asked === 'string'
      ? await resolveBase(git, asked)
      : { baseBranch: asked.branch, baseRemote: null, baseCommit: asked.commit };
  if (checkout) {
    const existing = await existingBranch(git, checkout);
    return { ...existing, ...(await baseUnder(git, base, existing.branch, existing.startCommit)) };
  }
  if (!(await isBranchName(git, branch)))
    throw new CockpitError('INVALID_BRANCH', `"${branch}" cannot be the name of a git branch.`);
  if (await git.commitOf(`refs/heads/${branch}`)) {
    const advice = `Choose another name, or work on it with: --checkout ${branch}`;
    throw new CockpitError('BRANCH_EXISTS', `The branch ${branch} already exists. ${advice}`);
  }
  return { ...base, branch, startCommit: startAt ?? base.baseCommit, isNew: true };
}
