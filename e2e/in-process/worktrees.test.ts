import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refusal } from '../support/steps';
import { testTeam } from './support/team';

/** A workspace whose `origin` a colleague pushes to. */
async function withRemote() {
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

test('a worktree starts from any branch, tag or commit', async () => {
  const { repo, open, push } = await withRemote();
  repo.git('tag', 'v1');
  repo.git('branch', 'old');
  repo.commit({ 'new.txt': 'new\n' });
  const release = push('release/2', { 'release.txt': '2\n' });
  for (const [base, baseBranch, baseCommit] of [
    ['old', 'old', repo.first],
    ['v1', null, repo.first],
    ['main~1', null, repo.first],
    ['origin/main', 'main', repo.first],
    ['origin/release/2', 'release/2', release],
  ]) {
    const { show, git } = await open({ base, worktree: undefined });
    expect([await show(), git('rev-parse', 'HEAD')]).toMatchObject([{ baseBranch, baseCommit }, baseCommit]);
  }
  for (const base of ['nothing', '--all', 'origin/nothing', 'a b'])
    await expect(open({ base })).rejects.toMatchObject(refusal('BRANCH_NOT_FOUND'));
});

test('an existing branch is worked on, and outlasts its worktree', async () => {
  const { repo, call, open, push } = await withRemote();
  repo.git('switch', '--create', 'mine');
  const tip = repo.commit({ 'mine.txt': 'mine\n' });
  await expect(open({ checkout: 'mine' })).rejects.toMatchObject(refusal('BRANCH_IN_USE', repo.path));
  repo.git('switch', 'main');
  await call('workspace.configure', { workspace: repo.path, setup: 'exit 1' });
  await expect(open({ checkout: 'mine' })).rejects.toMatchObject(refusal('SETUP_FAILED'));
  await call('workspace.configure', { workspace: repo.path, setup: '' });

  const { session, worktree, cwd, show } = await open({ checkout: 'mine' });
  expect(await show()).toMatchObject({ branch: 'mine', baseBranch: 'main', owns: 'folder' });
  expect((await call('changes.show', { session })).files).toMatchObject([{ path: 'mine.txt' }]);
  await call('session.stop', { session });
  await call('worktree.remove', { worktree });
  expect([existsSync(cwd), repo.git('rev-parse', 'mine')]).toEqual([false, tip]);

  const pushed = push('theirs', { 'theirs.txt': 'theirs\n' });
  const { git, branch } = await open({ checkout: 'theirs' });
  expect([branch, git('rev-parse', '@{upstream}'), git('rev-parse', 'HEAD')]).toEqual(['theirs', pushed, pushed]);
});

test('after a rebase onto origin/main, while main is behind, only its own work is listed', async () => {
  const { repo, call, open, push } = await withRemote();
  const { session, cwd, git } = await open();
  repo.commit({ 'own.txt': 'own\n' }, cwd);
  push('main', { 'colleague.txt': 'theirs\n' });
  git('pull', '--rebase', 'origin', 'main');
  expect((await call('changes.show', { session })).files).toMatchObject([{ path: 'own.txt' }]);
});
