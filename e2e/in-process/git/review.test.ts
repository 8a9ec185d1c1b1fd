import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/repository';
import { failsWith, refusal } from '../../support/steps';
import { filesIn, numbered, testCheckout } from '../support/checkout';

const THREE_HUNKS = { 2: 'first', 15: 'second', 28: 'third' };

test('a commit takes the files and hunks that are named, and leaves what else was staged', async () => {
  const { sandbox, repo, call, worker } = await testCheckout();
  const one = await worker();
  await one.turn(() => one.write({ 'long.txt': numbered(30, THREE_HUNKS), 'a [1].txt': 'a\n', 'a 1.txt': 'other\n' }));
  renameSync(join(one.cwd, 'app.txt'), join(one.cwd, 'moved.txt'));
  one.write({ 'staged.txt': 'staged\n' });
  repo.git('add', 'staged.txt');
  const suggested = (...paths: string[]) => call('changes.suggest', { session: one.id, paths });
  expect([await suggested('long.txt'), await suggested('staged.txt')]).toEqual([
    { message: 'Make everything 1' },
    { message: 'Add staged.txt' },
  ]);

  const commit = (...parts: string[]) => sandbox.cli('changes', 'commit', one.id, 'Part', ...parts);
  expect(await commit('--hunk', 'long.txt:4')).toMatchObject(failsWith('NOT_CHANGED', 'no hunk 4'));
  expect(await commit('--path', 'nowhere')).toMatchObject(failsWith('NOT_CHANGED'));
  const before = filesIn(one.cwd);
  await commit('--hunk', 'long.txt:1', '--hunk', 'long.txt:3', '--path', './a [1].txt', '--path', 'moved.txt');
  expect(repo.git('show', '--name-status', '--format=').split('\n')).toEqual([
    'A\ta [1].txt',
    'M\tlong.txt',
    'R100\tapp.txt\tmoved.txt',
  ]);
  expect(`${repo.git('show', 'HEAD:long.txt')}\n`).toBe(numbered(30, { 2: 'first', 28: 'third' }));
  expect(repo.git('status', '--porcelain').split('\n')).toEqual([' M long.txt', 'A  staged.txt', '?? "a 1.txt"']);
  expect(filesIn(one.cwd)).toEqual(before);
});

test('a discard is by file or by hunk, and can be put back around later edits', async () => {
  const { sandbox, repo, call, worker } = await testCheckout();
  const one = await worker();
  one.write({ 'long.txt': numbered(30, THREE_HUNKS), 'new/a.txt': 'a\n', 'app.txt': 'staged\n' });
  repo.git('add', 'app.txt');
  const discard = (...parts: string[]) => sandbox.cli('changes', 'discard', one.id, ...parts);
  expect(await discard()).toMatchObject(failsWith('INVALID_INPUT', '--path'));
  expect(await discard('--path=.', '--fingerprint=stale')).toMatchObject(failsWith('CHANGES_CHANGED'));
  const { reversal } = await discard('--hunk=long.txt:2', '--path=new', '--path=app.txt');
  expect([one.read('long.txt'), repo.git('status', '--porcelain')]).toEqual([
    numbered(30, { 2: 'first', 28: 'third' }),
    ' M long.txt',
  ]);

  one.write({ 'long.txt': numbered(30, { 2: 'first', 8: 'later', 28: 'third' }) });
  repo.git('gc', '--quiet', '--prune=now');
  await call('changes.restore', { session: one.id, reversal: reversal.id });
  expect(['long.txt', 'new/a.txt', 'app.txt'].map(one.read)).toEqual([
    numbered(30, { ...THREE_HUNKS, 8: 'later' }),
    'a\n',
    'staged\n',
  ]);
  expect(one.agent.heard).toEqual([]);
});

test('the real edit shows beside what is too large, and that is discarded only by name', async () => {
  const { repo, call, worker } = await testCheckout();
  const one = await worker();
  const session = one.id;
  one.write({
    'dump.bin': Buffer.alloc(11 * 1024 * 1024),
    'node_modules/a/index.js': 'x',
    'node_modules/.env': 'ignored',
  });
  one.write({ 'site/page.html': 'real\n', 'app.txt': 'only staged\n' });
  mkdirSync(join(one.cwd, 'site/build'));
  for (let index = 0; index < 3_001; index++) writeFileSync(join(one.cwd, `site/build/${index}`), '');
  repo.git('add', 'app.txt');
  one.write({ 'app.txt': 'one\ntwo\nthree\n' });
  repo.git('worktree', 'add', '--quiet', '.claude/worktrees/inner');
  const { files } = await call('changes.show', { session });
  expect(files.map(({ path, skipped, stagedOnly, added }) => [path, skipped ?? stagedOnly ?? added]).sort()).toEqual([
    ['app.txt', true],
    ['dump.bin', 'large'],
    ['node_modules/', 'folder'],
    ['site/build/', 'folder'],
    ['site/page.html', 1],
  ]);

  await expect(call('changes.discard', { session, paths: ['.'], lose: ['dump.bin'] })).rejects.toMatchObject(
    refusal('WOULD_LOSE_WORK', 'node_modules/'),
  );
  expect([existsSync(join(one.cwd, 'dump.bin')), one.read('site/page.html')]).toEqual([true, 'real\n']);
  await call('changes.discard', {
    session,
    paths: ['.'],
    lose: ['dump.bin', 'node_modules', 'site/build/', 'app.txt'],
  });
  expect((await call('changes.show', { session })).files).toEqual([]);
  expect([one.read('node_modules/.env'), one.read('.claude/worktrees/inner/app.txt')]).toEqual([
    'ignored',
    'one\ntwo\nthree\n',
  ]);
});

