import { CockpitError } from '../../../shared/protocol/errors';
import type { Git } from './git';

const RECENT_COMMITS = 300;
const ROOT_COMMITS = 20;

const lines = (text: string): string[] => text.split('\n').filter(Boolean);
// Outside refs/heads, so that it shows in no list of branches and is never pushed.
const keptRef = (commit: string): string => `refs/wheelhouse/${commit}`;

// A commit arrives before the report or the brief that names it.
const IN_TRANSIT_MS = 60 * 60_000;
const keptAt = new Map<string, number>();
const isInTransit = (commit: string): boolean => performance.now() - (keptAt.get(commit) ?? -Infinity) < IN_TRANSIT_MS;

/** Keeps a commit from being collected until `releaseKept` finds that nothing needs it. */
export async function keep(git: Git, commit: string): Promise<void> {
  for (const earlier of keptAt.keys()) if (!isInTransit(earlier)) keptAt.delete(earlier);
  keptAt.set(commit, performance.now());
  await git.run(['update-ref', keptRef(commit), commit]);
}

/** Lets git collect the commits that bundles brought, unless they are needed. */
export async function releaseKept(git: Git, isNeeded: (commit: string) => boolean): Promise<void> {
  if (!(await git.isInRepository())) return;
  for (const commit of lines(await git.run(['for-each-ref', '--format=%(refname:lstrip=2)', keptRef('')])))
    if (/^[0-9a-f]{40,}$/.test(commit) && !isInTransit(commit) && !isNeeded(commit))
      await git.run(['update-ref', '-d', keptRef(commit)]);
}

/** Commits by which another clone can tell what this one lacks. */
export async function landmarks(git: Git): Promise<string[]> {
  const everything = [
    'HEAD',
    '--branches',
    '--remotes',
    '--exclude=refs/wheelhouse/*/*',
    '--glob=refs/wheelhouse',
    '--',
  ];
  const recent = await git.run(['rev-list', `--max-count=${RECENT_COMMITS}`, ...everything]);
  const roots = await git.run(['rev-list', '--max-parents=0', `--max-count=${ROOT_COMMITS}`, 'HEAD', '--']);
  return [...lines(recent), ...lines(roots)];
}

/** Writes what a repository with the `known` commits lacks of `commit`. An unrelated one is refused. */
export async function writeBundle(git: Git, file: string, commit: string, known: string[]): Promise<void> {
  const shared = lines(await git.run(['rev-list', '--no-walk', '--ignore-missing', ...known, '--']));
  if (shared.length === 0)
    throw new CockpitError(
      'UNRELATED_REPOSITORY',
      'The two folders are not clones of one repository: they share no commit.',
    );
  await keep(git, commit);
  await git.run(['bundle', 'create', '--quiet', file, keptRef(commit), '--not', ...shared]);
}

/** Takes exactly `commit` and its history from a bundle that another machine made. */
export async function fetchBundle(git: Git, file: string, commit: string): Promise<void> {
  await git.run(['bundle', 'verify', '--quiet', file]);
  await git.run(['bundle', 'unbundle', file]);
  if (!(await hasWhole(git, commit)))
    throw new CockpitError('GIT_FAILED', `The bundle does not hold all of ${commit}.`);
  await keep(git, commit);
}

/** A bundle that failed may have left a commit without all that it needs. */
export async function hasWhole(git: Git, commit: string): Promise<boolean> {
  const walk = ['rev-list', '--objects', '--quiet', `${commit}^{commit}`, '--not', '--all', '--'];
  return (await git.runExpecting(walk, [128])).code === 0;
}
