import type { Changes, Worktree } from '../../../shared/features/worktrees/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { fingerprintOf } from '../../foundation/crypto/secrets';
import { changedFiles, withAllStaged } from '../../foundation/git/changes';
import type { Git } from '../../foundation/git/git';
import { forkPoint } from './base';

/** All that decides what a commit, a merge or a push would take, and where to. */
async function stateOf(staged: Git, worktree?: Worktree): Promise<Pick<Changes, 'base' | 'head' | 'fingerprint'>> {
  const [head, branch, tree] = await Promise.all([
    staged.run(['rev-parse', 'HEAD']),
    staged.run(['branch', '--show-current']),
    // A partial clone lacks the files outside its checkout, and git would fetch them.
    staged.run(['write-tree', '--missing-ok']),
  ]);
  const base = worktree ? await forkPoint(staged, worktree, head) : head;
  return { base, head, fingerprint: fingerprintOf(branch, base, head, tree) };
}

export function showChanges(git: Git, worktree?: Worktree): Promise<Changes> {
  return withAllStaged(git, async (staged) => {
    const state = await stateOf(staged, worktree);
    const [files, commits, uncommittedFiles] = await Promise.all([
      changedFiles(staged, '--cached', state.base),
      staged.log(`${state.base}..${state.head}`),
      staged.uncommitted(),
    ]);
    return { root: git.cwd, ...state, commits, uncommitted: uncommittedFiles.length, uncommittedFiles, files };
  });
}

/** Throws unless the staged changes are those that `showChanges` gave this fingerprint. Gives their HEAD. */
export async function requireShown(staged: Git, worktree: Worktree | undefined, seen?: string): Promise<string> {
  const { head, fingerprint } = await stateOf(staged, worktree);
  if (seen === undefined || seen === fingerprint) return head;
  throw new CockpitError('CHANGES_CHANGED', 'The changes are no longer those that you saw. Look at them again first.');
}
