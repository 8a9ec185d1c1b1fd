import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../../support/repository';
import { failsWith, refusal } from '../../support/steps';
import { CHANGED, CLASHING, withRemote } from '../support/remote';

describe.each(['merge', 'rebase'] as const)('an update by %s', (operation) => {
  const rebase = operation === 'rebase';

  test('fetches, stops at a conflict, is aborted, and is finished by the agent, whatever the user has set', async () => {
    const { sandbox, repo, call, open, push, puppetIn } = await withRemote();
    const settings = ['pull.rebase', 'merge.autostash', 'rebase.autostash', 'rebase.updateRefs', 'rerere.enabled'];
    for (const name of [...settings, 'rerere.autoUpdate', 'rebase.autoSquash']) repo.git('config', name, 'true');
    repo.git('config', 'merge.ff', 'only');
    repo.git('config', 'core.editor', 'false');
    const { session, cwd, worktree, branch, show, git } = await open();
    const own = repo.commit(CHANGED, cwd);
    git('branch', 'backup');
    const theirs = push('main', { ...CLASHING, 'clean.txt': 'merges cleanly\n' });
    writeFiles(cwd, { 'app.txt': 'edited\n' });
    await expect(call('worktree.update', { worktree, rebase })).rejects.toMatchObject(refusal('UNCOMMITTED_CHANGES'));
    git('checkout', '.');
    writeFiles(cwd, { 'untracked.txt': 'mine\n' });

    const update = () => sandbox.cli('worktree', 'update', branch, ...(rebase ? ['--rebase'] : []));
    expect(await update()).toMatchObject(failsWith('MERGE_CONFLICT', `worktree resolve ${branch}`));
    expect((await show()).status).toMatchObject({ operation, conflicts: ['app.txt'] });
    for (const command of ['worktree.update', 'worktree.merge'] as const)
      await expect(call(command, { worktree })).rejects.toMatchObject(refusal('IN_PROGRESS', 'worktree abort'));
    await expect(call('worktree.continue', { worktree })).rejects.toMatchObject(refusal('MERGE_CONFLICT'));
    writeFiles(cwd, { 'clean.txt': 'edited while resolving\n' });
    await call('worktree.abort', { worktree });
    expect([git('rev-parse', 'HEAD'), git('status', '--porcelain')]).toEqual([own, '?? untracked.txt']);
    await expect(call('worktree.abort', { worktree })).rejects.toMatchObject(refusal('NOT_IN_PROGRESS'));

    await call('worktree.resolve', { worktree, rebase });
    expect(await (await puppetIn(session)).hear()).toMatch(
      new RegExp(`git ${operation} is in progress.*"app.txt"`, 's'),
    );
    writeFiles(cwd, { 'app.txt': 'one\nZWEI\nthree\n' });
    expect((await call('worktree.continue', { worktree })).status).toMatchObject({ operation: null, behind: 0 });
    expect(git('rev-parse', 'HEAD^@').split('\n')).toEqual(rebase ? [theirs] : [own, theirs]);
    expect(git('log', '-1', '--format=%B')).not.toContain('#');
    expect(repo.git('rev-parse', 'main', 'backup').split('\n')).toEqual([repo.first, own]);
  });

  test('changes nothing when the remote, a signature or an ignored file is in the way', async () => {
    const { repo, remote, call, open } = await withRemote();
    const { cwd, worktree, git } = await open();
    const own = repo.commit(CHANGED, cwd);
    writeFiles(cwd, { '.env': 'mine\n' });
    repo.commit({ '.gitignore': '', '.env': 'theirs\n' });
    rmSync(remote, { recursive: true });
    const update = (offline = true) => expect(call('worktree.update', { worktree, rebase, offline }));
    await update(false).rejects.toMatchObject(refusal('FETCH_FAILED', '--offline'));
    await update().rejects.toMatchObject(refusal('UNCOMMITTED_CHANGES', '.env'));
    rmSync(join(cwd, '.env'));
    repo.git('config', 'commit.gpgSign', 'true');
    repo.git('config', 'gpg.program', 'false');
    await update().rejects.toMatchObject(refusal('GIT_FAILED', 'sign'));
    await expect(call('worktree.merge', { worktree })).rejects.toMatchObject(refusal('GIT_FAILED', 'sign'));
    expect([git('rev-parse', 'HEAD'), git('status', '--porcelain')]).toEqual([own, '']);
  });
});

test('an update brings a submodule along, and a base that is being rebased is left alone', async () => {
  const { repo, remote, call, open, push, sandbox } = await withRemote();
  writeFiles(sandbox.home, { '.config/git/config': '[protocol "file"]\nallow = always\n' });
  repo.git('submodule', 'add', remote, 'library');
  repo.commit({});
  const { cwd, worktree, git } = await open();
  git('submodule', 'update', '--init');
  repo.commit({ 'own.txt': 'own\n' }, cwd);
  push('main', { 'newer.txt': 'newer\n' });
  repo.git('submodule', 'update', '--remote');
  repo.commit({});
  await call('worktree.update', { worktree, offline: true });
  expect([git('status', '--porcelain'), existsSync(join(cwd, 'library/newer.txt'))]).toEqual(['', true]);

  repo.git('-c', 'sequence.editor=echo break >', 'rebase', '--interactive', 'HEAD');
  for (const command of ['worktree.check-merge', 'worktree.merge'] as const)
    await expect(call(command, { worktree })).rejects.toMatchObject(refusal('TARGET_DIRTY', 'being rebased'));
});

