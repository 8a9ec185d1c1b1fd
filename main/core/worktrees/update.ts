import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { GitOperation } from '../../../shared/features/worktrees/model';
import { listed } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { Git } from '../../foundation/git/git';
import { existing, untrackedAt } from '../../foundation/git/in-the-way';
import { commitTree, mergeTrees } from '../../foundation/git/merge';
import { literal, nulTerminated } from '../../foundation/git/objects';
import { sidesOf, unfinishedIn, unmergedIn } from '../../foundation/git/unfinished';
import { baseTips, forkOf, missingBase, newestOf, requireBaseBranch } from './base';
import { squashedInto } from './status';
import type { WorktreeRow } from './worktree-store';

// Each overrides a setting that would change what happens, or what an abort can put back.
const ALWAYS = ['--quiet', '--no-autostash', '--no-rerere-autoupdate'];
const MERGE = ['merge', ...ALWAYS, '--ff', '--no-squash', '--commit', '--no-edit'];
const REBASE = ['rebase', ...ALWAYS, '--merge', '--no-autosquash', '--no-update-refs', '--no-fork-point'];
const NAMES = ['-z', '--no-show-signature', '--format=', '--name-only', '--no-renames'];

const withoutEditor = (git: Git): Git => new Git(git.cwd, { ...git.environment, GIT_EDITOR: 'true' });

/** Git would write over an ignored file without a word. `replayed` is the range of commits that a rebase makes again. */
async function requireRoom(git: Git, tip: string, replayed: string | null): Promise<void> {
  const edited = await git.uncommitted('no');
  if (edited.length > 0)
    throw new CockpitError('UNCOMMITTED_CHANGES', `Commit or discard its changes first: ${listed(edited)}`, {
      files: edited,
    });
  const coming = await git.list('diff-tree', '-r', '-z', '--name-only', '--diff-filter=A', 'HEAD', tip);
  // A file that was committed by mistake, and is ignored now, would be written and then deleted.
  const passing = replayed ? await git.list('log', ...NAMES, '--diff-filter=D', replayed, '--') : [];
  const files = await untrackedAt(git, [...coming, ...passing]);
  if (files.length > 0)
    throw new CockpitError('UNCOMMITTED_CHANGES', `These files would be overwritten. Move them: ${listed(files)}`, {
      files,
    });
}

/** A rebase leaves out merge commits. Their conflicts come up again, but whatever else was changed in them would go. */
async function requirePlainMerges(git: Git, replayed: string): Promise<void> {
  for (const merge of await git.commitsIn('--min-parents=2', '--max-parents=2', replayed)) {
    const changed = await git.list('show', '--remerge-diff', ...NAMES, merge, '--');
    if (changed.length === 0) continue;
    const again = await mergeTrees(git, `${merge}^1`, `${merge}^2`);
    const files = changed.filter((path) => 'tree' in again || !again.conflicts.includes(path));
    if (files.length === 0) continue;
    const problem = `A rebase would drop what the merge commit ${merge.slice(0, 7)} changed in ${listed(files)}.`;
    throw new CockpitError('WOULD_LOSE_WORK', `${problem} Update it by a merge instead.`, { files });
  }
}

/** A submodule that stayed behind would look like a change, and the next commit would turn it back. */
async function followSubmodules(git: Git, before: string): Promise<void> {
  const entries = await git.list('diff-tree', '-r', '-z', '--raw', before, 'HEAD');
  const moved = entries.filter((_entry, index) => index % 2 === 1 && entries[index - 1]?.startsWith(':160000 160000'));
  const paths = (await existing(git, moved, '.git')).map(literal);
  if (paths.length > 0) await git.run(['submodule', 'update', '--quiet', '--checkout', '--recursive', '--', ...paths]);
}

/** Runs a step of a merge or rebase, and gives the files at which it stopped. Any other failure is thrown. */
async function untilConflict(git: Git, args: string[]): Promise<string[]> {
  try {
    await withoutEditor(git).run(args);
    return [];
  } catch (error) {
    const conflicts = await unmergedIn(git);
    if (conflicts.length === 0) throw error;
    return conflicts;
  }
}

