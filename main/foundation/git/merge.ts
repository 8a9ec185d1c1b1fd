import { listed } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { checkoutOf } from './checkout';
import type { Git } from './git';

const UNFINISHED = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

/** A commit that holds both, or the files that conflict. It touches no branch, index or file. Needs git 2.38. */
export async function combine(
  git: Git,
  ours: string,
  theirs: string,
  message: string,
): Promise<{ commit: string } | { conflicts: string[] }> {
  if (await git.contains(ours, theirs)) return { commit: ours };
  if (await git.contains(theirs, ours)) return { commit: theirs };
  const { output } = await git.runExpecting(['merge-tree', '--write-tree', '--name-only', '-z', ours, theirs], [1]);
  // A clean merge prints the tree alone. Otherwise the files follow, then an empty entry and the messages.
  const [tree = '', ...rest] = output.split('\0');
  if (rest.some(Boolean)) return { conflicts: rest.slice(0, rest.indexOf('')) };
  const signs =
    (await git.runExpecting(['config', '--type=bool', 'commit.gpgSign'], [1])).output === 'true' ? ['-S'] : [];
  return { commit: await git.run(['commit-tree', ...signs, '-p', ours, '-p', theirs, '-m', message, tree]) };
}

async function requireClean(target: Git, branch: string): Promise<void> {
  const files = await target.uncommitted('no');
  const unfinished = await Promise.all(UNFINISHED.map((name) => target.commitOf(name)));
  if (files.length === 0 && !unfinished.some(Boolean)) return;
  const what = files.length > 0 ? `has uncommitted changes: ${listed(files)}` : 'is in the middle of a merge';
  const advice = 'Commit or stash that, then merge again.';
  throw new CockpitError('TARGET_DIRTY', `Nothing was merged. ${branch} in ${target.cwd} ${what}. ${advice}`, {
    files,
  });
}

/** Merges a commit into a branch, and gives the branch's new commit. The result is worked out before anything moves. */
export async function mergeInto(git: Git, branch: string, commit: string, message: string): Promise<string> {
  const ref = `refs/heads/${branch}`;
  const before = await git.commitOf(ref);
  if (!before) throw new CockpitError('BRANCH_NOT_FOUND', `The branch ${branch} no longer exists.`);
  const merged = await combine(git, before, commit, message);
  if ('conflicts' in merged) {
    const advice = `Have the agent merge ${branch} into its branch, then merge again.`;
    throw new CockpitError(
      'MERGE_CONFLICT',
      `Nothing was merged. These files conflict: ${listed(merged.conflicts)}. ${advice}`,
      merged,
    );
  }
  if (merged.commit === before) return before;

  const folder = await checkoutOf(git, branch);
  if (!folder) {
    // Unlike update-ref, this refuses a branch that is being rebased or has moved on.
    await git.run(['fetch', '--quiet', '--no-write-fetch-head', '.', `${merged.commit}:${ref}`]);
    return merged.commit;
  }
  const target = git.in(folder);
  await requireClean(target, branch);
  await target.run(['merge', '--quiet', '--ff-only', '--no-overwrite-ignore', merged.commit]).catch((error: Error) => {
    throw new CockpitError('TARGET_DIRTY', `Nothing was merged into ${branch}. ${error.message}`);
  });
  return merged.commit;
}
