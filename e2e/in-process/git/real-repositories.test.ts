import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Git } from '../../../main/foundation/git/git';
import { takeSnapshot } from '../../../main/foundation/git/snapshot';
import { writeFiles } from '../../support/repository';
import { refusal } from '../../support/steps';
import { afterATick, filesIn, numbered, testCheckout } from '../support/checkout';

const crlf = (text: string) => text.replaceAll('\n', '\r\n');

test('a file that was added with intent and then removed is not committed', async () => {
  const { repo, call, worker } = await testCheckout();
  const one = await worker();
  one.write({ 'gone.txt': 'gone\n', 'app.txt': 'changed\n' });
  repo.git('add', '--intent-to-add', 'gone.txt');
  rmSync(join(one.cwd, 'gone.txt'));
  await call('changes.commit', { session: one.id, message: 'Part', paths: ['app.txt'] });
  expect(repo.git('show', '--name-status', '--format=')).toBe('M\tapp.txt');
});

test('a staged file that took the place of a folder is committed', async () => {
  const { repo, call, worker } = await testCheckout();
  repo.commit({ 'lib/a.txt': 'a\n' });
  const one = await worker();
  rmSync(join(one.cwd, 'lib'), { recursive: true });
  one.write({ lib: 'now a file\n', 'app.txt': 'changed\n' });
  repo.git('add', '--all');
  await call('changes.commit', { session: one.id, message: 'Part', paths: ['lib', 'app.txt'] });
  expect([repo.git('show', 'HEAD:lib'), repo.git('status', '--porcelain')]).toEqual(['now a file', '']);
});

test('a commit of one hunk leaves what else was staged of that file', async () => {
  const { repo, call, worker } = await testCheckout();
  const one = await worker();
  one.write({ 'long.txt': numbered(30, { 28: 'only staged' }) });
  repo.git('add', 'long.txt');
  one.write({ 'long.txt': numbered(30, { 2: 'chosen', 28: 'edited again' }) });
  await call('changes.commit', { session: one.id, message: 'Part', hunks: ['long.txt:1'] });
  expect(['HEAD:long.txt', ':long.txt'].map((name) => `${repo.git('show', name)}\n`)).toEqual([
    numbered(30, { 2: 'chosen' }),
    numbered(30, { 2: 'chosen', 28: 'only staged' }),
  ]);
});

test('a folder that was moved, with a link in its place, is moved back', async () => {
  const { repo, call, worker } = await testCheckout();
  repo.commit({ 'old/deep/a.txt': 'a\n' });
  const one = await worker();
  const before = filesIn(one.cwd);
  const { turn } = await one.turn(() => {
    renameSync(join(one.cwd, 'old'), join(one.cwd, 'new'));
    symlinkSync('new', join(one.cwd, 'old'));
  });
  await call('turn.undo', { turn });
  expect(filesIn(one.cwd)).toEqual(before);
});

test('a file that became a folder still has its blame and its comments', async () => {
  const { sandbox, call, worker } = await testCheckout();
  const one = await worker();
  const { turn } = await one.turn(() => {
    rmSync(join(one.cwd, 'app.txt'));
    one.write({ 'app.txt/inner.txt': 'inner\n' });
  });
  expect(await call('changes.blame', { session: one.id, path: 'app.txt' })).toMatchObject([
    { start: 1, end: 3, removed: true, turnId: turn },
  ]);
  await sandbox.cli('changes', 'comment', one.id, 'long.txt:2: Split this');
  rmSync(join(one.cwd, 'long.txt'));
  one.write({ 'long.txt/part.txt': 'part\n' });
  expect(await call('changes.comments', { session: one.id })).toMatchObject([{ isChanged: true }]);
});

test('discarding the removal of a file that is now ignored keeps what is in it', async () => {
  const { repo, call, worker } = await testCheckout();
  repo.commit({ 'local.json': 'default\n' });
  const one = await worker();
  repo.git('rm', '--cached', 'local.json');
  one.write({ '.gitignore': 'local.json\n', 'local.json': 'never shown\n' });
  await call('changes.discard', { session: one.id, paths: ['.'] });
  expect([one.read('local.json'), repo.git('status', '--porcelain')]).toEqual(['never shown\n', ' M local.json']);
});

test('a file that a turn began to ignore is not taken for deleted', async () => {
  const { call, worker } = await testCheckout();
  const one = await worker();
  one.write({ 'server.log': 'started\n' });
  await afterATick();
  const { turn } = await one.turn(() => one.write({ '.gitignore': '*.log\n' }));
  one.write({ 'server.log': 'started\nlistening\n' });
  expect(await call('turn.changes', { turn })).toMatchObject({
    files: [{ path: '.gitignore' }],
    leftAlone: [{ path: 'server.log', why: 'ignored' }],
  });
  await call('turn.undo', { turn });
  expect(['.gitignore', 'server.log'].map(one.read)).toEqual(['.env\n', 'started\nlistening\n']);
});

