import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { repository, writeFiles } from '../../support/repository';
import { failsWith, refusal } from '../../support/steps';
import { testTeam } from '../support/team';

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

const CHANGED = { 'app.txt': 'one\nTWO\nthree\n' };
const CLASHING = { 'app.txt': 'one\nzwei\nthree\n' };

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
  await expect(call('worktree.merge', { worktree })).rejects.toMatchObject(refusal('TARGET_DIRTY', 'being rebased'));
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
  writeFiles(cwd, { 'app.txt': 'one\nZWEI\nthree\n' });
  git('add', 'app.txt');
  await worker.complete(id);
  await accept(id);
  await call('task.merge', { task: id });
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
