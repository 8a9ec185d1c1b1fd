import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/repository';
import { failsWith, refusal } from '../../support/steps';
import { CHANGED, CLASHING, withRemote } from '../support/remote';

test('every way of merging leaves the base’s uncommitted work as it was, and commits none of it', async () => {
  const { repo, call, open } = await withRemote();
  repo.commit({ 'both.txt': 'old\n', 'gone.txt': 'old\n', 'unstaged.txt': 'old\n', 'hidden.txt': 'old\n' });
  const { cwd, worktree } = await open();
  // A stash would give the staged edits back unstaged.
  repo.git('config', 'merge.autoStash', 'true');
  writeFiles(repo.path, { 'both.txt': 'staged\n', 'added.txt': 'staged\n' });
  repo.git('add', '.');
  const mine = ['both.txt', 'unstaged.txt', 'hidden.txt', 'intended.txt', 'lib/untracked.txt', '.env'];
  writeFiles(repo.path, Object.fromEntries(mine.map((path) => [path, 'mine\r\n'])));
  repo.git('add', '--intent-to-add', 'intended.txt');
  repo.git('update-index', '--assume-unchanged', 'hidden.txt');
  rmSync(join(repo.path, 'gone.txt'));
  const work = () => [
    repo.git('status', '--porcelain=v2', '--untracked-files=all', '--ignored'),
    repo.git('ls-files', '--stage', '-v', '--', ...mine),
    repo.git('stash', 'list'),
    mine.map((path) => readFileSync(join(repo.path, path), 'latin1')),
  ];
  const before = work();

  for (const [name, how] of Object.entries({ forward: { ffOnly: true }, squash: { squash: true }, merge: {} })) {
    const path = `lib/${name}.txt`;
    repo.commit({ [path]: name }, cwd);
    const state = repo.state();
    expect(await call('worktree.check-merge', { worktree, ...how })).toEqual({ branch: 'main' });
    expect(repo.state()).toEqual(state);
    await call('worktree.merge', { worktree, ...how, message: name });
    expect([repo.git('diff', '--name-only', 'main^', 'main'), work()]).toEqual([path, before]);
    expect(readFileSync(join(repo.path, path), 'utf8')).toBe(name);
  }
});

test('a merge is refused for just the files that are in its way, and a check says the same', async () => {
  const { sandbox, repo, call, open } = await withRemote();
  const tracked = ['edited', 'staged', 'deleted', 'hidden', 'removed', 'uncached', 'removed-too', 'other'];
  repo.commit(Object.fromEntries(tracked.map((path) => [path, 'old\n'])));
  const { cwd, worktree, git } = await open();
  git('rm', 'removed', 'uncached', 'removed-too');
  const coming = ['edited', 'staged', 'deleted', 'hidden', 'untracked', '.env', 'file', 'folder/a', 'link/a', 'same'];
  writeFiles(cwd, Object.fromEntries(coming.map((path) => [path, 'new\n'])));
  git('add', '--force', '.');
  repo.commit({}, cwd);

  const mine = ['edited', 'staged', 'hidden', 'removed', 'untracked', '.env', 'file/a', 'folder', 'other', 'spare/a'];
  writeFiles(repo.path, { ...Object.fromEntries(mine.map((path) => [path, 'mine\n'])), same: 'new\n' });
  symlinkSync('spare', join(repo.path, 'link'));
  repo.git('add', 'staged', 'file/a', 'same');
  repo.git('rm', '--cached', 'uncached');
  repo.git('update-index', '--skip-worktree', 'hidden');
  for (const path of ['deleted', 'removed-too']) rmSync(join(repo.path, path));

  const before = repo.state();
  const files = '.env deleted edited file/a folder hidden link removed staged uncached untracked'.split(' ');
  for (const command of ['worktree.check-merge', 'worktree.merge'] as const)
    await expect(call(command, { worktree })).rejects.toMatchObject({ code: 'TARGET_DIRTY', details: { files } });
  await expect(call('worktree.merge', { worktree })).rejects.toThrow(/^Nothing was merged\. main in /);
  await expect(call('worktree.check-merge', { worktree })).rejects.toThrow(/^main in /);
  expect(await sandbox.cli('worktree', 'check-merge', worktree, '--squash')).toMatchObject(
    failsWith('TARGET_DIRTY', files.join(', ')),
  );
  expect(repo.state()).toEqual(before);
});

test('a merge that was cut off before its branch moved can be repeated, and conflicts in the base stop one', async () => {
  const { repo, call, open } = await withRemote();
  const { cwd, worktree } = await open();
  writeFiles(repo.path, CLASHING);
  repo.git('stash');
  const commit = repo.commit(CHANGED, cwd);
  writeFiles(repo.path, { '.gitignore': 'mine\n' });
  repo.git('read-tree', '-m', '-u', 'HEAD', commit);
  expect(await call('worktree.merge', { worktree })).toEqual({ branch: 'main', commit });
  expect(repo.git('status', '--porcelain')).toBe(' M .gitignore');

  expect(() => repo.git('stash', 'pop')).toThrow();
  repo.commit({ 'more.txt': 'more\n' }, cwd);
  await expect(call('worktree.check-merge', { worktree })).rejects.toMatchObject(refusal('TARGET_DIRTY', 'app.txt'));
});

test('work in the base’s submodule stops only a merge that would replace its folder', async () => {
  const { repo, remote, call, open, push } = await withRemote();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', remote, 'library');
  repo.commit({});
  const { cwd, worktree, git } = await open();
  writeFiles(repo.path, { 'library/app.txt': 'mine\n' });
  git('update-index', '--cacheinfo', `160000,${push('next', CHANGED)},library`);
  git('commit', '--message', 'Move the library');
  await call('worktree.merge', { worktree });

  git('rm', 'library');
  repo.commit({ library: 'a file now\n' }, cwd);
  await expect(call('worktree.merge', { worktree })).rejects.toMatchObject(refusal('TARGET_DIRTY', 'library'));
  expect(readFileSync(join(repo.path, 'library/app.txt'), 'utf8')).toBe('mine\n');
});
