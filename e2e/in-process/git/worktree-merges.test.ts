import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/repository';
import { failsWith, refusal } from '../../support/steps';
import { CHANGED, CLASHING, withRemote } from '../support/remote';

test('a squash holds only its own work, can be repeated, and is cleaned up in one action', async () => {
  const { sandbox, repo, call, open, push, show: showSession } = await withRemote();
  writeFiles(repo.path, { '.env': 'KEY=1\n' });
  await call('workspace.configure', { workspace: repo.path, setup: 'cp "$WHEELHOUSE_SOURCE/.env" .' });
  const { session, cwd, worktree, show, git } = await open();
  repo.commit(CHANGED, cwd);
  repo.commit({ 'more.txt': 'more\n' }, cwd);
  const theirs = push('main', { 'colleague.txt': 'theirs\n' });
  await call('worktree.update', { worktree });
  await call('worktree.merge', { worktree, squash: true });
  expect(repo.git('log', '-1', '--format=%P %B')).toBe(`${theirs} Change app.txt\n\n- Change more.txt`);
  expect(await show()).toMatchObject({ status: { merged: true }, losses: { fingerprint: null } });
  const squash = repo.git('rev-parse', 'main');
  repo.git('reset', '--hard', theirs);
  expect(await show()).toMatchObject({ status: { merged: false }, losses: { fingerprint: expect.any(String) } });
  repo.git('reset', '--hard', squash);

  git('branch', '--move', 'renamed');
  repo.commit({ 'app.txt': 'one\nTWO!\nthree\n' }, cwd);
  expect((await call('changes.show', { session })).files).toMatchObject([{ path: 'app.txt', added: 1 }]);
  await expect(call('worktree.merge', { worktree, ffOnly: true })).rejects.toMatchObject(refusal('NOT_FAST_FORWARD'));
  writeFiles(cwd, { '.env': 'KEY=2\n' });
  const land = () => sandbox.cli('worktree', 'merge', 'renamed', '--squash', '--message', '# Louder', '--clean-up');
  expect(await land()).toMatchObject(failsWith('WOULD_LOSE_WORK', 'Ignored files: .env'));
  expect([repo.git('rev-parse', 'main'), (await showSession(session)).process]).toEqual([squash, 'live']);
  writeFiles(cwd, { '.env': 'KEY=1\n' });
  expect(await land()).toMatchObject({ cleanUp: { removed: true, sessions: [expect.any(String)] } });
  expect(repo.git('log', '-1', '--format=%P %s')).toBe(`${squash} # Louder`);
  expect([existsSync(cwd), repo.git('branch'), repo.git('status', '--porcelain')]).toEqual([false, '* main', '']);
  expect(await showSession(session)).toMatchObject({ process: 'exited', archivedAt: expect.any(Number) });
});

test('a worktree that was started from another goes on from that one’s base, without its squashed work', async () => {
  const { repo, call, open } = await withRemote();
  const parent = await open();
  repo.commit(CHANGED, parent.cwd);
  const child = await open({ base: parent.branch });
  repo.commit(CLASHING, child.cwd);
  // With the usual message, a squash made within the same second is the very commit that it squashes.
  await call('worktree.merge', { worktree: parent.worktree, squash: true, message: 'Squashed', cleanUp: true });
  expect(await child.show()).toMatchObject({ baseBranch: 'main', status: { ahead: 1, behind: 1, conflicts: [] } });
  await call('worktree.update', { worktree: child.worktree, rebase: true });
  expect(child.git('rev-parse', 'HEAD^')).toBe(repo.git('rev-parse', 'main'));
});

test('work that was merged on GitHub is not dropped by a base that has yet to hear of it', async () => {
  const { repo, call, open, db } = await withRemote();
  const { cwd, worktree, git } = await open();
  db().prepare('UPDATE worktrees SET mergedHead = ?').run(repo.commit(CHANGED, cwd));
  repo.commit({ 'later.txt': 'later\n' }, cwd);
  repo.commit({ 'local.txt': 'not pushed\n' });
  await call('worktree.merge', { worktree, squash: true });
  expect(repo.git('show', 'main:app.txt')).toBe(git('show', 'HEAD:app.txt'));
});

