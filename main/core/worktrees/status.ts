import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { WorktreeStatus } from '../../../shared/features/worktrees/model';
import { nullIfMissing } from '../../foundation/files/files';
import type { Git } from '../../foundation/git/git';
import { mergeTrees, standIn } from '../../foundation/git/merge';
import { unfinishedIn, unmergedIn } from '../../foundation/git/unfinished';
import { baseTips, forkOf, newestOf, type BaseTips, type Fork } from './base';
import type { WorktreeRow } from './worktree-store';

const MAX_NEW_FILES = 500;
const MAX_NEW_FILE_BYTES = 1024 * 1024;
const MAX_CONFLICTS = 100;

export const UNTOUCHED: WorktreeStatus = {
  ...{ added: 0, removed: 0, uncommitted: 0, ahead: 0, behind: 0 },
  ...{ conflicts: [], operation: null, merged: false },
};

async function linesIn(path: string): Promise<number> {
  const entry = await lstat(path).catch(nullIfMissing);
  if (!entry?.isFile() || entry.size > MAX_NEW_FILE_BYTES) return 0;
  const text = await readFile(path, 'latin1').catch(() => '');
  return text === '' || text.includes('\0') ? 0 : text.replace(/\n$/, '').split('\n').length;
}

async function countChanges(
  git: Git,
  fork: string,
): Promise<Pick<WorktreeStatus, 'added' | 'removed' | 'uncommitted'>> {
  const [entries, counts] = await Promise.all([
    git.list('status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'),
    git.with('core.bigFileThreshold=1m').run(['diff-index', '-M', '--numstat', fork, '--']),
  ]);
  const total = { added: 0, removed: 0, uncommitted: entries.length };
  for (const [, added, removed] of counts.matchAll(/^(\d+)\t(\d+)\t/gm)) {
    total.added += Number(added);
    total.removed += Number(removed);
  }
  for (const entry of entries.filter((each) => each.startsWith('??')).slice(0, MAX_NEW_FILES))
    total.added += await linesIn(join(git.cwd, entry.slice(3)));
  return total;
}

interface Trial {
  conflicts: string[];
  /** The base has its changes already, by a squash or a rebase that was made elsewhere. */
  isApplied: boolean;
}

/** What merging `head` into the base's `tip` would do. */
async function tryMerge(git: Git, tip: string, head: string, { commit: fork, isSquashed }: Fork): Promise<Trial> {
  const merged = await mergeTrees(git, isSquashed ? await standIn(git, tip, tip, fork) : tip, head);
  if ('tree' in merged) {
    const trees = await git.run(['rev-parse', ...[tip, head, fork].map((commit) => `${commit}^{tree}`)]);
    const [tipTree, headTree, forkTree] = trees.split('\n');
    return { conflicts: [], isApplied: merged.tree === tipTree && headTree !== forkTree };
  }
  // Later commits may have changed the lines that a squash brought. Its patch is still in the history.
  const isApplied = (await git.run(['cherry', tip, await standIn(git, head, fork), fork])).startsWith('-');
  return { conflicts: isApplied ? [] : merged.conflicts, isApplied };
}

/** Tries the merge with the base, here and on its remote. No object is left in the repository. */
export async function trialMerge(git: Git, tips: BaseTips, head: string, fork: Fork): Promise<Trial> {
  const newest = await newestOf(git, tips);
  if (!newest || fork.commit === head) return { conflicts: [], isApplied: false };
  const other = newest === tips.local && tips.fetched !== newest ? tips.fetched : null;
  if (newest === fork.commit && !other) return { conflicts: [], isApplied: false };
  return git.withScratchIndex('discard', async (scratch) => {
    const trial = await tryMerge(scratch, newest, head, fork);
    const there = !trial.isApplied && other && (await tryMerge(scratch, other, head, fork));
    return there && there.isApplied ? there : trial;
  });
}

/** A branch that is level with its base may have been merged, or may never have had a commit. */
async function hasWorked(git: Git, { branch, baseCommit, startCommit, mergedHead }: WorktreeRow): Promise<boolean> {
  if (mergedHead !== null) return true;
  const reflog = await git.runExpecting(['log', '--walk-reflogs', '--format=%gs', `refs/heads/${branch}`, '--'], [128]);
  const [, last] = /^(commit|cherry-pick|revert|am|reset)\b/m.exec(reflog.output) ?? [];
  return last ? last !== 'reset' : startCommit !== baseCommit;
}

/** Reads how a worktree stands, and changes nothing. */
export async function statusOf(git: Git, row: WorktreeRow): Promise<WorktreeStatus> {
  const [head, tips, operation] = await Promise.all([
    git.run(['rev-parse', 'HEAD']),
    baseTips(git, row),
    unfinishedIn(git),
  ]);
  const [fork, newest] = await Promise.all([forkOf(git, row, head, tips), newestOf(git, tips)]);
  const count = async (...range: string[]): Promise<number> =>
    Number(await git.run(['rev-list', '--count', ...range, '--']));
  const [changes, ahead, behind, trial] = await Promise.all([
    countChanges(git, fork.commit),
    count(`${fork.commit}..${head}`),
    newest ? count(`${head}..${newest}`) : 0,
    operation
      ? unmergedIn(git).then((conflicts) => ({ conflicts, isApplied: false }))
      : trialMerge(git, tips, head, fork),
  ]);
  const isSettled = !operation && changes.uncommitted === 0 && row.baseBranch !== null;
  const merged = isSettled && (ahead === 0 ? await hasWorked(git, row) : trial.isApplied);
  return { ...changes, ahead, behind, conflicts: trial.conflicts.slice(0, MAX_CONFLICTS), operation, merged };
}
