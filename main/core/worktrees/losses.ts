import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Losses, Worktree } from '../../../shared/features/worktrees/model';
import { fingerprintOf } from '../../foundation/crypto/secrets';
import { nullIfMissing } from '../../foundation/files/files';
import type { Git } from '../../foundation/git/git';

/** A submodule's repository is kept with the worktree, and goes with it. */
async function unpushedWithin(checkout: Git, prefix = ''): Promise<string[]> {
  const commits = [];
  for (const entry of await checkout.list('ls-files', '--stage', '-z')) {
    const path = entry.startsWith('160000') && entry.slice(entry.indexOf('\t') + 1);
    if (!path || !(await lstat(join(checkout.cwd, path, '.git')).catch(nullIfMissing))) continue;
    const inner = checkout.in(join(checkout.cwd, path));
    commits.push(
      ...(await inner.log('HEAD', '--branches', '--not', '--remotes')).map((line) => `${prefix}${path}: ${line}`),
    );
    commits.push(...(await unpushedWithin(inner, `${prefix}${path}/`)));
  }
  return commits;
}

/** Changes whenever a file does, or anything within a folder. */
async function stampOf(path: string): Promise<string> {
  const entry = await lstat(path).catch(nullIfMissing);
  if (!entry?.isDirectory()) return `${entry?.size} ${entry?.mtimeMs}`;
  const names = ((await readdir(path).catch(nullIfMissing)) ?? []).sort();
  return fingerprintOf(names, await Promise.all(names.map((name) => stampOf(join(path, name)))));
}

/** What exists only in a worktree or on its branch. `checkout` is null once its folder is gone. */
export async function lossesOf(
  { branch, path, owns }: Worktree,
  repository: Git,
  checkout: Git | null,
): Promise<Losses> {
  const tips = [await repository.commitOf(`refs/heads/${branch}`), await checkout?.commitOf('HEAD')].flatMap(
    (tip) => tip ?? [],
  );
  const deleted = owns === 'folder-and-branch' ? [`--exclude=${branch}`] : [];
  const elsewhere = ['--not', ...deleted, '--branches', '--tags', '--remotes'];
  const commits = tips.length > 0 ? await repository.log(...tips, ...elsewhere) : [];
  if (checkout) commits.push(...(await unpushedWithin(checkout)));
  const uncommitted = (await checkout?.uncommitted()) ?? [];
  const ignored =
    (await checkout?.list('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory')) ?? [];
  const files = [...uncommitted, ...ignored];
  // A file that is edited after it was listed is not what the operator agreed to lose.
  const stamps = await Promise.all(files.map((file) => stampOf(join(path, file))));
  const fingerprint = files.length + commits.length > 0 ? fingerprintOf(path, commits, files, stamps) : null;
  return { uncommitted, ignored, commits, fingerprint };
}