test.each([false, true])('an abort keeps an untracked file that was staged since (rebase: %s)', async (rebase) => {
  const { repo, call, open } = await withRemote();
  const { cwd, worktree, git } = await open();
  repo.commit({ ...CHANGED, 'own.txt': 'own\n' }, cwd);
  repo.commit({ ...CLASHING, 'theirs.txt': 'theirs\n' });
  writeFiles(cwd, { 'notes.txt': 'mine\n' });
  await expect(call('worktree.update', { worktree, rebase })).rejects.toMatchObject(refusal('MERGE_CONFLICT'));
  git('add', '--all');
  await call('worktree.abort', { worktree });
  expect(git('status', '--porcelain')).toBe('?? notes.txt');
});

test('an abort keeps an untracked file that was committed at an earlier stop of the rebase', async () => {
  const { repo, call, open } = await withRemote();
  const { cwd, worktree, git } = await open();
  repo.commit({ ...CHANGED, 'passing.txt': 'own\n' }, cwd);
  git('rm', 'passing.txt');
  repo.commit({ 'app.txt': 'one\nTWO!\nthree\n' }, cwd);
  repo.commit(CLASHING);
  writeFiles(cwd, { 'notes.txt': 'mine\n' });
  await expect(call('worktree.update', { worktree, rebase: true })).rejects.toMatchObject(refusal('MERGE_CONFLICT'));
  writeFiles(cwd, { 'app.txt': 'one\nZWEI\nthree\n' });
  git('add', '--all');
  await expect(call('worktree.continue', { worktree })).rejects.toMatchObject(refusal('MERGE_CONFLICT'));
  await call('worktree.abort', { worktree });
  expect(git('status', '--porcelain')).toBe('?? notes.txt');
});

test('a rebase keeps an ignored file that one of its commits once held', async () => {
  const { repo, call, open } = await withRemote();
  const { cwd, worktree, git } = await open();
  writeFiles(cwd, { '.env': 'old\n' });
  git('add', '--force', '.env');
  repo.commit(CHANGED, cwd);
  git('rm', '--cached', '.env');
  repo.commit({ '.env': 'new\n' }, cwd);
  repo.commit({ 'theirs.txt': 'theirs\n' });
  await expect(call('worktree.update', { worktree, rebase: true })).rejects.toMatchObject(
    refusal('UNCOMMITTED_CHANGES', '.env'),
  );
  await call('worktree.update', { worktree });
  expect(existsSync(join(cwd, '.env'))).toBe(true);
});

test.each([
  ['.env/local', '.env'],
  ['.env', '.env/shared'],
])('an update keeps the ignored %s from the base’s %s', async (own, theirs) => {
  const { repo, call, open } = await withRemote();
  const { cwd, worktree } = await open();
  writeFiles(cwd, { [own]: 'mine\n' });
  repo.commit({ '.gitignore': '', [theirs]: 'theirs\n' });
  await expect(call('worktree.update', { worktree })).rejects.toMatchObject(refusal('UNCOMMITTED_CHANGES', '.env'));
  rmSync(join(cwd, '.env'), { recursive: true });
  await call('worktree.update', { worktree });
  // A tracked file may give way to a folder, and a folder to a file.
  repo.git('rm', '-r', '.env');
  repo.commit({ [own]: 'theirs\n' });
  expect(await call('worktree.update', { worktree })).toMatchObject({ commits: 1 });
});

test('a rebase does not drop what was added in a merge commit', async () => {
  const { repo, call, open } = await withRemote();
  const { cwd, worktree, git } = await open();
  repo.commit(CHANGED, cwd);
  repo.commit(CLASHING);
  await expect(call('worktree.update', { worktree })).rejects.toMatchObject(refusal('MERGE_CONFLICT'));
  const merge = repo.commit({ ...CLASHING, 'fix.txt': 'to make both work\n' }, cwd);
  repo.commit({ 'later.txt': 'later\n' });
  const rebase = () => expect(call('worktree.update', { worktree, rebase: true })).rejects;
  await rebase().toMatchObject(refusal('WOULD_LOSE_WORK', 'fix.txt'));
  expect(git('rev-parse', 'HEAD')).toBe(merge);
  git('rm', 'fix.txt');
  git('commit', '--amend', '--no-edit');
  await rebase().toMatchObject(refusal('MERGE_CONFLICT'));
});

test('an update after a squash keeps what was changed or taken back since', async () => {
  const { repo, call, open } = await withRemote();
  const { cwd, worktree, git } = await open();
  repo.commit({ ...CHANGED, 'mistake.txt': 'oops\n' }, cwd);
  await call('worktree.merge', { worktree, squash: true, message: 'Squashed' });
  git('rm', 'mistake.txt');
  repo.commit(CLASHING, cwd);
  repo.commit({ 'theirs.txt': 'theirs\n' });
  expect((await call('worktree.update', { worktree })).status).toMatchObject({ behind: 0, added: 1, removed: 2 });
  expect(git('ls-files')).toBe('.gitignore\napp.txt\ntheirs.txt');

  await call('worktree.merge', { worktree, squash: true });
  await call('worktree.update', { worktree });
  expect(await call('worktree.show', { worktree })).toMatchObject({
    status: { merged: true },
    losses: { commits: [] },
  });
});