test('scopes differ, a conflict is marked, and a long diff comes when it is asked for', async () => {
  const { repo, call, worker } = await testCheckout();
  const one = await worker({ worktree: true });
  repo.commit({ 'app.txt': 'ours\n' }, one.cwd);
  one.write({ 'generated.txt': numbered(6_000) });
  const show = async (view = {}) => (await call('changes.show', { session: one.id, ...view })).files;
  expect(await show()).toMatchObject([{ path: 'app.txt' }, { path: 'generated.txt', added: 6_000, diff: null }]);
  expect(await show({ scope: 'uncommitted' })).toMatchObject([{ path: 'generated.txt' }]);
  const [{ diff, blobs }] = await show({ paths: ['generated.txt'] });
  expect(diff).toHaveLength(6_001);
  expect(atob((await call('changes.content', { session: one.id, blob: blobs!.after! })).base64!)).toBe(numbered(6_000));

  repo.commit({ 'app.txt': 'theirs\n' });
  expect(() => repo.gitIn(one.cwd, 'merge', 'main')).toThrow();
  expect((await show())[0]).toMatchObject({ conflicted: true, diff: expect.arrayContaining(['+=======']) });
  await expect(call('changes.commit', { session: one.id, message: 'No' })).rejects.toMatchObject(
    refusal('MERGE_CONFLICT'),
  );
});

test('a sent comment follows its line, and says whether that has changed', async () => {
  const { sandbox, call, worker } = await testCheckout();
  const one = await worker();
  one.write({ 'long.txt': numbered(30, THREE_HUNKS) });
  await sandbox.cli('changes', 'comment', one.id, 'long.txt:15: Rename this', 'long.txt:28: And this');
  one.write({ 'long.txt': `new\n${numbered(30, { ...THREE_HUNKS, 15: 'renamed' })}` });
  const comments = await sandbox.cli('changes', 'comments', one.id);
  expect(comments).toMatchObject([
    { line: 16, quote: 'second', isChanged: true },
    { line: 29, quote: 'third', isChanged: false },
  ]);
  await sandbox.cli('changes', 'resolve', one.id, comments[0].id);
  rmSync(join(one.cwd, 'long.txt'));
  expect(await call('changes.comments', { session: one.id })).toMatchObject([{ text: 'And this', isChanged: true }]);
});

test('a sparse checkout with a split index, seen from a subfolder, loses none of the files that it leaves out', async () => {
  const { repo, call, worker } = await testCheckout();
  repo.commit({ 'in/a.txt': 'a\n', 'out/b.txt': 'b\n' });
  repo.git('sparse-checkout', 'set', 'in');
  repo.git('update-index', '--split-index');
  repo.git('config', 'status.showUntrackedFiles', 'no');
  const one = await worker({ cwd: join(repo.path, 'in') });
  const { turn } = await one.turn(() => writeFiles(repo.path, { 'in/a.txt': 'A\n', 'in/new.txt': 'new\n' }));
  await call('changes.commit', { session: one.id, message: 'Part', paths: ['in/new.txt'] });
  await call('turn.undo', { turn });
  expect(repo.git('ls-tree', '-r', '--name-only', 'HEAD')).toContain('out/b.txt');
  expect(repo.git('status', '--porcelain')).toBe(' D in/new.txt');
});

test('a file that can now be run says so, and may be named through a link to its checkout', async () => {
  const { sandbox, repo, worker } = await testCheckout();
  const one = await worker();
  chmodSync(join(repo.path, 'app.txt'), 0o755);
  expect((await sandbox.run(['changes', 'show', one.id])).stdout).toContain('app.txt (edit, now executable, +0 −0)');
  symlinkSync(repo.path, join(sandbox.home, 'link'));
  await sandbox.cli('changes', 'discard', one.id, '--path', join(sandbox.home, 'link/app.txt'));
  expect(repo.git('status', '--porcelain')).toBe('');
});
