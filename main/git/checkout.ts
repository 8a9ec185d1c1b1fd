import { realpath } from 'node:fs/promises';
import { CockpitError } from '../../shared/errors';
import type { Git } from './git';

export interface Checkout {
  /** The folder that holds HEAD. */
  gitFolder: string;
  /** A short commit id when HEAD is detached. */
  branch: string;
}

/** Null outside a repository, or when git is not installed. */
export async function readCheckout(git: Git): Promise<Checkout | null> {
  const gitFolder = await git.ask('rev-parse', '--absolute-git-dir');
  if (!gitFolder) return null;
  const branch = (await git.ask('branch', '--show-current')) || (await git.ask('rev-parse', '--short', 'HEAD'));
  return { gitFolder, branch: branch ?? '' };
}

/** The top folder of the checkout, and its commit. Refuses a folder that lacks either. */
export async function requireCommit(git: Git): Promise<{ root: string; head: string }> {
  const top = await git.run(['rev-parse', '--show-toplevel']).catch((error: Error) => {
    const advice = 'Run "git init" there and make a commit.';
    throw new CockpitError('NOT_A_REPOSITORY', `${git.cwd} is in no git repository that can be used. ${advice}`, {
      git: error.message,
    });
  });
  const head = await git.commitOf('HEAD');
  if (!head) throw new CockpitError('NO_COMMIT', `The repository at ${top} has no commit yet. Make one first.`);
  return { root: await realpath(top), head };
}

/** The folder that all worktrees of a repository share. Null when git cannot tell. */
export async function commonFolder(git: Git): Promise<string | null> {
  const folder = await git.ask('rev-parse', '--path-format=absolute', '--git-common-dir');
  return folder && realpath(folder);
}

/** Where a branch is checked out, if anywhere. */
export async function checkoutOf(git: Git, branch: string): Promise<string | null> {
  const fields = await git.list('worktree', 'list', '--porcelain', '-z');
  const before = fields.slice(0, fields.indexOf(`branch refs/heads/${branch}`) + 1);
  return before.findLast((field) => field.startsWith('worktree '))?.slice('worktree '.length) ?? null;
}
