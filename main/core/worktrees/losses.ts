import { lstat, readdir, readFile, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { Losses } from '../../../shared/features/worktrees/model';
import { fingerprintOf } from '../../foundation/crypto/secrets';
import { isWithin, nullIfMissing } from '../../foundation/files/files';
import type { Git } from '../../foundation/git/git';
import { uncommittedIn } from '../../foundation/git/in-the-way';
import { baseTips, forkOf } from './base';
import { trialMerge } from './status';
import type { Dependant, WorktreeRow } from './worktree-store';

// An ignored entry that is larger than this is listed as lost without a look.
const COMPARED = { files: 2_000, bytes: 64 * 1024 * 1024 };

export const NO_LOSSES: Losses = { uncommitted: [], ignored: [], commits: [], tasks: [], fingerprint: null };

/** The submodules that are checked out, at any depth, each with its path and a slash. */
async function submodulesOf(checkout: Git, prefix = ''): Promise<[prefix: string, Git][]> {
  const all: [string, Git][] = [];
  for (const entry of await checkout.list('ls-files', '--stage', '-z')) {
    const path = entry.startsWith('160000') && entry.slice(entry.indexOf('\t') + 1);
    if (!path || !(await lstat(join(checkout.cwd, path, '.git')).catch(nullIfMissing))) continue;
    const inner = checkout.in(join(checkout.cwd, path));
    all.push([`${prefix}${path}/`, inner], ...(await submodulesOf(inner, `${prefix}${path}/`)));
  }
  return all;
}

/** Changes whenever a file does, or anything within a folder. */
async function stampOf(path: string): Promise<string> {
  const entry = await lstat(path).catch(nullIfMissing);
  if (!entry?.isDirectory()) return `${entry?.size} ${entry?.mtimeMs}`;
  const names = ((await readdir(path).catch(nullIfMissing)) ?? []).sort();
  return fingerprintOf(names, await Promise.all(names.map((name) => stampOf(join(path, name)))));
}

/** Whether the checkout that a worktree was made from has the same there, byte for byte. */
async function isCopy(row: WorktreeRow, name: string, room = { ...COMPARED }): Promise<boolean> {
  const own = join(row.path, name);
  const [entry, source] = await Promise.all([lstat(own), realpath(join(row.source, name))]);
  // A link from the source into the worktree is no second copy.
  if (isWithin(row.path, source) || room.files-- <= 0) return false;
  if (entry.isSymbolicLink()) return (await realpath(own)) === source;
  if (entry.isDirectory()) {
    for (const child of await readdir(own)) if (!(await isCopy(row, join(name, child), room))) return false;
    return true;
  }
  const original = await lstat(source);
  if (!entry.isFile() || !original.isFile() || entry.size !== original.size || (room.bytes -= entry.size) < 0)
    return false;
  return (await readFile(own)).equals(await readFile(source));
}

async function ignoredOnlyHere(row: WorktreeRow, checkout: Git, prefix: string): Promise<string[]> {
  const only = [];
  for (const name of await checkout.list(
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  ))
    if (!(await isCopy(row, prefix + name).catch(() => false))) only.push(prefix + name);
  return only;
}

/** The commit up to which the base has a branch's work, whether by a merge or a squash. */
async function mergedUpTo(git: Git, row: WorktreeRow, tip: string): Promise<string | null> {
  const tips = await baseTips(git, row);
  if (!tips.local && !tips.fetched) return null;
  const fork = await forkOf(git, row, tip, tips);
  if (!fork.isInBase) return null;
  if (fork.commit === tip) return tip;
  const trial = await git.withScratchIndex('discard', (scratch) => trialMerge(scratch, tips, tip, fork));
  return trial.isApplied ? tip : fork.commit;
}

interface LossRequest {
  repository: Git;
  /** Null once its folder is gone. */
  checkout: Git | null;
  dependants: Dependant[];
  /** Leaves out what a merge of its branch would save. */
  ifMerged: boolean;
}

/** What exists only in a worktree or on its branch. */
export async function lossesOf(row: WorktreeRow, request: LossRequest): Promise<Losses> {
  const { repository, checkout, dependants, ifMerged } = request;
  const { branch, path, owns } = row;
  const tip = await repository.commitOf(`refs/heads/${branch}`);
  const tips = [tip, await checkout?.commitOf('HEAD')].flatMap((each) => each ?? []);
  const merged = tip && (ifMerged ? tip : await mergedUpTo(repository, row, tip));
  const deleted = owns === 'folder-and-branch' ? [`--exclude=${branch}`] : [];
  const elsewhere = ['--not', ...(merged ? [merged] : []), ...deleted, '--branches', '--tags', '--remotes'];
  const commits = tips.length > 0 ? await repository.log(...tips, ...elsewhere) : [];
  let uncommitted = checkout ? await uncommittedIn(checkout) : [];
  let ignored = checkout ? await ignoredOnlyHere(row, checkout, '') : [];
  // A submodule's repository is kept with the worktree, and goes with it. Its `ignore` setting may hide its edits.
  for (const [prefix, inner] of checkout ? await submodulesOf(checkout) : []) {
    const unpushed = await inner.log('HEAD', '--branches', '--not', '--remotes');
    commits.push(...unpushed.map((line) => `${prefix.slice(0, -1)}: ${line}`));
    uncommitted = uncommitted.concat((await uncommittedIn(inner)).map((name) => prefix + name));
    ignored = ignored.concat(await ignoredOnlyHere(row, inner, prefix));
  }
  const tasks = [];
  for (const { label, untilMerged } of dependants) {
    const isDone = merged && untilMerged && (await repository.commitsIn('--ignore-missing', untilMerged, `^${merged}`));
    if (!isDone || isDone.length > 0) tasks.push(label);
  }
  const files = [...uncommitted, ...ignored];
  // A file that is edited after it was listed is not what the operator agreed to lose.
  const stamps = await Promise.all(files.map((file) => stampOf(join(path, file))));
  const isAny = files.length + commits.length + tasks.length > 0;
  const fingerprint = isAny ? fingerprintOf(path, commits, files, stamps, tasks) : null;
  return { uncommitted, ignored, commits, tasks, fingerprint };
}
