import { type Environment, run } from '../system/run';

export interface Checkout {
  /** The folder that holds HEAD. */
  gitFolder: string;
  /** A short commit id when HEAD is detached. */
  branch: string;
}

/** Null outside a repository, or when git is not installed. */
export async function readCheckout(cwd: string, env: Environment): Promise<Checkout | null> {
  const git = async (...args: string[]): Promise<string> => {
    const output = await run('git', args, { cwd, env }).catch(() => '');
    return output.replace(/\n$/, '');
  };
  const gitFolder = await git('rev-parse', '--absolute-git-dir');
  if (!gitFolder) return null;
  return { gitFolder, branch: (await git('branch', '--show-current')) || (await git('rev-parse', '--short', 'HEAD')) };
}
