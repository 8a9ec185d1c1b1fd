import type { WorktreeStatus } from '../../../shared/features/worktrees/model';
import type { Git } from '../../foundation/git/git';
import { mergeTrees, standIn } from '../../foundation/git/merge';
import { withSnapshot, type Snapshot } from '../../foundation/git/snapshot';
import { unfinishedIn } from '../../foundation/git/unfinished';
import { baseTips, forkOf, newestOf, type Base, type BaseTips, type Fork } from './base';
import type { WorktreeRow } from './worktree-store';

const MAX_CONFLICTS = 100;

export const UNTOUCHED: WorktreeStatus = {
  ...{ added: 0, removed: 0, uncommitted: 0, ahead: 0, behind: 0 },
  ...{ conflicts: [], operation: null, merged: false },
};

async function countLines(git: Git, from: string, to: string): Promise<Pick<WorktreeStatus, 'added' | 'removed'>> {
  const counts = await git.with('core.bigFileThreshold=1m').run(['diff-tree', '-r', '-M', '--numstat', from, to]);
  const total = { added: 0, removed: 0 };
  for (const [, added, removed] of counts.matchAll(/^(\d+)\t(\d+)\t/gm)) {
    total.added += Number(added);
    total.removed += Number(removed);
  }
  return total;
}

interface Trial {
  conflicts: string[];
  /** The base has its changes already, by a squash or a rebase that was made elsewhere. */
  isApplied: boolean;
}

/** Later commits may have changed the lines that a squash brought. Its patch is still in the history. */
async function wasApplied(git: Git, tip: string, head: string, fork: string): Promise<boolean> {
  const whole = await standIn(git, head, fork);
  const marked = await git.run(['rev-list', '--cherry-mark', '--left-only', '--no-merges', `${tip}...${whole}`, '--']);
  // Git takes two patches for the same when they differ only in white space.
  for (const [, twin = ''] of marked.matchAll(/^=(\w+)/gm)) {
    const merged = await mergeTrees(git, await standIn(git, twin, fork), whole);
    if ('tree' in merged && merged.tree === (await git.run(['rev-parse', `${twin}^{tree}`]))) return true;
  }
  return false;
}

/** What merging `head` into the base's `tip` would do. */
async function tryMerge(git: Git, tip: string, head: string, { commit: fork, isSquashed }: Fork): Promise<Trial> {
  const merged = await mergeTrees(git, isSquashed ? await standIn(git, tip, tip, fork) : tip, head);
  if ('tree' in merged) {
    const trees = await git.run(['rev-parse', ...[tip, head, fork].map((commit) => `${commit}^{tree}`)]);
    const [tipTree, headTree, forkTree] = trees.split('\n');
    return { conflicts: [], isApplied: merged.tree === tipTree && headTree !== forkTree };
  }
  const isApplied = await wasApplied(git, tip, head, fork);
  return { conflicts: isApplied ? [] : merged.conflicts, isApplied };
}

/** Tries the merge with the base, here and on its remote. It writes objects that nothing refers to. */
export async function trialMerge(git: Git, tips: BaseTips, head: string, fork: Fork): Promise<Trial> {
  const newest = await newestOf(git, tips);
  if (!newest || fork.commit === head) return { conflicts: [], isApplied: false };
  const other = newest === tips.local && tips.fetched !== newest ? tips.fetched : null;
  if (newest === fork.commit && !other) return { conflicts: [], isApplied: false };
  const trial = await tryMerge(git, newest, head, fork);
  const there = !trial.isApplied && other && (await tryMerge(git, other, head, fork));
  return there && there.isApplied ? there : trial;
}

/** The commit up to which `tip` has a worktree's work by a squash. A merge on GitHub may not have reached it yet. */
export async function squashedInto(git: Git, { mergedAs }: Base, tip: string, fork: Fork): Promise<string | null> {
  if (!fork.isSquashed) return null;
  if (mergedAs) return (await git.contains(tip, mergedAs)) ? fork.commit : null;
  const parted = { ...fork, commit: await git.run(['merge-base', tip, fork.commit]), isSquashed: false };
  return (await tryMerge(git, tip, fork.commit, parted)).isApplied ? fork.commit : null;
}

/** A branch that is level with its base may have been merged, or may never have had a commit. */
async function hasWorked(git: Git, row: WorktreeRow, head: string): Promise<boolean> {
  const { branch, baseCommit, startCommit, mergedHead } = row;
  if (head === mergedHead && head !== baseCommit) return true;
  const reflog = await git.runExpecting(['log', '--walk-reflogs', '--format=%gs', `refs/heads/${branch}`, '--'], [128]);
  const [, last] = /^(commit|cherry-pick|revert|am|reset)\b/m.exec(reflog.output) ?? [];
  return last ? last !== 'reset' : startCommit !== baseCommit;
}

async function statusAt(git: Git, row: WorktreeRow, snapshot: Snapshot): Promise<WorktreeStatus> {
  const head = snapshot.head ?? row.startCommit;
  const [tips, operation] = await Promise.all([baseTips(git, row), unfinishedIn(git)]);
  const [fork, newest] = await Promise.all([forkOf(git, row, head, tips), newestOf(git, tips)]);
  const count = async (from: string, to: string): Promise<number> =>
    from === to ? 0 : Number(await git.run(['rev-list', '--count', `${from}..${to}`, '--']));
  const unmerged = snapshot.dirty.flatMap(({ path, state }) => (state === 'conflicted' ? path : []));
  const [lines, ahead, behind, trial] = await Promise.all([
    countLines(git, fork.commit, snapshot.tree),
    count(fork.commit, head),
    newest && newest !== fork.commit ? count(head, newest) : 0,
    operation ? { conflicts: unmerged, isApplied: false } : trialMerge(git, tips, head, fork),
  ]);
  const uncommitted = snapshot.dirty.length;
  const isSettled = !operation && uncommitted === 0 && row.baseBranch !== null && snapshot.branch === row.branch;
  const merged = isSettled && (ahead === 0 ? await hasWorked(git, row, head) : trial.isApplied);
  const conflicts = trial.conflicts.slice(0, MAX_CONFLICTS);
  return { ...lines, uncommitted, ahead, behind, conflicts, operation, merged };
}

/** Reads how a worktree stands, and changes nothing. */
export const statusOf = (git: Git, row: WorktreeRow): Promise<WorktreeStatus> =>
  withSnapshot(git, 'discard', (snapshot, scratch) => statusAt(scratch, row, snapshot));
