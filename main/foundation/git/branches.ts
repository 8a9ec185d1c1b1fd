import { CockpitError } from '../../../shared/protocol/errors';
import type { Git } from './git';

/** A branch on a remote. */
export interface RemoteBranch {
  remote: string;
  /** Its name there. */
  name: string;
  /** Our copy of it, in refs/remotes. */
  ref: string;
}

export const remotesOf = async (git: Git): Promise<string[]> => (await git.run(['remote'])).split('\n').filter(Boolean);

export const remoteBranch = (remote: string, name: string): RemoteBranch => ({
  remote,
  name,
  ref: `refs/remotes/${remote}/${name}`,
});

/** For a name such as `origin/main`. A remote's own name may hold a slash, so the longest that fits is meant. */
export function splitRemote(remotes: string[], text: string): RemoteBranch | null {
  const [remote] = remotes.filter((each) => text.startsWith(`${each}/`)).sort((a, b) => b.length - a.length);
  return remote === undefined ? null : remoteBranch(remote, text.slice(remote.length + 1));
}

export async function isBranchName(git: Git, name: string): Promise<boolean> {
  // With --branch git would also expand such names as @{-1}.
  return name !== '@' && (await git.runExpecting(['check-ref-format', '--branch', name], [128])).output === name;
}

/** Brings our copy of one branch up to date, also in a clone that follows no such branch. False if there is none. */
export async function fetchBranch(git: Git, { remote, name, ref }: RemoteBranch): Promise<boolean> {
  const quietly = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--refmap='];
  try {
    await git.run(['fetch', ...quietly, '--', remote, `+refs/heads/${name}:${ref}`]);
    return true;
  } catch (error) {
    const listed = git.runExpecting(['ls-remote', '--exit-code', '--', remote, `refs/heads/${name}`], [2, 128]);
    if ((await listed).code === 2) return false;
    throw new CockpitError('FETCH_FAILED', `${name} could not be fetched from ${remote}. ${(error as Error).message}`);
  }
}

/** Unlike `git branch --track`, this also works in a clone of a single branch. */
export async function track(git: Git, branch: string, { remote, name }: RemoteBranch): Promise<void> {
  await git.run(['config', `branch.${branch}.remote`, remote]);
  await git.run(['config', `branch.${branch}.merge`, `refs/heads/${name}`]);
}

const MAX_LISTED = 2_000;

/** Most recently changed first. A remote's are named as `origin/main`. */
export async function branchesOf(git: Git): Promise<{ local: string[]; remote: string[] }> {
  async function under(prefix: string): Promise<string[]> {
    const options = ['--sort=-committerdate', `--count=${MAX_LISTED}`, '--format=%(refname:lstrip=2)'];
    return (await git.run(['for-each-ref', ...options, prefix]))
      .split('\n')
      .filter((name) => !/(^|\/HEAD)$/.test(name));
  }
  return { local: await under('refs/heads'), remote: await under('refs/remotes') };
}
