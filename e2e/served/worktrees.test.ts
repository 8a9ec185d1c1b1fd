import { existsSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { failsWith, testCockpit } from '../support/cockpit';
import { repository, writeFiles } from '../support/repository';
import { readIfThere } from '../support/sandbox';
import { refusal, testTeam } from '../support/team';

async function inWorktree(options = {}) {
  const team = await testTeam();
  const session = await team.call('session.new', { agent: 'puppet', cwd: team.repo.path, worktree: true, ...options });
  return {
    ...team,
    session: session.id,
    cwd: session.cwd,
    worktree: session.worktree!.id,
    branch: session.worktree!.branch,
  };
}

test('a session starts in a set-up worktree of its own, which counts as its workspace', async () => {
  const { sandbox, repo, workspace, call, pending, untilShown } = await testTeam();
  repo.commit({ 'packages/api/index.txt': 'api\n' });
  const api = join(repo.path, 'packages/api');
  writeFiles(api, { '.env': 'SECRET=1\n' });
  await sandbox.cli('workspace', 'configure', repo.path, '--setup', 'cp "$WHEELHOUSE_SOURCE/.env" .');
  await sandbox.cli('rule', 'add', '--cwd', repo.path, '--prefix', '--', 'cat');
  const session = await sandbox.cli(
    'session',
    'new',
    '--agent',
    'practice',
    '--cwd',
    api,
    '--worktree',
    '--title',
    'Fix café login',
    '--prompt',
    'cat .env',
  );
  expect(session).toMatchObject({
    workspaceId: workspace.id,
    cwd: expect.stringMatching(/worktrees\/repo-\w+\/packages\/api$/),
    worktree: { branch: expect.stringMatching(/^wheelhouse\/fix-cafe-login-/), problem: null },
  });
  await untilShown(session.id, 'SECRET=1');
  expect(await call('workspace.list', {})).toHaveLength(1);
  expect([repo.git('branch', '--show-current'), repo.git('status', '--porcelain')]).toEqual(['main', '']);

  // The rule holds for the worktree, and gives no way out of it.
  await call('send', { session: session.id, text: `cat ${repo.path}/app.txt` });
  expect(await pending()).toMatchObject([{ hints: [expect.stringContaining('utside')] }]);
});

test('a refused worktree leaves nothing behind', async () => {
  const { sandbox, repo, call } = await testTeam();
  const start = (cwd: string, ...more: string[]) =>
    sandbox.cli('session', 'new', '--agent', 'shell', '--cwd', cwd, '--worktree', ...more);
  repo.git('branch', 'taken');
  const before = repo.state();
  expect(await start(sandbox.folder('plain'))).toMatchObject(failsWith('NOT_A_REPOSITORY', 'git init'));
  expect(await start(sandbox.folder('empty', { branch: 'main' }))).toMatchObject(failsWith('NO_COMMIT'));
  expect(await start(repo.path, '--branch', 'taken')).toMatchObject(failsWith('BRANCH_EXISTS', 'taken'));
  for (const name of ['two words', '--force', '@{-1}', 'a..b'])
    expect(await start(repo.path, `--branch=${name}`)).toMatchObject(failsWith('INVALID_BRANCH'));
  expect(await start(repo.path, '--branch', 'taken/more')).toMatchObject(failsWith('GIT_FAILED', 'taken'));
  await call('workspace.configure', { workspace: repo.path, setup: 'touch made; echo no such package; exit 3' });
  expect(await start(repo.path)).toMatchObject(
    failsWith('SETUP_FAILED', 'exit code 3, so nothing was started.\nno such package'),
  );
  expect(repo.state()).toEqual(before);
  expect(readdirSync(join(sandbox.data, 'worktrees'))).toEqual([]);
  expect([await call('session.list', {}), await call('worktree.list', {})]).toEqual([[], []]);
  expect(await call('workspace.list', {})).toHaveLength(1);
});

test('the changes hold committed, edited and untracked work, and comments go back as one turn', async () => {
  const { sandbox, repo, call, session, cwd, puppetIn } = await inWorktree();
  repo.commit({ 'kept.txt': 'a\nb\nc\nd\n' }, cwd);
  repo.commit({ 'later.txt': 'only on main\n' });
  writeFiles(cwd, {
    'app.txt': 'one\n2\nthree\n',
    'new "é".txt': 'diff --git a b\n',
    'logo.png': Buffer.from([0, 1]),
    '.env': 'x',
    'long.txt': 'x\n'.repeat(6_000),
  });
  const [status, objects] = [repo.gitIn(cwd, 'status', '--porcelain'), repo.git('count-objects')];
  expect(await call('changes.show', { session })).toMatchObject({
    base: repo.first,
    commits: [expect.stringContaining('kept.txt')],
    uncommitted: 4,
    files: [
      {
        path: 'app.txt',
        change: 'edit',
        added: 1,
        removed: 1,
        diff: ['@@ -1,3 +1,3 @@', ' one', '-two', '+2', ' three'],
      },
      { path: 'kept.txt', change: 'create', added: 4 },
      { path: 'logo.png', diff: null },
      { path: 'long.txt', added: 6_000, diff: null },
      { path: 'new "é".txt', change: 'create', diff: ['@@ -0,0 +1 @@', '+diff --git a b'] },
    ],
  });
  expect([repo.gitIn(cwd, 'status', '--porcelain'), repo.git('count-objects')]).toEqual([status, objects]);
  expect((await sandbox.run(['changes', 'show', session])).stdout).toContain('app.txt (edit, +1 −1)');

  await sandbox.cli('changes', 'comment', session, 'app.txt:2: Spell it out', 'kept.txt:1: Why: a?');
  expect(await (await puppetIn(session)).hear()).toMatch(/app.txt:2\nSpell it out\n\nkept.txt:1\nWhy: a\?/);
  expect(await call('turn.list', { session })).toHaveLength(1);
});

test('a merge that cannot be made leaves the repository as it was', async () => {
  const { repo, call, session, cwd, worktree } = await inWorktree();
  async function refuses(code: string, message = '', input = {}) {
    const before = repo.state();
    await expect(call('worktree.merge', { worktree, ...input })).rejects.toMatchObject(refusal(code, message));
    expect(repo.state()).toEqual(before);
  }
  await refuses('NOTHING_TO_MERGE');
  writeFiles(cwd, { 'app.txt': 'one\nTWO\nthree\n', 'new.txt': 'new\n' });
  await refuses('UNCOMMITTED_CHANGES', 'new.txt');
  await call('changes.commit', { session, message: '# Shout $(reboot)' });
  expect([repo.gitIn(cwd, 'log', '-1', '--format=%s'), repo.gitIn(cwd, 'status', '--porcelain')]).toEqual([
    '# Shout $(reboot)',
    '',
  ]);
  await refuses('COMMIT_CHANGED', '', { commit: repo.first });
  writeFiles(repo.path, { 'app.txt': 'mine\n' });
  await refuses('TARGET_DIRTY', 'app.txt');
  repo.git('checkout', '.');
  writeFiles(repo.path, { 'new.txt': 'mine\n' });
  await refuses('TARGET_DIRTY', 'new.txt');
  rmSync(join(repo.path, 'new.txt'));
  repo.commit({ 'app.txt': 'one\nzwei\nthree\n' });
  await refuses('MERGE_CONFLICT', 'app.txt');

  repo.git('revert', '--no-edit', 'HEAD');
  expect(await call('worktree.merge', { worktree })).toEqual({ branch: 'main', commit: expect.any(String) });
  expect([readIfThere(repo.path, 'app.txt'), repo.git('status', '--porcelain')]).toEqual(['one\nTWO\nthree\n', '']);

  // A base that is no longer checked out moves, and the checkout does not.
  repo.git('switch', '--create', 'other');
  repo.commit({ 'more.txt': 'more\n' }, cwd);
  await call('worktree.merge', { worktree });
  expect([repo.git('show', 'main:more.txt'), readIfThere(repo.path, 'more.txt')]).toEqual(['more', null]);
});

test('clean-up lists what would be lost, and touches only what Wheelhouse made', async () => {
  const { sandbox, repo, call, session, cwd, worktree, branch, show, workspace } = await inWorktree();
  const theirs = join(sandbox.home, 'theirs');
  repo.git('worktree', 'add', '-b', 'theirs', theirs);
  await expect(call('worktree.remove', { worktree: 'theirs' })).rejects.toMatchObject(refusal('WORKTREE_NOT_FOUND'));
  await expect(call('worktree.remove', { worktree })).rejects.toMatchObject(refusal('WORKTREE_IN_USE'));
  await call('session.stop', { session });
  repo.commit({ 'done.txt': 'done\n' }, cwd);
  writeFiles(cwd, { 'app.txt': 'edited\n', 'notes.txt': 'notes\n', '.env': 'key\n' });

  const { error } = await sandbox.cli('worktree', 'remove', branch);
  const losses = {
    commits: [expect.stringContaining('done.txt')],
    uncommitted: ['app.txt', 'notes.txt'],
    ignored: ['.env'],
  };
  expect(error).toMatchObject({ code: 'WOULD_LOSE_WORK', details: { losses } });
  writeFiles(cwd, { 'since.txt': 'not listed\n' });
  await expect(call('worktree.remove', { worktree, discard: error.details.losses.fingerprint })).rejects.toMatchObject(
    refusal('WOULD_LOSE_WORK', 'since.txt'),
  );

  await call('worktree.remove', {
    worktree,
    discard: (await call('worktree.show', { worktree })).losses!.fingerprint!,
  });
  expect([existsSync(cwd), existsSync(theirs), repo.git('branch', '--format=%(refname:short)')]).toEqual([
    false,
    true,
    'main\ntheirs',
  ]);
  expect(await show(session)).toMatchObject({ workspaceId: workspace.id, worktree: { problem: 'It was removed.' } });
});

test('a damaged worktree is reported after a restart, and resuming changes no file', async () => {
  const { repo, call, session, cwd, worktree, until, kill, reopen } = await inWorktree();
  await until(session, { activity: 'idle' });
  await call('session.stop', { session });
  writeFiles(cwd, { 'app.txt': 'edited\n', 'notes.txt': 'notes\n' });
  await kill();
  rmSync(join(repo.path, '.git/worktrees', basename(cwd)), { recursive: true });
  await reopen();
  expect(await call('session.resume', { session })).toMatchObject({
    worktree: { problem: expect.stringContaining('Git no longer knows it') },
  });
  await expect(call('changes.show', { session })).rejects.toMatchObject(refusal('WORKTREE_DAMAGED'));
  await call('session.stop', { session });
  await expect(call('worktree.remove', { worktree })).rejects.toMatchObject(
    refusal('WORKTREE_DAMAGED', '--keep-files'),
  );
  await call('worktree.remove', { worktree, keepFiles: true });
  expect([readIfThere(cwd, 'app.txt'), readIfThere(cwd, 'notes.txt')]).toEqual(['edited\n', 'notes\n']);
});

test('a moved file and a file that became a link each get their own diff', async () => {
  const { repo, call, start } = await testTeam();
  repo.commit({ 'b.txt': 'b\n', 'z.txt': 'z\n' });
  renameSync(join(repo.path, 'app.txt'), join(repo.path, 'a.txt'));
  rmSync(join(repo.path, 'b.txt'));
  symlinkSync('z.txt', join(repo.path, 'b.txt'));
  writeFiles(repo.path, { 'z.txt': 'zz\n' });
  expect(
    (await call('changes.show', { session: await start('shell', undefined, { cwd: repo.path }) })).files,
  ).toMatchObject([
    { path: 'a.txt', movedFrom: 'app.txt', diff: [] },
    { path: 'b.txt', diff: expect.arrayContaining(['-b', '+z.txt']) },
    { path: 'z.txt', diff: ['@@ -1 +1 @@', '-z', '+zz'] },
  ]);
});

test.each(['claude', 'codex'])('%s asks for trust on a card, which outlasts the app', async (agent) => {
  const cockpit = await testCockpit();
  const { path: cwd } = repository(cockpit.sandbox, 'stranger', { trusted: false });
  const declined = await cockpit.start(agent, undefined, { cwd, worktree: true });
  await cockpit.deny((await cockpit.pending())[0]);
  await cockpit.until(declined, { process: 'exited', reason: expect.stringContaining('did not trust') });

  const session = await cockpit.start(agent, 'Say hello', { cwd, worktree: true });
  const [card] = await cockpit.pending();
  expect(card).toMatchObject({
    kind: 'trust',
    detail: { text: expect.stringMatching(/Trust this (folder|repository)\?/) },
  });
  await cockpit.kill();
  await cockpit.reopen();
  await cockpit.allow(card);
  await cockpit.untilSettled(card.id, { state: 'delivered' });
  await expect.poll(() => cockpit.call('turn.list', { session })).toMatchObject([{ state: 'completed' }]);
});

test('trust that is given in the terminal closes its card', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('codex', undefined, { cwd: repository(cockpit.sandbox).path, worktree: true });
  const [card] = await cockpit.pending();
  await cockpit.type(session, '\r');
  await cockpit.untilSettled(card.id, { state: 'answered_elsewhere' });
});

test('a repository within a worktree is neither committed as a pointer nor removed unlisted', async () => {
  const { repo, call, session, cwd, worktree } = await inWorktree();
  const inner = join(cwd, 'library');
  repo.gitIn(cwd, 'init', '--quiet', inner);
  repo.commit({ 'only.txt': 'the only copy\n' }, inner);
  await expect(call('changes.commit', { session, message: 'Add' })).rejects.toMatchObject(
    refusal('NESTED_REPOSITORY', 'library/'),
  );
  repo.commit({ 'other.txt': 'x\n' }, cwd);
  await call('worktree.merge', { worktree });
  await call('session.stop', { session });
  await expect(call('worktree.remove', { worktree })).rejects.toMatchObject(refusal('WOULD_LOSE_WORK', 'library: '));
});
