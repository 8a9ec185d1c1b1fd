import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { GitOperation } from '../../../shared/features/worktrees/model';
import { listed } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { Git } from '../../foundation/git/git';
import { literal, nulTerminated } from '../../foundation/git/objects';
import { unfinishedIn, unmergedIn } from '../../foundation/git/unfinished';
import { baseTips, forkOf, missingBase, newestOf, requireBaseBranch } from './base';
import { squashedInto } from './status';
import type { WorktreeRow } from './worktree-store';

// Each overrides a setting that would change what happens, or what an abort can put back.
const ALWAYS = ['--quiet', '--no-autostash', '--no-rerere-autoupdate'];
const MERGE = ['merge', ...ALWAYS, '--ff', '--no-squash', '--commit', '--no-edit'];
const REBASE = ['rebase', ...ALWAYS, '--merge', '--no-autosquash', '--no-update-refs', '--no-fork-point'];

const withoutEditor = (git: Git): Git => new Git(git.cwd, { ...git.environment, GIT_EDITOR: 'true' });

async function existing(git: Git, paths: string[], within = ''): Promise<string[]> {
  const found = await Promise.all(paths.map((path) => lstat(join(git.cwd, path, within)).catch(() => null)));
  return paths.filter((_path, index) => found[index] && (within || !found[index].isDirectory()));
}

/** Git would write over an ignored file without a word. */
async function requireRoom(git: Git, tip: string): Promise<void> {
  const edited = await git.uncommitted('no');
  if (edited.length > 0)
    throw new CockpitError('UNCOMMITTED_CHANGES', `Commit or discard its changes first: ${listed(edited)}`, {
      files: edited,
    });
  const coming = await git.list('diff-tree', '-r', '-z', '--name-only', '--diff-filter=A', 'HEAD', tip);
  const files = await existing(git, coming);
  if (files.length > 0)
    throw new CockpitError('UNCOMMITTED_CHANGES', `These files would be overwritten. Move them: ${listed(files)}`, {
      files,
    });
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
  await requireRoom(git, tip);
  // By name, which is what conflict markers show.
  const ref = tip === tips.local ? `refs/heads/${branch}` : (tips.upstream?.ref ?? tip);
  const fork = await forkOf(git, row, head, tips);
  const args =
    method === 'merge'
      ? [...MERGE, `--message=Merge branch '${branch}' into ${row.branch}`, ref]
      : [...REBASE, '--onto', tip, fork.isSquashed ? ((await squashedInto(git, row, tip, fork)) ?? tip) : fork.commit];
  const conflicts = await untilConflict(git, args).catch(async (error: unknown) => {
    // A hook or a signature failed half way.
    if (await unfinishedIn(git)) await git.run([method, '--abort']);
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

/** Edits since then to files that the merge had changed go too: git would refuse to abort over them. */
export async function abortUpdate(git: Git, operation: GitOperation): Promise<void> {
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
