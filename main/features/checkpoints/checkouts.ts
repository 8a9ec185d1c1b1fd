import { existsSync, realpathSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, posix, relative, sep } from 'node:path';
import { realLocation } from '../../core/approvals/reach';
import type { SessionRow } from '../../core/sessions/session-row';
import type { Base } from '../../core/worktrees/base';
import type { Worktrees } from '../../core/worktrees/worktrees';
import { isWithin, mayExist } from '../../foundation/files/files';
import { commonFolder, requireCommit } from '../../foundation/git/checkout';
import type { Git } from '../../foundation/git/git';
import type { Location } from './tables';

/** Git in a checkout's top folder, and what its branch is compared with. */
export interface OpenCheckout {
  git: Git;
  base?: Base;
}

/** The folder that a session's agent works in now. */
async function folderOf({ cwd, workingIn }: SessionRow): Promise<string> {
  return workingIn && (await mayExist(workingIn)) ? workingIn : cwd;
}

/** A path that the operator gave, as git spells it. */
export function pathIn(git: Git, given: string): string {
  // The operator may know the checkout through a link. The file itself may be one too, and is not followed.
  const real =
    isAbsolute(given) && existsSync(dirname(given)) ? join(realpathSync(dirname(given)), basename(given)) : given;
  return posix.normalize((isAbsolute(real) ? relative(git.cwd, real) : real).replaceAll(sep, '/') || '.');
}

/** The paths that git knows these files by, through any links. */
export async function pathsIn(root: string, files: string[]): Promise<string[]> {
  const places = [...files, ...(await Promise.all(files.map(realLocation)))].filter((file) => isWithin(root, file));
  return [...new Set(places.map((file) => relative(root, file).replaceAll(sep, '/')))];
}

/** For git in a checkout's top folder. */
export const locationOf = async (git: Git): Promise<Location> => ({
  root: await realpath(git.cwd),
  repository: await commonFolder(git),
});

/** Finds the checkouts that sessions work in. */
export class Checkouts {
  constructor(
    private readonly worktrees: Worktrees,
    private readonly home: string | undefined,
  ) {}

  /** Refuses a folder that is in no repository with a commit, and a damaged worktree. */
  async at(folder: string): Promise<OpenCheckout> {
    const worktree = this.worktrees.store.holding(folder);
    if (worktree) await this.worktrees.open(worktree);
    const { root } = await requireCommit(this.worktrees.git(folder));
    return { git: this.worktrees.git(root), base: worktree?.path === root ? worktree : undefined };
  }

  async of(session: SessionRow): Promise<OpenCheckout> {
    const folder = await folderOf(session);
    const checkout = await this.at(folder);
    if (checkout.base || folder === session.cwd) return checkout;
    // A worktree that the agent made for itself is compared with the checkout that it left.
    const left = await this.at(session.cwd).catch(() => null);
    if (!left || left.git.cwd === checkout.git.cwd) return checkout;
    const [own, theirs] = await Promise.all([commonFolder(checkout.git), commonFolder(left.git)]);
    const [baseBranch, baseCommit] = await Promise.all([left.git.branch(), left.git.run(['rev-parse', 'HEAD'])]);
    return own === theirs ? { ...checkout, base: { baseBranch, baseCommit } } : checkout;
  }

  /** Where a session's checkpoints are taken. Null outside a repository, and in one that spans the whole home folder. */
  async locate(session: SessionRow): Promise<Location | null> {
    const folder = await folderOf(session);
    const args = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir'];
    const [root, repository] = await this.worktrees
      .git(folder)
      .run(args)
      .then((found) => Promise.all(found.split('\n').map((path) => realpath(path))))
      .catch(() => []);
    if (!root || !repository) return null;
    // Around a damaged worktree, git may find another repository.
    const isAround = !isWithin(this.worktrees.store.holding(folder)?.path ?? root, root);
    return isAround || (this.home && root === (await realLocation(this.home))) ? null : { root, repository };
  }
}
