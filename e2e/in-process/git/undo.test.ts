import { chmodSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/repository';
import { failsWith, refusal } from '../../support/steps';
import { afterATick, filesIn, numbered, testCheckout } from '../support/checkout';
import { DAY, MINUTE } from '../support/manual-time';
import { LONG_WORK } from '../support/stand-in-agent';

const pathsOf = ({ files }: { files: { path: string }[] }) => files.map(({ path }) => path);

test('a turn is undone around later work, its agent is told once, and the undo is undone', async () => {
  const { sandbox, repo, call, worker } = await testCheckout();
  const one = await worker();
  one.write({ 'mine.txt': 'staged\n', 'old/tool.sh': 'run\n', key: 'secret\n' });
  chmodSync(join(one.cwd, 'key'), 0o600);
  chmodSync(join(one.cwd, 'old/tool.sh'), 0o755);
  repo.git('add', 'mine.txt');
  const usersOwn = () => [readFileSync(join(repo.path, '.git/index')), repo.git('log', '--all', '--oneline')];
  const [before, untouched] = [filesIn(one.cwd), usersOwn()];
  const { turn } = await one.turn(() => {
    one.write({ 'long.txt': numbered(30, { 2: 'bad' }), 'new/deep.txt': 'new\n' });
    renameSync(join(one.cwd, 'old'), join(one.cwd, 'moved'));
    for (const name of ['app.txt', 'key']) rmSync(join(one.cwd, name));
    symlinkSync('long.txt', join(one.cwd, 'link'));
  });
  await one.turn(() => one.write({ 'long.txt': numbered(30, { 2: 'bad', 15: 'later' }) }));
  one.write({ 'long.txt': numbered(30, { 2: 'bad', 15: 'later', 28: 'by hand' }) });

  const effect = await sandbox.cli('turn', 'changes', turn);
  expect(pathsOf(effect)).toEqual(['app.txt', 'key', 'link', 'long.txt', 'moved/tool.sh', 'new/deep.txt']);
  expect(effect.files[3]).toMatchObject({ added: 1, removed: 1, diff: expect.arrayContaining(['-line 2', '+bad']) });
  expect(effect.fingerprint).toBe((await call('changes.show', { session: one.id })).fingerprint);
  const after = filesIn(one.cwd);
  await sandbox.cli('turn', 'undo', turn, '--fingerprint', effect.fingerprint);
  expect(filesIn(one.cwd)).toEqual({ ...before, 'long.txt': `644 ${numbered(30, { 15: 'later', 28: 'by hand' })}` });
  expect(existsSync(join(one.cwd, 'new'))).toBe(false);
  expect(usersOwn()).toEqual(untouched);

  expect(await sandbox.cli('turn', 'undo', turn)).toMatchObject(failsWith('NOTHING_TO_UNDO'));
  await call('approval.deny', await one.card().then(({ id, fingerprint }) => ({ id, fingerprint })));
  expect(one.agent.heard.filter((text) => text.includes('undid'))).toEqual([expect.stringContaining('new/deep.txt')]);
  expect(await call('turn.changes', { turn })).toMatchObject({ isUndone: true });

  await sandbox.cli('changes', 'restore', one.id);
  expect(filesIn(one.cwd)).toEqual(after);
  expect(await call('changes.history', { session: one.id })).toMatchObject([
    { action: 'restore' },
    { action: 'undo', isRestored: true },
  ]);
  expect(await call('turn.changes', { turn })).toMatchObject({ isUndone: false });
});

test('a conflict, a stale fingerprint, a rebase or a turn at work changes nothing', async () => {
  const { repo, call, worker } = await testCheckout();
  const one = await worker();
  const turn = await one.begin();
  await one.allow();
  one.write({ 'long.txt': numbered(30, { 2: 'bad' }), 'new.txt': 'new\n' });
  async function refuses(code: string, message = '', fingerprint?: string) {
    const before = filesIn(one.cwd);
    await expect(call('turn.undo', { turn, fingerprint })).rejects.toMatchObject(refusal(code, message));
    expect(filesIn(one.cwd)).toEqual(before);
  }
  await refuses('TURN_STATE');
  expect(pathsOf(await call('turn.changes', { turn }))).toEqual(['long.txt', 'new.txt']);
  await one.finish(turn);
  const { fingerprint } = await call('turn.changes', { turn });
  one.write({ 'long.txt': numbered(30, { 2: 'bad, and mended by hand' }) });
  await refuses('CHANGES_CHANGED', '', fingerprint);
  await refuses('UNDO_CONFLICT', 'long.txt');
  repo.commit({});
  repo.git('-c', 'sequence.editor=sed -i s/pick/edit/', 'rebase', '--interactive', 'HEAD~');
  await refuses('IN_PROGRESS', 'rebase');
  for (const refused of [
    () => call('changes.discard', { session: one.id, paths: ['.'] }),
    () => call('changes.commit', { session: one.id, message: 'No' }),
  ])
    await expect(refused()).rejects.toMatchObject(refusal('IN_PROGRESS', 'git rebase --abort'));
});

test('one request, or all that a rule allowed, is undone alone; what was edited while a card waited stays', async () => {
  const { sandbox, repo, call, worker, untilSettled } = await testCheckout();
  const rule = await sandbox.cli('rule', 'add', '--cwd', repo.path, '--prefix', '--', ...LONG_WORK.split(' '), 'ruled');
  const one = await worker();
  const turn = await one.begin();
  await one.card();
  await one.settled();
  one.write({ 'long.txt': numbered(30, { 1: 'by hand' }), 'notes.txt': 'mine\n' });
  const first = await one.allow();
  await one.settled();
  one.write({ 'long.txt': numbered(30, { 1: 'by hand', 10: 'first' }) });
  const ruled = [];
  for (const [name, files] of Object.entries({
    a: { 'a.txt': 'a\n' },
    b: { 'long.txt': numbered(30, { 1: 'by hand', 10: 'first', 20: 'ruled' }) },
  })) {
    await afterATick();
    one.agent.request(`${LONG_WORK} ruled ${name}`);
    await expect.poll(() => call('approval.history', {})).toHaveLength(ruled.length + 2);
    const [{ id }] = await call('approval.history', { limit: 1 });
    await untilSettled(id, { state: 'delivered' });
    ruled.push(id);
    one.write(files);
  }
  await one.finish(turn);

  expect(await sandbox.cli('changes', 'blame', one.id, 'long.txt')).toMatchObject([
    { start: 1, removed: true, turnId: null, approvalId: null, decidedBy: null },
    { start: 1, end: 1, removed: false, turnId: null, approvalId: null, decidedBy: null },
    { start: 10, removed: true, approvalId: first },
    { start: 10, end: 10, turnId: turn, approvalId: first, decidedBy: 'operator' },
    { start: 20, removed: true, approvalId: ruled[1] },
    { start: 20, end: 20, turnId: turn, approvalId: ruled[1], decidedBy: 'rule', rule: { id: rule.id } },
  ]);
  expect(await call('turn.changes', { turn })).toMatchObject({
    files: [{ path: 'a.txt' }, { path: 'long.txt', added: 2 }],
    leftAlone: [
      { path: 'long.txt', why: 'waiting' },
      { path: 'notes.txt', why: 'waiting' },
    ],
  });
  await sandbox.cli('approval', 'undo', first);
  expect(one.read('long.txt')).toBe(numbered(30, { 1: 'by hand', 20: 'ruled' }));
  await sandbox.cli('rule', 'undo', rule.id);
  expect([one.read('long.txt'), one.read('notes.txt'), existsSync(join(one.cwd, 'a.txt'))]).toEqual([
    numbered(30, { 1: 'by hand' }),
    'mine\n',
    false,
  ]);
  await expect(call('turn.undo', { turn })).rejects.toMatchObject(refusal('NOTHING_TO_UNDO', 'gone already'));
});

test('edits that a rule allows are undone alone, whether or not their file changed since the last checkpoint', async () => {
  const { repo, call, worker } = await testCheckout();
  await call('rule.add', { cwd: [repo.path], edit: '*.txt' });
  const one = await worker();
  const turn = await one.begin();
  await one.allow();
  async function edit(name: string, content: string, before = () => {}) {
    await afterATick();
    await call('changes.checkpoint', { session: one.id });
    before();
    await afterATick();
    return one.agent.requestWrite(join(one.cwd, name), content);
  }
  const untouched = await edit('app.txt', 'by the agent\n');
  const byHand = numbered(30, { 1: 'by hand' });
  const touched = await edit('long.txt', numbered(30, { 1: 'by hand', 20: 'ruled' }), () =>
    one.write({ 'long.txt': byHand }),
  );
  await one.finish(turn);

  expect(pathsOf(await call('approval.changes', { id: untouched }))).toEqual(['app.txt']);
  await call('approval.undo', { id: touched });
  expect([one.read('long.txt'), one.read('app.txt')]).toEqual([byHand, 'by the agent\n']);
  await call('approval.undo', { id: untouched });
  expect(one.read('app.txt')).toBe('one\ntwo\nthree\n');
});

test('a call that can only read is not blamed for what changes meanwhile', async () => {
  const { repo, call, worker } = await testCheckout();
  await call('rule.add', { cwd: [repo.path], prefix: true, argv: ['cat'] });
  const one = await worker();
  const turn = await one.begin();
  await one.allow();
  one.write({ 'made.txt': 'by the call before\n' });
  one.agent.request('cat app.txt');
  await call('turn.wait', { turn });
  const [read] = await call('approval.history', { limit: 1 });
  expect(read).toMatchObject({ summary: 'cat app.txt', decidedBy: 'rule' });
  expect(pathsOf(await call('approval.changes', { id: read.id }))).toEqual([]);
  expect(pathsOf(await call('turn.changes', { turn }))).toEqual(['made.txt']);
});

test('what two sessions wrote at once is unattributed, also after one is deleted', async () => {
  const { call, worker } = await testCheckout();
  const [one, two] = [await worker(), await worker()];
  const [turn, other] = [await one.begin(), await two.begin()];
  await two.card();
  await two.settled();
  await one.allow();
  one.write({ 'alone.txt': 'the other one waits\n' });
  await two.allow();
  two.write({ 'both.txt': 'either\n' });
  await two.finish(other);
  await one.finish(turn);
  await call('session.stop', { session: two.id });
  await call('session.delete', { session: two.id });

  const blame = (path: string) => call('changes.blame', { session: one.id, path });
  expect(await blame('alone.txt')).toMatchObject([{ turnId: turn, overlapped: false }]);
  expect(await blame('both.txt')).toMatchObject([
    { turnId: null, approvalId: null, decidedBy: null, overlapped: true },
  ]);
  expect(await call('turn.undo', { turn })).toMatchObject({
    reversals: [{ paths: ['alone.txt'] }],
    leftAlone: [{ path: 'both.txt', why: 'overlap' }],
  });
});

test('ignored and very large files are skipped, and one that was ignored is not taken for new', async () => {
  const { repo, call, worker } = await testCheckout();
  const one = await worker({ worktree: true });
  one.write({ '.env': 'SECRET\n' });
  await afterATick();
  const { turn } = await one.turn(() => {
    one.write({ '.gitignore': 'out/\n', 'out/built.js': 'x\n', 'dump.bin': Buffer.alloc(11 * 1024 * 1024) });
    one.write({ 'node_modules/left/index.js': 'x\n' });
  });
  expect(await call('turn.undo', { turn })).toMatchObject({
    reversals: [{ paths: ['.gitignore'] }],
    leftAlone: expect.arrayContaining([
      { path: 'dump.bin', why: 'large' },
      { path: 'node_modules/', why: 'folder' },
      { path: '.env', why: 'ignored' },
    ]),
  });
  expect(Object.keys(filesIn(one.cwd))).toEqual(expect.arrayContaining(['.env', 'dump.bin', 'out/built.js']));
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('checkpoints outlast a restart and git’s clean-up, expire, and go with their session', async () => {
  const cockpit = await testCheckout();
  const { repo, call, worker, time } = cockpit;
  const refs = (id = '') => repo.git('for-each-ref', `refs/wheelhouse/checkpoints/${id}`);
  const [one, two] = [await worker(), await worker({ worktree: true })];
  await two.turn(() => two.write({ 'two.txt': 'two\n' }));
  const turn = await one.begin();
  const request = await one.allow();
  await one.settled();
  await cockpit.kill();
  one.write({ 'unseen.txt': 'while the app was closed\n' });
  one.agent.finish();
  await cockpit.reopen();
  await cockpit.untilTurn(turn, { state: 'completed' });
  await one.settled();
  repo.git('gc', '--quiet', '--prune=now');
  await expect(call('approval.undo', { id: request })).rejects.toMatchObject(refusal('NO_CHECKPOINT', 'its turn'));
  expect(pathsOf(await call('turn.changes', { turn }))).toEqual(['unseen.txt']);

  await call('session.stop', { session: two.id });
  await call('worktree.remove', { worktree: (await cockpit.show(two.id)).worktree!.id, keepFiles: true });
  expect(refs(two.id)).not.toBe('');
  await call('session.delete', { session: two.id });
  expect([refs(two.id), refs(one.id)]).toEqual(['', expect.stringContaining('tree')]);
  await time.sleep(15 * DAY);
  expect(refs()).toBe('');
  await expect(call('turn.undo', { turn })).rejects.toMatchObject(refusal('NO_CHECKPOINT', '14 days'));
});

test('a turn whose end was not checkpointed does not get the edits that came after it', async () => {
  const cockpit = await testCheckout();
  const { call, worker, time } = cockpit;
  const one = await worker();
  const { turn } = await one.turn(() => one.write({ 'a.txt': 'a\n' }));
  cockpit.db().prepare("UPDATE spans SET state = 'open' WHERE id = ?").run(turn);
  await cockpit.kill();
  await time.advance(MINUTE);
  one.write({ 'mine.txt': 'later\n' });
  await cockpit.reopen();
  expect(pathsOf(await call('turn.changes', { turn }))).toEqual(['a.txt']);
});

test('an undo that a crash cut off is shown as far as it came, and can be finished', async () => {
  const cockpit = await testCheckout();
  const { sandbox, repo, call, worker } = cockpit;
  const one = await worker();
  const files = { 'a.txt': 'a\n', 'b.txt': 'b\n' };
  const { turn } = await one.turn(() => one.write(files));
  await call('session.stop', { session: one.id });
  const history = () => call('changes.history', { session: one.id });
  /** Leaves the store and the disk as a crash does that came before these files were written. */
  async function crashBefore(unwritten: Record<string, string>) {
    const [{ id }] = (await call('turn.undo', { turn })).reversals;
    cockpit.db().prepare("UPDATE reversals SET state = 'writing' WHERE id = ?").run(id);
    await cockpit.kill();
    writeFiles(repo.path, { ...unwritten, [`.wheelhouse-${id}.tmp`]: 'half' });
    await cockpit.reopen();
  }

  await crashBefore(files);
  expect([await history(), repo.git('status', '--porcelain')]).toEqual([[], '?? a.txt\n?? b.txt']);

  await crashBefore({ 'b.txt': 'b\n' });
  expect(await history()).toMatchObject([{ isPartial: true, paths: ['a.txt'] }]);
  expect((await sandbox.run(['changes', 'history', one.id])).stdout).toContain('Undid only part of');
  expect(await call('turn.changes', { turn })).toMatchObject({ isUndone: false });

  await crashBefore({});
  expect(await history()).toMatchObject([{ isPartial: false, paths: ['b.txt'] }, { isPartial: true }]);
  expect(await call('turn.changes', { turn })).toMatchObject({ isUndone: true });
  for (const { id } of await history()) await call('changes.restore', { session: one.id, reversal: id });
  expect(repo.git('status', '--porcelain')).toBe('?? a.txt\n?? b.txt');
});

test('a merge into a checkout is not taken for the work of the agent that is busy there', async () => {
  const { repo, call, worker, show } = await testCheckout();
  const [one, other] = [await worker(), await worker({ worktree: true })];
  repo.commit({ 'landed.txt': 'landed\n' }, other.cwd);
  const { turn } = await one.turn(async () => {
    one.write({ 'before.txt': 'own\n' });
    await call('worktree.merge', { worktree: (await show(other.id)).worktree!.id });
    one.write({ 'after.txt': 'own\n' });
  });
  expect(pathsOf(await call('turn.changes', { turn }))).toEqual(['after.txt', 'before.txt']);
});

test('outside a repository a turn has no checkpoint, and says why', async () => {
  const { project, call, worker } = await testCheckout();
  const one = await worker({ cwd: project, agent: 'stand-in' });
  const { turn } = await one.turn(() => writeFiles(project, { 'a.txt': 'a\n' }));
  await expect(call('turn.undo', { turn })).rejects.toMatchObject(refusal('NO_CHECKPOINT', 'git repository'));
});