/** Brings the base's new commits into a worktree. At a conflict the merge or rebase is left in progress. */
export async function updateFromBase(
  git: Git,
  row: WorktreeRow,
  method: 'merge' | 'rebase',
): Promise<{ commits: number; conflicts: string[] }> {
  const branch = requireBaseBranch(row);
  const [head, tips] = await Promise.all([git.run(['rev-parse', 'HEAD']), baseTips(git, row)]);
  const tip = await newestOf(git, tips);
  if (!tip) throw missingBase(row);
  const commits = Number(await git.run(['rev-list', '--count', `${head}..${tip}`, '--']));
  if (commits === 0) return { commits, conflicts: [] };
  const fork = await forkOf(git, row, head, tips);
  const squashed = await squashedInto(git, row, tip, fork);
  const from = fork.isSquashed ? (squashed ?? tip) : fork.commit;
  // A merge would make a branch that was squashed whole look unmerged again, so that one just moves to the tip.
  const replayed = method === 'rebase' || squashed === head ? `${from}..${head}` : null;
  await requireRoom(git, tip, replayed);
  if (replayed) await requirePlainMerges(git, replayed);
  // By name, which is what conflict markers show.
  let theirs = tip === tips.local ? `refs/heads/${branch}` : (tips.upstream?.ref ?? tip);
  // Git would take a squash for the base's own work, and bring back what the branch has changed since.
  if (squashed && !replayed)
    theirs = await commitTree(git, `${tip}^{tree}`, [tip, squashed], `Merge branch '${row.branch}', as squashed`);
  const args = replayed
    ? [...REBASE, '--onto', tip, from]
    : [...MERGE, `--message=Merge branch '${branch}' into ${row.branch}`, theirs];
  const conflicts = await untilConflict(git, args).catch(async (error: unknown) => {
    // A hook or a signature failed half way.
    if (await unfinishedIn(git)) await git.run([replayed ? 'rebase' : 'merge', '--abort']);
    throw error;
  });
  if (conflicts.length === 0) await followSubmodules(git, head);
  return { commits, conflicts };
}

export async function requireUnfinished(git: Git): Promise<GitOperation> {
  const operation = await unfinishedIn(git);
  if (operation) return operation;
  throw new CockpitError('NOT_IN_PROGRESS', 'No merge or rebase is in progress there.');
}

/** An abort deletes every new file in the index, and `git add --all` puts the user's untracked ones there too. */
async function unstageStrays(git: Git, operation: GitOperation): Promise<void> {
  const lackedBy = async (side: string): Promise<Set<string>> =>
    new Set(await git.list('diff-index', '--cached', '-z', '--name-only', '--diff-filter=A', side, '--'));
  const [first = [], ...others] = await Promise.all((await sidesOf(git, operation)).map(lackedBy));
  const strays = [...first].filter((path) => others.every((each) => each.has(path)));
  if (strays.length > 0) await git.run(['update-index', '--force-remove', '-z', '--stdin'], nulTerminated(strays));
}

/** Edits since then to files that the merge had changed go too: git would refuse to abort over them. */
export async function abortUpdate(git: Git, operation: GitOperation): Promise<void> {
  await unstageStrays(git, operation);
  const merged = await git.list('diff-index', '--cached', '-z', '--name-only', '--diff-filter=AMT', 'HEAD', '--');
  const edited = new Set(await git.list('diff-files', '-z', '--name-only', '--ignore-submodules'));
  const paths = merged.filter((path) => edited.has(path));
  if (paths.length > 0) await git.run(['checkout-index', '--force', '--index', '-z', '--stdin'], nulTerminated(paths));
  await git.run([operation, '--abort']);
}

/** The conflicts that were resolved in an editor: both sides have the file, it is text, and its markers are gone. */
async function editedFree(git: Git): Promise<string[]> {
  const entries = await git.list('ls-files', '--unmerged', '-z');
  const side = (stage: number): string[] =>
    entries.flatMap((entry) => new RegExp(`^100\\d+ \\w+ ${stage}\\t(.*)`, 's').exec(entry)?.[1] ?? []);
  const theirs = new Set(side(3));
  const free = [];
  for (const path of side(2).filter((each) => theirs.has(each))) {
    const text = await readFile(join(git.cwd, path), 'latin1').catch(() => '\0');
    if (/\0|^(<{7,}|>{7,})( |$)/m.test(text)) continue;
    // Git writes no markers into a file that it cannot merge as text, and leaves our side there.
    const [unmergeable] = await git.list('check-attr', '-z', 'merge', '--', path).then((words) => words.slice(2));
    if (unmergeable !== 'unset' && unmergeable !== 'binary') free.push(path);
  }
  return free;
}

/** Goes on with a merge or rebase whose conflicts are resolved, and gives those at which it stops next. */
export async function continueUpdate(git: Git): Promise<string[]> {
  const operation = await requireUnfinished(git);
  const free = await editedFree(git);
  const left = (await unmergedIn(git)).filter((path) => !free.includes(path));
  if (left.length > 0) return left;
  if (free.length > 0) await git.run(['add', '--', ...free.map(literal)]);
  const before = await git.commitOf('ORIG_HEAD');
  // Without an editor, a merge's message would keep its comment lines.
  const args =
    operation === 'merge' ? ['commit', '--quiet', '--no-edit', '--cleanup=strip'] : [operation, '--continue'];
  const conflicts = await untilConflict(git, args);
  if (conflicts.length === 0 && before) await followSubmodules(git, before);
  return conflicts;
}
