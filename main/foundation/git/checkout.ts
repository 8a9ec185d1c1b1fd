import { realpath } from 'node:fs/promises';
import { normalize } from 'node:path';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Git } from './git';

export interface Checkout {
  /** The folder that holds HEAD. */
  gitFolder: string;
  /** A short commit id when HEAD is detached. */
  branch: string;
}

/** Null outside a repository, or when git is not installed. */
export async function readCheckout(git: Git): Promise<Checkout | null> {
  if (!(await git.isInRepository())) return null;
  const gitFolder = await git.run(['rev-parse', '--absolute-git-dir']);
  const branch = (await git.branch()) ?? (await git.run(['rev-parse', '--short', 'HEAD']));
  return { gitFolder, branch };
}

/** The top folder of a checkout, or null in a bare repository. Refuses a folder that is in neither. */
async function topOf(git: Git): Promise<string | null> {
  if (!(await git.isInRepository()))
    throw new CockpitError(
      'NOT_A_REPOSITORY',
      `${git.cwd} is not in a git repository. With git installed, run "git init" there and make a commit.`,
    );
  const { code, output } = await git.runExpecting(['rev-parse', '--show-toplevel'], [128]);
  return code === 0 ? realpath(output) : null;
}

async function requireHead(git: Git, top: string): Promise<string> {
  const head = await git.commitOf('HEAD');
  if (!head) throw new CockpitError('NO_COMMIT', `The repository at ${top} has no commit yet. Make one first.`);
  return head;
}

/** The top folder of the checkout, and its commit. Refuses a folder that lacks either. */
export async function requireCommit(git: Git): Promise<{ root: string; head: string }> {
  const root = await topOf(git);
  if (!root)
    throw new CockpitError('NOT_A_REPOSITORY', `${git.cwd} is a bare repository. Work in one of its worktrees.`);
  return { root, head: await requireHead(git, root) };
}

/** The folder that a new worktree stands for: the top of the checkout, or a bare repository itself. */
export async function requireSource(git: Git): Promise<string> {
  const root = (await topOf(git)) ?? git.cwd;
  await requireHead(git, root);
  return root;
}

/** The folder that all worktrees of a repository share. */
export async function commonFolder(git: Git): Promise<string> {
  return realpath(await git.run(['rev-parse', '--path-format=absolute', '--git-common-dir']));
}

interface Listed {
  path: string;
  branch: string | null;
  /** By "git worktree lock". */
  isLocked: boolean;
}

/** Every worktree that git knows. The main one, or the bare repository, comes first. */
export async function listWorktrees(git: Git): Promise<Listed[]> {
  const all: Listed[] = [];
  for (const field of await git.list('worktree', 'list', '--porcelain', '-z')) {
    const last = all.at(-1);
    // git writes `C:/a` on Windows.
    if (field.startsWith('worktree '))
      all.push({ path: normalize(field.slice('worktree '.length)), branch: null, isLocked: false });
    else if (last && field.startsWith('branch refs/heads/')) last.branch = field.slice('branch refs/heads/'.length);
    else if (last && /^locked\b/.test(field)) last.isLocked = true;
  }
  return all;
}

export const linkedWorktrees = async (git: Git): Promise<Listed[]> => (await listWorktrees(git)).slice(1);

/** Where a branch is checked out, if anywhere. */
export async function checkoutOf(git: Git, branch: string): Promise<string | null> {
  const [main, ...linked] = await listWorktrees(git);
  if (main?.branch !== branch) return linked.find((each) => each.branch === branch)?.path ?? null;
  // For a submodule, git lists the repository's own folder in place of its checkout.
  return normalize((await git.in(main.path).runExpecting(['rev-parse', '--show-toplevel'], [128])).output || main.path);
}
