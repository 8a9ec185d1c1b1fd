import { access, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { GitOperation } from '../../../shared/features/worktrees/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { nullIfMissing } from '../files/files';
import { listWorktrees } from './checkout';
import type { Git } from './git';

// A rebase comes first, since it may be stopped at a merge or a pick of its own.
const MARKERS: [file: string, GitOperation][] = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
];

/** What git has begun in a checkout and not finished. */
export async function unfinishedIn(git: Git): Promise<GitOperation | null> {
  const folder = await git.run(['rev-parse', '--absolute-git-dir']);
  for (const [file, operation] of MARKERS)
    if (await access(join(folder, file)).then(() => true, nullIfMissing)) return operation;
  return null;
}

/** The checkout in which a branch is being rebased, if any. Git lists that one as detached. */
export async function whereRebased(git: Git, branch: string): Promise<string | null> {
  for (const { path } of (await listWorktrees(git)).filter((each) => each.branch === null)) {
    // Git goes on listing a worktree whose folder was deleted.
    if (!(await git.in(path).isInRepository())) continue;
    const folder = await git.in(path).run(['rev-parse', '--absolute-git-dir']);
    for (const state of ['rebase-merge', 'rebase-apply']) {
      const name = await readFile(join(folder, state, 'head-name'), 'utf8').catch(nullIfMissing);
      if (name?.trim() === `refs/heads/${branch}`) return path;
    }
  }
  return null;
}

/** The commits whose files an unfinished operation brings together. */
export async function sidesOf(git: Git, operation: GitOperation): Promise<string[]> {
  const folder = await git.run(['rev-parse', '--absolute-git-dir']);
  const ends = ['rebase-merge', 'rebase-apply'].flatMap((state) =>
    ['onto', 'orig-head'].map((name) => readFile(join(folder, state, name), 'utf8').catch(nullIfMissing)),
  );
  const recorded = (await Promise.all(ends)).flatMap((text) => text?.trim() ?? []);
  const other = {
    merge: 'MERGE_HEAD',
    rebase: 'REBASE_HEAD',
    'cherry-pick': 'CHERRY_PICK_HEAD',
    revert: 'REVERT_HEAD^',
  };
  // The HEAD of a rebase already has what was committed at its earlier stops.
  const names = [...(recorded.length > 0 ? recorded : ['HEAD']), other[operation]];
  return (await Promise.all(names.map((name) => git.commitOf(name)))).flatMap((commit) => commit ?? []);
}

/** `outcome` says what did not happen. */
export async function requireNothingUnfinished(git: Git, outcome: string, allowed?: GitOperation): Promise<void> {
  const operation = await unfinishedIn(git);
  if (!operation || operation === allowed) return;
  const ways = `Finish it with "git ${operation} --continue", or give it up with "git ${operation} --abort".`;
  throw new CockpitError('IN_PROGRESS', `${outcome} A ${operation} is in progress in ${git.cwd}. ${ways}`);
}

/** The files whose conflicts are not resolved and staged yet. */
export async function unmergedIn(git: Git): Promise<string[]> {
  const entries = await git.list('ls-files', '--unmerged', '-z');
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
}
