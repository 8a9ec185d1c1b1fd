import type { Overwrite, Report } from '../../../shared/features/pull-requests/model';
import { listed } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Git } from '../../foundation/git/git';
import { shellQuote } from '../../platform/run';
import { parseAddress, remoteOf, type Remote } from './repository';

export interface Target {
  /** A remote's name, or the address of a fork. */
  remote: string;
  /** The branch's name there. */
  name: string;
}

/** An open pull request's own branch, or else a branch of the same name where git would push. */
export async function targetOf(
  git: Git,
  remotes: Remote[],
  { branch, baseBranch }: { branch: string; baseBranch: string },
  open: Report | undefined,
): Promise<Target> {
  const theirs = open?.headRepository && remoteOf(remotes, open.headRepository, parseAddress(open.url));
  if (theirs) return { remote: theirs, name: open.headBranch };
  const settings = [
    ...[`branch.${branch}.pushRemote`, `branch.${baseBranch}.pushRemote`, 'remote.pushDefault'],
    ...[`branch.${branch}.remote`, `branch.${baseBranch}.remote`],
  ];
  const preferred = await Promise.all(
    settings.map(async (name) => (await git.runExpecting(['config', name], [1])).output),
  );
  const names = remotes.map(({ name }) => name);
  return { remote: [...preferred, 'origin', ...names].find((name) => names.includes(name)) ?? '', name: branch };
}

/** Null when a plain push would lose nothing. */
async function overwriteOf(
  git: Git,
  { remote, name }: Target,
  branch: string,
  head: string,
): Promise<Overwrite | null> {
  const ref = `refs/heads/${name}`;
  // A remote may be pushed to at another address than it is fetched from.
  const url = (await git.runExpecting(['remote', 'get-url', '--push', '--', remote], [2])).output || remote;
  const refs = (await git.run(['ls-remote', '--', url, ref])).split('\n').map((line) => line.split('\t'));
  const commit = refs.find((each) => each[1] === ref)?.[0];
  if (!commit) return null;
  if (!(await git.commitOf(commit)))
    await git.run([
      'fetch',
      '--quiet',
      '--no-tags',
      '--no-write-fetch-head',
      '--no-recurse-submodules',
      '--',
      url,
      ref,
    ]);
  if (await git.contains(head, commit)) return null;
  const earlier = await git.commitsIn('--walk-reflogs', '--max-count=500', `refs/heads/${branch}`);
  const [all, lost] = await Promise.all([git.log(`${head}..${commit}`), git.log(commit, '--not', head, ...earlier)]);
  return { commit, rewritten: all.filter((each) => !lost.includes(each)), lost };
}

function rejection({ remote, name }: Target, overwrite: Overwrite): CockpitError {
  const { commit, rewritten, lost } = overwrite;
  const lines = [
    `Nothing was pushed: ${name} on ${remote} has commits that this branch lacks.`,
    rewritten.length > 0 && `Rewritten here since: ${listed(rewritten)}.`,
    lost.length > 0 &&
      `Made elsewhere: ${listed(lost)}. To keep them, run there: git pull --rebase ${remote} ${shellQuote(name)}`,
    `To replace exactly those, add: --overwrite ${commit.slice(0, 12)}`,
  ];
  return new CockpitError('PUSH_REJECTED', lines.filter(Boolean).join('\n'), overwrite);
}

/** Pushes the commit that was checked, not the branch: its agent may have committed since. */
export async function push(git: Git, target: Target, branch: string, head: string, agreed?: string): Promise<void> {
  const ref = `refs/heads/${target.name}`;
  const overwrite = await overwriteOf(git, target, branch, head);
  if (overwrite && !(agreed && overwrite.commit.startsWith(agreed))) throw rejection(target, overwrite);
  const lease = overwrite ? [`--force-with-lease=${ref}:${overwrite.commit}`] : [];
  await git.run(['push', '--quiet', ...lease, '--', target.remote, `${head}:${ref}`]);
  await git.run(['config', `branch.${branch}.remote`, target.remote]);
  await git.run(['config', `branch.${branch}.merge`, ref]);
}
