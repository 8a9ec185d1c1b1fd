import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MARKED, repository, writeFiles } from '../../support/repository';
import { refusal } from '../../support/steps';
import { CHANGED, CLASHING, withRemote } from '../support/remote';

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

test('its status follows its turns, its base and its merge', async () => {
  const { repo, call, open, puppetIn } = await withRemote();
  const { session, cwd, worktree, show } = await open();
  const stored = async () => (await call('snapshot', {})).worktrees[0]!.status;
  await call('send', { session, text: 'Shout' });
  repo.commit(CHANGED, cwd);
  writeFiles(cwd, { 'new/notes.txt': 'a\nb' });
  await (await puppetIn(session)).hear();
  await expect.poll(stored).toMatchObject({ added: 3, removed: 1, uncommitted: 1, ahead: 1, behind: 0, merged: false });

  repo.commit({}, cwd);
  repo.commit(CLASHING);
  const objects = repo.git('count-objects');
  expect((await show()).status).toMatchObject({ ahead: 2, behind: 1, conflicts: ['app.txt'], operation: null });
  expect(repo.git('count-objects')).toBe(objects);
  repo.git('reset', '--hard', repo.first);
  const idle = await open();
  await call('worktree.merge', { worktree });
  expect(await stored()).toMatchObject({ merged: true, ahead: 0, conflicts: [] });
  await call('worktree.update', { worktree: idle.worktree });
  expect((await idle.show()).status).toMatchObject({ merged: false, ahead: 0, behind: 0 });
});

test('a branch that was switched to, and a worktree that was adopted, stay the user’s', async () => {
  const { sandbox, repo, call, open, workspace, show: showSession } = await withRemote();
  const { worktree, branch, git } = await open();
  repo.git('branch', 'mine');
  git('switch', 'mine');
  await expect(call('worktree.merge', { worktree })).rejects.toMatchObject(refusal('BRANCH_CHANGED'));
  git('branch', '--delete', branch);
  await call('worktree.remove', { worktree, stop: true });
  expect(repo.git('branch', '--list', 'mine')).toContain('mine');

  const dir = join(sandbox.home, 'my own tree');
  repo.git('worktree', 'add', dir, 'mine');
  repo.commit(CHANGED, dir);
  expect(await call('worktree.discover', { workspace: workspace.id })).toEqual([{ path: dir, branch: 'mine' }]);
  await expect(call('worktree.adopt', { dir: repo.path })).rejects.toMatchObject(
    refusal('CANNOT_ADOPT', 'main checkout'),
  );
  const session = (await call('session.new', { agent: 'puppet', cwd: dir })).id;
  await expect(call('worktree.adopt', { dir })).rejects.toMatchObject(refusal('CANNOT_ADOPT', 'workspace remove'));
  await call('workspace.remove', { workspace: dir });
  for (const isLast of [false, true]) {
    const { id, status } = await call('worktree.adopt', { dir });
    expect(status).toMatchObject({ ahead: 1 });
    expect(await showSession(session)).toMatchObject({ workspaceId: workspace.id, worktree: { id, problem: null } });
    if (isLast) await call('worktree.merge', { worktree: id, cleanUp: true });
    else await call('worktree.remove', { worktree: id, stop: true });
    expect([await call('worktree.list', {}), repo.gitIn(dir, 'branch', '--show-current')]).toEqual([[], 'mine']);
  }
});

type Team = Awaited<ReturnType<typeof withRemote>>;

/** Each gives the folder to start from. */
const LAYOUTS: Record<string, (team: Team) => string> = {
  'a bare repository': ({ remote }) => remote,
  'a bare repository’s worktree, with spaces': ({ repo, remote, sandbox }) => {
    repo.gitIn(remote, 'worktree', 'add', join(sandbox.home, 'the main tree'), 'main');
    return join(sandbox.home, 'the main tree');
  },
  'a subfolder of a sparse checkout': ({ repo }) => {
    repo.commit({ 'web app/index.txt': 'web\n', 'api/index.txt': 'api\n' });
    repo.git('sparse-checkout', 'set', 'web app');
    return join(repo.path, 'web app');
  },
  'a submodule': ({ repo, remote }) => {
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', remote, 'library');
    return join(repo.path, 'library');
  },
  'a detached HEAD': ({ repo }) => (repo.git('switch', '--detach'), repo.path),
};