test('all that are merged go at once, by whatever means they were merged', async () => {
  const { sandbox, repo, call, open } = await withRemote();
  const [squashed, merged, keeping, unmerged, unused] = [
    await open(),
    await open(),
    await open(),
    await open(),
    await open(),
  ];
  repo.commit(CHANGED, squashed.cwd);
  repo.commit({ 'second.txt': '2\n' }, squashed.cwd);
  for (const each of [merged, keeping, unmerged]) repo.commit({ [`${each.worktree}.txt`]: 'x\n' }, each.cwd);
  writeFiles(keeping.cwd, { '.env': 'only here\n' });
  repo.git('merge', '--squash', squashed.branch);
  repo.git('commit', '--message', 'Squashed by hand');
  repo.commit(CLASHING);
  repo.git('merge', '--no-edit', merged.branch, keeping.branch);

  const planned = await sandbox.cli('worktree', 'clean-up', '--dry-run');
  expect(planned).toMatchObject([squashed, merged, keeping].map(({ branch }) => ({ branch, removed: false })));
  expect(await sandbox.cli('worktree', 'clean-up', '--workspace', repo.path)).toMatchObject([
    { removed: true },
    { removed: true },
    { removed: false, problem: expect.stringContaining('.env') },
  ]);
  await sandbox.cli('worktree', 'clean-up', '--discard', planned[2].losses.fingerprint);
  expect(await call('worktree.list', {})).toMatchObject([{ id: unmerged.worktree }, { id: unused.worktree }]);
});

test('a change of indentation after a squash by hand is not merged', async () => {
  const { repo, open } = await withRemote();
  const { cwd, branch, show } = await open();
  repo.commit(CHANGED, cwd);
  repo.git('merge', '--squash', branch);
  repo.git('commit', '--message', 'Squashed by hand');
  repo.commit({ 'app.txt': 'one\n  TWO\nthree\n' }, cwd);
  expect(await show()).toMatchObject({ status: { merged: false }, losses: { commits: { length: 2 } } });
});

test('edits that git was told to overlook are listed as lost', async () => {
  const { repo, remote, open } = await withRemote();
  writeFiles(repo.path, { 'same.txt': 'same\n' });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', remote, 'library');
  repo.git('config', '--file=.gitmodules', 'submodule.library.ignore', 'dirty');
  repo.commit({});
  const { cwd, show, git } = await open();
  git('-c', 'protocol.file.allow=always', 'submodule', 'update', '--init');
  git('update-index', '--skip-worktree', 'app.txt', 'same.txt');
  git('update-index', '--assume-unchanged', '.gitignore');
  expect((await show()).losses).toMatchObject({ fingerprint: null });
  writeFiles(cwd, {
    'app.txt': 'mine\n',
    '.gitignore': 'mine\n',
    'library/app.txt': 'mine\n',
    'library/.env': 'key\n',
  });
  const { uncommitted, ignored } = (await show()).losses!;
  expect([uncommitted.sort(), ignored]).toEqual([['.gitignore', 'app.txt', 'library/app.txt'], ['library/.env']]);
});

test('a branch that outlasts its worktree stays the base of those that were started from it', async () => {
  const { repo, call, open } = await withRemote();
  const parent = await open();
  const child = await open({ base: parent.branch });
  parent.git('switch', '--detach');
  repo.git('switch', parent.branch);
  await call('worktree.remove', { worktree: parent.worktree, stop: true });
  expect(await child.show()).toMatchObject({ baseBranch: parent.branch });
});

test('the base’s commits that a push would publish are listed, and a locked worktree is not merged for a clean-up', async () => {
  const { repo, call, open, show } = await withRemote();
  repo.commit({ 'private.txt': 'not pushed\n' });
  const { session, cwd, worktree } = await open();
  repo.commit({ 'own.txt': 'own\n' }, cwd);
  const unpushed = async () => (await call('changes.show', { session })).unpushedBase;
  expect(await unpushed()).toEqual([expect.stringContaining('private.txt')]);
  repo.git('push');
  expect(await unpushed()).toEqual([]);

  repo.git('worktree', 'lock', cwd);
  const before = repo.state();
  await expect(call('worktree.merge', { worktree, cleanUp: true })).rejects.toMatchObject(
    refusal('WORKTREE_IN_USE', 'git worktree unlock'),
  );
  expect([repo.state(), (await show(session)).process]).toEqual([before, 'live']);
});
