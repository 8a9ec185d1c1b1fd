import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answerInTerminal, testCockpit } from '../support/cockpit';
import { repository, writeFiles } from '../support/repository';
import { bash, write } from '../support/scripted-model';

const pathsOf = ({ files }: { files: { path: string }[] }) => files.map(({ path }) => path);

test.each(['claude', 'codex', 'gemini'])(
  'each request of %s has its own changes, and is undone alone',
  async (agent) => {
    const cockpit = await testCockpit();
    const { sandbox, call } = cockpit;
    const repo = repository(sandbox);
    sandbox.model.script(
      'Do two things',
      [bash('touch first.txt; echo four >> app.txt')],
      [agent === 'codex' ? bash('touch second.txt') : write(join(repo.path, 'second.txt'), 'second\n')],
    );
    const session = await cockpit.start(agent, undefined, { cwd: repo.path });
    const { id: turn } = await cockpit.send(session, 'Do two things');
    const [first] = await cockpit.pending();
    await call('changes.checkpoint', { session });
    writeFiles(repo.path, { 'mine.txt': 'written while the card waits\n' });
    await sandbox.cli('approval', 'allow', first.id, '--fingerprint', first.fingerprint);
    await expect
      .poll(() => call('approval.list', {}))
      .toMatchObject([{ summary: expect.stringContaining('second.txt') }]);
    const [second] = await cockpit.pending();
    await call('changes.checkpoint', { session });
    await cockpit.allow(second);
    await call('turn.wait', { turn });

    expect(pathsOf(await call('approval.changes', { id: second.id }))).toEqual(['second.txt']);
    expect(pathsOf(await call('approval.changes', { id: first.id }))).toEqual(['app.txt', 'first.txt']);
    expect(await call('changes.blame', { session, path: 'app.txt' })).toMatchObject([
      { start: 4, turnId: turn, approvalId: first.id, decidedBy: 'operator' },
    ]);
    await call('approval.undo', { id: first.id });
    expect(repo.git('status', '--porcelain')).toBe('?? mine.txt\n?? second.txt');
    await expect.poll(sandbox.model.lastHeard).toContain('the operator undid');
    await call('turn.undo', { turn });
    expect(repo.git('status', '--porcelain')).toBe('?? mine.txt');
  },
);

test('a turn typed in the terminal is covered, with a request that is answered there', async () => {
  const cockpit = await testCockpit();
  const { sandbox, call } = cockpit;
  const repo = repository(sandbox);
  writeFiles(repo.path, { 'app.txt': 'mine\n' });
  sandbox.model.script('Append', [bash('echo more >> app.txt')]);
  const session = await cockpit.start('claude', undefined, { cwd: repo.path });
  await cockpit.enter(session, 'Append');
  const [request] = await cockpit.pending();
  await call('changes.checkpoint', { session });
  await answerInTerminal(cockpit, session, '1');
  await expect.poll(() => call('turn.list', { session })).toMatchObject([{ state: 'completed' }]);
  const [{ id: turn }] = await call('turn.list', { session });
  await expect
    .poll(() => call('changes.blame', { session, path: 'app.txt' }))
    .toContainEqual(
      expect.objectContaining({
        start: 2,
        removed: false,
        turnId: turn,
        approvalId: request.id,
        decidedBy: 'terminal',
      }),
    );
  await call('turn.undo', { turn });
  expect(readFileSync(join(repo.path, 'app.txt'), 'utf8')).toBe('mine\n');
});

test('Changes follows Claude Code into a worktree of its own making', async () => {
  const cockpit = await testCockpit();
  const { sandbox, call } = cockpit;
  const repo = repository(sandbox);
  const inner = join(repo.path, '.claude/worktrees/side');
  sandbox.model.script(
    'Work aside',
    [{ tool: 'EnterWorktree', input: { name: 'side' } }],
    [write(join(inner, 'aside.txt'), 'aside\n')],
  );
  const session = await cockpit.start('claude', undefined, { cwd: repo.path });
  const { id: turn } = await cockpit.send(session, 'Work aside');
  await cockpit.allow((await cockpit.pending())[0]);
  await call('turn.wait', { turn });

  expect(await call('changes.show', { session })).toMatchObject({ root: inner, files: [{ path: 'aside.txt' }] });
  const outside = await cockpit.start('shell', undefined, { cwd: repo.path, mode: undefined });
  expect((await call('changes.show', { session: outside })).files).toEqual([]);
  await call('turn.undo', { turn });
  expect(existsSync(join(inner, 'aside.txt'))).toBe(false);
});

test('what an agent writes without asking is its turn’s', async () => {
  const cockpit = await testCockpit();
  const { sandbox, call } = cockpit;
  const repo = repository(sandbox);
  sandbox.model.script('Edit', [write(join(repo.path, 'new.txt'), 'new\n')]);
  await call('profile.add', { name: 'free', agent: 'claude', args: ['--allowedTools=Write'] });
  const session = await cockpit.start('free', undefined, { cwd: repo.path });
  const { id: turn } = await cockpit.converse(session, 'Edit');
  expect(await call('changes.blame', { session, path: 'new.txt' })).toMatchObject([{ turnId: turn, approvalId: null }]);
});
