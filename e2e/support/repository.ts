import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Sandbox } from './sandbox';

export function writeFiles(folder: string, files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A repository with one commit on `main`. */
export function repository(sandbox: Pick<Sandbox, 'home' | 'env' | 'folder'>, name = 'repo', { trusted = true } = {}) {
  writeFiles(sandbox.home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n' });
  const path = sandbox.folder(name, { branch: 'main', trusted });
  const gitIn = (cwd: string, ...args: string[]) =>
    execFileSync('git', args, { cwd, env: sandbox.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  function commit(files: Record<string, string>, cwd = path) {
    writeFiles(cwd, files);
    gitIn(cwd, 'add', '--all');
    gitIn(cwd, 'commit', '--message', `Change ${Object.keys(files).join(', ')}`);
    return gitIn(cwd, 'rev-parse', 'HEAD');
  }
  const git = (...args: string[]) => gitIn(path, ...args);
  return {
    path,
    git,
    gitIn,
    commit,
    first: commit({ 'app.txt': 'one\ntwo\nthree\n', '.gitignore': '.env\n' }),
    /** All that a refusal must leave as it was. */
    state: () => [
      git('for-each-ref', 'refs/heads', 'refs/remotes', 'refs/tags', 'refs/stash'),
      git('status', '--porcelain'),
      git('diff', 'HEAD'),
      git('worktree', 'list'),
    ],
  };
}

/** A file with conflict markers. */
export const MARKED = '<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> main\n';