test('moving a file does not make a turn the author of its lines', async () => {
  const { call, worker } = await testCheckout();
  const one = await worker();
  const { turn } = await one.turn(() => one.write({ 'long.txt': numbered(30, { 20: 'first turn' }) }));
  one.write({ 'long.txt': numbered(30, { 5: 'by hand', 20: 'first turn' }) });
  await afterATick();
  await one.turn(() => renameSync(join(one.cwd, 'long.txt'), join(one.cwd, 'moved.txt')));
  expect(await call('changes.blame', { session: one.id, path: 'moved.txt' })).toMatchObject([
    { start: 5, removed: true, turnId: null },
    { start: 5, removed: false, turnId: null },
    { start: 20, removed: true, turnId: turn },
    { start: 20, removed: false, turnId: turn },
  ]);
});

test('an undo leaves the folder that a session works in, though it is empty', async () => {
  const { repo, call, worker } = await testCheckout();
  mkdirSync(join(repo.path, 'apps/new'), { recursive: true });
  const one = await worker({ cwd: join(repo.path, 'apps/new') });
  const { turn } = await one.turn(() => one.write({ 'src/index.js': 'new\n' }));
  await call('turn.undo', { turn });
  expect([existsSync(one.cwd), existsSync(join(one.cwd, 'src'))]).toEqual([true, false]);
});

test.each(['input', 'true'])('line endings that autocrlf=%s hides are no conflict', async (autocrlf) => {
  const { repo, call, worker } = await testCheckout();
  repo.git('config', 'core.autocrlf', autocrlf);
  const one = await worker();
  one.write({ 'long.txt': crlf(numbered(30)) });
  repo.git('add', 'long.txt');
  await afterATick();
  const before = filesIn(one.cwd);
  // As sed leaves it: the new lines end otherwise than the rest.
  const edited = crlf(numbered(30)).replace('line 2\r', 'second').replace('line 28\r', 'last');
  const { turn } = await one.turn(() => one.write({ 'long.txt': edited, 'new.bat': 'one\r\ntwo\n' }));
  const { reversal } = await call('changes.discard', { session: one.id, hunks: ['long.txt:1'] });
  expect(one.read('long.txt')).toBe(crlf(numbered(30)).replace('line 28\r', 'last'));
  await call('changes.restore', { session: one.id, reversal: reversal!.id });
  await call('turn.undo', { turn });
  expect(filesIn(one.cwd)).toEqual(before);
});

test('a turn that removed a very large committed file is undone but for that file', async () => {
  const { repo, call, worker } = await testCheckout();
  repo.commit({ 'dump.sql': 'x'.repeat(11 * 1024 * 1024) });
  const one = await worker();
  const { turn } = await one.turn(() => {
    rmSync(join(one.cwd, 'dump.sql'));
    one.write({ 'app.txt': 'bad\n' });
  });
  expect(await call('turn.undo', { turn })).toMatchObject({
    reversals: [{ paths: ['app.txt'] }],
    leftAlone: [{ path: 'dump.sql', why: 'large' }],
  });
});

test('nothing is committed while another git holds the index', async () => {
  const { repo, call, worker } = await testCheckout();
  const one = await worker();
  one.write({ 'app.txt': 'changed\n', '.git/index.lock': '' });
  const before = repo.state();
  await expect(call('changes.commit', { session: one.id, message: 'All' })).rejects.toMatchObject(
    refusal('GIT_FAILED', 'index.lock'),
  );
  expect(repo.state()).toEqual(before);
});

test('an earlier snapshot is used again only while no file has been written or moved', async () => {
  const { repo, sandbox } = await testCheckout();
  const git = new Git(repo.path, sandbox.env);
  writeFiles(repo.path, { 'a/file': 'a', 'b/file': 'b', 'app.txt': 'first' });
  async function isReusedAfter(change: () => void, setBackMs = 0) {
    await afterATick();
    const earlier = {
      startedAt: Date.now() + setBackMs,
      snapshot: { ...(await takeSnapshot(git)), tree: 'the earlier tree' },
    };
    change();
    return (await takeSnapshot(git, { earlier })).tree === earlier.snapshot.tree;
  }
  const move = (from: string, to: string) => renameSync(join(repo.path, from), join(repo.path, to));

  expect(await isReusedAfter(() => undefined)).toBe(true);
  expect(await isReusedAfter(() => writeFiles(repo.path, { 'app.txt': 'other' }))).toBe(false);
  expect(await isReusedAfter(() => writeFiles(repo.path, { 'app.txt': 'third' }), 3_600_000)).toBe(false);
  expect(await isReusedAfter(() => writeFiles(repo.path, { 'long.txt': 'short' }))).toBe(false);
  expect(await isReusedAfter(() => rmSync(join(repo.path, 'app.txt')))).toBe(false);
  expect(await isReusedAfter(() => (move('a', 'c'), move('b', 'a'), move('c', 'b')))).toBe(false);
});