test.each(Object.keys(LAYOUTS))('work is updated, squashed and cleaned up in %s', async (layout) => {
  const team = await withRemote();
  const { repo, call, open } = team;
  const folder = LAYOUTS[layout]!(team);
  const [first, second] = [await open({ cwd: folder }), await open({ cwd: folder })];
  for (const [index, { cwd, worktree, session }] of [first, second].entries()) {
    repo.commit({ [`file ${index}.txt`]: 'x\n' }, cwd);
    if (layout === 'a detached HEAD') {
      await expect(call('worktree.merge', { worktree })).rejects.toMatchObject(refusal('NO_BASE_BRANCH', 'set-base'));
      await call('worktree.set-base', { worktree, base: 'main' });
    }
    expect(await call('worktree.update', { worktree })).toMatchObject({ commits: index, status: { added: 1 } });
    const { fingerprint } = await call('changes.show', { session });
    const { cleanUp } = await call('worktree.merge', { worktree, fingerprint, squash: true, cleanUp: true });
    expect(cleanUp).toMatchObject({ removed: true });
  }
  expect(repo.gitIn(folder, 'log', '-2', '--format=%s', 'main')).toBe('Change file 1.txt\nChange file 0.txt');
  if (folder !== team.remote) expect(repo.gitIn(folder, 'status', '--porcelain')).toBe('');
});

test('a slow hook holds up no other repository, and each worktree has a port of its own', async () => {
  const { sandbox, repo, call, open } = await withRemote();
  const [started, release] = [join(sandbox.home, 'started'), join(sandbox.home, 'release')];
  const hook = `#!/bin/sh\ntouch ${started}\nuntil [ -e ${release} ] || [ ! -e ${started} ]; do sleep 0.05; done\n`;
  writeFileSync(join(repo.path, '.git/hooks/pre-commit'), hook, { mode: 0o755 });
  const slow = await open();
  writeFiles(slow.cwd, CHANGED);
  const committing = call('changes.commit', { session: slow.session, message: 'Slowly' });
  await expect.poll(() => existsSync(started)).toBe(true);
  const other = await open({ cwd: repository(sandbox, 'other').path });
  writeFileSync(release, '');
  await committing;
  expect(Math.abs((await other.show()).port! - (await slow.show()).port!)).toBeGreaterThanOrEqual(10);
});

test('a task keeps its worktree, and gets past a base that has moved', async () => {
  const { sandbox, repo, call, open, puppetIn, create, steer, accept, task } = await withRemote();
  const { session, cwd, worktree, git, show } = await open();
  const worker = await puppetIn(session);
  const { id } = await create({ title: 'Shout' });
  await steer('assign', id, { session });
  await worker.hear();
  await expect(call('worktree.remove', { worktree, stop: true })).rejects.toMatchObject(
    refusal('WOULD_LOSE_WORK', 'T1 Shout (open)'),
  );
  writeFiles(cwd, CHANGED);
  await worker.complete(id);
  await accept(id);
  expect((await show()).losses!.tasks).toEqual(['T1 Shout (accepted)']);
  repo.commit(CLASHING);

  const { error } = await sandbox.cli('task', 'merge', id);
  const [, revision, note] = /\n {2}wheelhouse task revise T1 --revision (\d+) --note '(.*)'$/.exec(error.message)!;
  await sandbox.cli('task', 'revise', 'T1', '--revision', revision!, '--note', note!);
  expect(await worker.hear()).toContain('Merge main into your branch');
  expect(() => git('merge', 'main')).toThrow();
  writeFiles(cwd, { 'app.txt': 'one\nZWEI\nthree\n', 'example.txt': MARKED });
  git('add', 'app.txt');
  await worker.complete(id);
  await accept(id);
  await expect(call('task.merge', { task: id })).rejects.toMatchObject(refusal('CONFLICT_MARKERS', 'example.txt'));
  await call('task.merge', { task: id, allowMarkers: true });
  expect([(await task(id)).merged?.branch, repo.git('show', 'main:app.txt')]).toEqual(['main', 'one\nZWEI\nthree']);
  expect((await show()).losses!.fingerprint).toBeNull();
});

test('a task in the user’s own checkout has its diff, and no commit of someone else’s', async () => {
  const { repo, call, puppet, create, steer, accept, task } = await withRemote();
  const worker = await puppet();
  writeFiles(repo.path, { 'earlier.txt': 'the user’s\n' });
  const { id } = await create();
  await steer('assign', id, { session: worker.id });
  writeFiles(repo.path, { ...CHANGED, 'new.txt': 'new\n' });
  await worker.complete(id);
  await accept(id);
  writeFiles(repo.path, { 'later.txt': 'the user’s\n' });
  repo.git('gc', '--prune=now');
  expect((await task(id)).result).toMatchObject({ commit: null, uncommitted: true });
  expect((await call('task.changes', { task: id })).files).toMatchObject([{ path: 'app.txt' }, { path: 'new.txt' }]);
  expect([repo.git('diff', '--cached'), repo.git('rev-parse', 'HEAD')]).toEqual(['', repo.first]);
});
