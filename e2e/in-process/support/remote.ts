import { join } from 'node:path';
import { testTeam } from './team';

/** A workspace whose `origin` a colleague pushes to. */
export async function withRemote() {
  const team = await testTeam();
  const { sandbox, repo, call } = team;
  const [remote, theirs] = [join(sandbox.home, 'remote.git'), join(sandbox.home, 'a colleague')];
  repo.git('clone', '--bare', '.', remote);
  repo.git('remote', 'add', 'origin', remote);
  repo.git('fetch', 'origin');
  repo.git('branch', '--set-upstream-to=origin/main');
  repo.git('clone', remote, theirs);
  return {
    ...team,
    remote,
    push(branch: string, files: Record<string, string>) {
      repo.gitIn(theirs, 'switch', '--force-create', branch, 'origin/main');
      const commit = repo.commit(files, theirs);
      repo.gitIn(theirs, 'push', 'origin', branch);
      return commit;
    },
    async open(options = {}) {
      const { id, cwd, worktree } = await call('session.new', {
        ...{ agent: 'puppet', cwd: repo.path, worktree: true },
        ...options,
      });
      const show = () => call('worktree.show', { worktree: worktree!.id });
      const git = (...args: string[]) => repo.gitIn(cwd, ...args);
      return { session: id, cwd, worktree: worktree!.id, branch: worktree!.branch, show, git };
    },
  };
}

export const CHANGED = { 'app.txt': 'one\nTWO\nthree\n' };
export const CLASHING = { 'app.txt': 'one\nzwei\nthree\n' };
