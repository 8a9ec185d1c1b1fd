import { existsSync, lstatSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit, type TestCockpit } from '../support/cockpit';
import { CLI, isRunning, readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';

const VERIFIED = { identity: { outcome: 'verified' } };
const CLAUDE = 'claude --permission-mode manual';

const adopt = async (cockpit: TestCockpit, pane: string) => (await cockpit.call('session.adopt', { pane })).id;

test('Claude Code is adopted, answered by one key and released, with the user’s tmux unchanged', async () => {
  const cockpit = await testCockpit();
  const { sandbox, call } = cockpit;
  const answersItself = `node ${CLI} --json session list > refusal`;
  sandbox.model.script('make the marker', [bash(`echo ran >> log; ${answersItself}`)], [bash('touch denied')]);
  const pane = await cockpit.inUserTmux(CLAUDE, { agent: 'claude', cwd: cockpit.project, ...VERIFIED });
  const [{ pid }] = await call('session.discover', {});
  const theirTmux = () =>
    [
      'show -g',
      'show -gw',
      'show -w',
      'show',
      'show-hooks -g',
      'show-environment',
      'list-buffers',
      'list-panes -a -F #{pane_id}#{window_layout}',
    ].map((line) => sandbox.userTmux(...line.split(' ')));
  const before = theirTmux();

  const [session, again] = await Promise.all([adopt(cockpit, pane), adopt(cockpit, pane)]);
  expect(again).toBe(session);
  const { terminal } = await cockpit.view(session);
  await expect.poll(() => terminal.cols).toBe(110);
  const { id: turn } = await cockpit.send(session, 'make the marker');
  const [first] = await cockpit.pending();
  await cockpit.kill();
  await cockpit.reopen();

  sandbox.userTmux('copy-mode', '-t', pane);
  await expect(cockpit.allow(first)).rejects.toMatchObject({ code: 'TERMINAL_NOT_READY' });
  sandbox.userTmux('send-keys', '-t', pane, '-X', 'cancel');
  await cockpit.allow(first);
  await cockpit.untilSettled(first.id, { state: 'delivered' });
  const [second] = await cockpit.pending();
  await cockpit.deny(second);
  await cockpit.untilSettled(second.id, { state: 'delivered', outcome: 'Denied' });
  await cockpit.untilTurn(turn, { state: 'interrupted' });
  expect([readIfThere(cockpit.project, 'log'), readIfThere(cockpit.project, 'denied')]).toEqual(['ran\n', null]);
  expect(readIfThere(cockpit.project, 'refusal')).toContain('FORBIDDEN');

  await call('session.release', { session });
  await expect.poll(() => sandbox.userTmux('list-clients')).toBe('');
  expect(await isRunning(pid)).toBe(true);
  expect(theirTmux()).toEqual(before);
  await expect(call('session.resume', { session })).rejects.toMatchObject({
    code: 'RESUME_BLOCKED',
    details: { blockers: [{ pane: { id: pane } }] },
  });
  for (const state of ['released', 'still adopted']) {
    await call('session.archive', { session });
    expect(await call('session.adopt', { pane }), state).toMatchObject({ id: session, archivedAt: null });
  }
});

test('a new file is allowed by key, and a pane that moves to another tmux session is let go of', async () => {
  const cockpit = await testCockpit();
  const { sandbox } = cockpit;
  const file_path = join(sandbox.folder('project/notes'), 'new.txt');
  sandbox.model.script('write it', [{ tool: 'Write', input: { file_path, content: 'hello' } }], 'hang');
  const pane = await cockpit.inUserTmux(CLAUDE, VERIFIED);
  const session = await adopt(cockpit, pane);
  const { id } = await cockpit.send(session, 'write it');
  await cockpit.allow((await cockpit.pending())[0]);
  await expect.poll(() => readIfThere(file_path)).toBe('hello');

  sandbox.userTmux('new-session', '-d', '-s', 'other', ';', 'move-window', '-s', pane, '-t', 'other:9');
  await cockpit.until(session, { reason: expect.stringContaining('Adopt it again') });
  await cockpit.untilTurn(id, { state: 'closed' });
  expect(await adopt(cockpit, pane)).toBe(session);
});

test('a message waits for a draft, and never reaches the shell that a dead agent leaves', async () => {
  const cockpit = await testCockpit();
  const pane = await cockpit.inUserTmux(CLAUDE, VERIFIED);
  const [{ pid }] = await cockpit.call('session.discover', {});
  const session = await adopt(cockpit, pane);
  await cockpit.untilShown(session, 'mode on');
  await cockpit.type(session, 'half a thought');
  await cockpit.untilShown(session, 'half a thought');
  const { id } = await cockpit.send(session, 'touch reached-the-shell');
  await cockpit.untilTurn(id, { state: 'queued', reason: 'You have unsent text in its terminal' });

  process.kill(pid, 'SIGKILL');
  await cockpit.until(session, { process: 'exited', reason: 'It left its pane' });
  await cockpit.untilTurn(id, { state: 'queued', reason: 'The session is not running' });
  expect(cockpit.sandbox.userTmux('capture-pane', '-p', '-t', pane)).not.toContain('reached-the-shell');
  await cockpit.call('session.resume', { session });
  await cockpit.untilTurn(id, { state: 'completed' });
  expect(await cockpit.show(session)).toMatchObject({ adopted: false, mode: 'manual' });
});

test('a question is left to the terminal, until our hook is installed, which is reversible', async () => {
  const cockpit = await testCockpit();
  const { sandbox, call } = cockpit;
  const [link, real] = [join(sandbox.home, '.claude/settings.json'), join(sandbox.home, 'dotfile.json')];
  const theirs = {
    model: 'opus',
    hooks: { PermissionRequest: [{ matcher: 'Glob', hooks: [{ type: 'command', command: 'true' }] }] },
  };
  mkdirSync(join(sandbox.home, '.claude'));
  symlinkSync(real, link);
  writeFileSync(real, '{ broken');
  await expect(call('agent.install-hooks', { name: 'claude' })).rejects.toMatchObject({ code: 'SETTINGS_UNREADABLE' });
  expect(readFileSync(real, 'utf8')).toBe('{ broken');
  writeFileSync(real, JSON.stringify(theirs));

  const options = ['SQLite', 'Postgres'].map((label) => ({ label, description: label }));
  const questions = [{ question: 'Which database?', header: 'Database', multiSelect: false, options }];
  sandbox.model.script('ask me', [{ tool: 'AskUserQuestion', input: { questions } }]);
  const without = await adopt(cockpit, await cockpit.inUserTmux(CLAUDE, VERIFIED));
  await cockpit.send(without, 'ask me');
  await cockpit.until(without, { dialog: 'It has a question for you' });
  expect(await call('approval.list', { all: true })).toEqual([]);

  for (let times = 0; times < 2; times++) await call('agent.install-hooks', { name: 'claude' });
  expect(JSON.parse(readFileSync(real, 'utf8')).hooks.PermissionRequest).toHaveLength(2);
  const hooked = await adopt(cockpit, await cockpit.inUserTmux(CLAUDE, VERIFIED));
  const { id } = await cockpit.converse(hooked, 'ask me');
  await call('turn.respond', { turn: id, text: 'DuckDB, actually' });
  await cockpit.untilTurn(id, { state: 'completed' });
  expect(sandbox.model.lastHeard()).toContain('DuckDB, actually');

  await call('agent.remove-hooks', { name: 'claude' });
  expect([lstatSync(link).isSymbolicLink(), JSON.parse(readFileSync(real, 'utf8'))]).toEqual([true, theirs]);
});

test('an embedded Codex is known by its lock, takes pasted turns, and holds one back at a dialog', async () => {
  const cockpit = await testCockpit();
  const { model } = cockpit.sandbox;
  model.suggestTitle('First topic');
  model.script('make the marker', [bash('touch made')]);
  // As in most terminals, it learns the background colour, and draws its composer differently.
  const pane = await cockpit.inUserTmux("tmux set -g window-style 'fg=#dddddd,bg=#101820'; codex --no-daemon", {
    agent: 'codex',
    identity: { source: 'codex-lock' },
  });
  const session = await adopt(cockpit, pane);
  const { state, nativeId: first } = await cockpit.converse(session, '!touch ran\n/clear @someone');
  expect([state, existsSync(join(cockpit.project, 'ran'))]).toEqual(['completed', false]);
  await cockpit.until(session, { title: 'First topic' });

  model.suggestTitle('Second topic');
  await cockpit.enter(session, '/clear');
  await expect.poll(() => cockpit.nativeId(session)).not.toBe(first);
  const { id } = await cockpit.send(session, 'make the marker');
  await cockpit.pending();
  const held = await cockpit.send(session, 'must not approve');
  await cockpit.untilTurn(held.id, { state: 'queued', reason: 'A request waits for your answer' });
  await cockpit.call('turn.cancel', { turn: held.id });
  await cockpit.call('turn.cancel', { turn: id });
  await cockpit.untilTurn(id, { state: 'cancelled' });
  expect(existsSync(join(cockpit.project, 'made'))).toBe(false);

  await cockpit.call('session.stop', { session });
  await expect
    .poll(() => cockpit.sandbox.userTmux('display', '-p', '-t', pane, '#{pane_current_command}'))
    .toBe('bash');
});

test('an embedded Codex is answered by a key: from a card across a kill, by a rule, and in its terminal', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project, call } = cockpit;
  const long = `echo ${'word '.repeat(30)}>> allowed`;
  sandbox.model.script('first', [bash(long)], [bash('touch ruled')], [bash('touch denied')]);
  sandbox.model.script('second', [bash('touch typed')]);
  await call('rule.add', { cwd: [project], argv: ['touch', 'ruled'] });
  const session = await adopt(cockpit, await cockpit.inUserTmux('codex --no-daemon', VERIFIED));
  const turn = await cockpit.send(session, 'first');
  const [request] = await cockpit.pending();
  expect(request).toMatchObject({ cwd: project, detail: { command: long } });
  await cockpit.kill();
  await cockpit.reopen();
  await cockpit.allow(request);
  await cockpit.untilSettled(request.id, { state: 'delivered' });

  await expect.poll(() => call('approval.list', {})).toMatchObject([{ detail: { command: 'touch denied' } }]);
  const denied = await cockpit.deny((await cockpit.pending())[0]);
  await cockpit.untilSettled(denied.id, { state: 'delivered', decision: 'deny' });
  await cockpit.untilTurn(turn.id, { state: 'interrupted' });

  await cockpit.send(session, 'second');
  const [typed] = await cockpit.pending();
  await cockpit.type(session, 'y');
  await cockpit.untilSettled(typed.id, { state: 'answered_elsewhere', outcome: 'Allowed in the terminal' });
  expect(readIfThere(project, 'allowed')).toBe(`${'word '.repeat(30).trim()}\n`);
  expect(['ruled', 'denied', 'typed'].map((name) => readIfThere(project, name))).toEqual(['', null, '']);
});

test('Codex on the shared daemon is confirmed, approved, and stopped without touching the other thread', async () => {
  const cockpit = await testCockpit();
  const { sandbox, call } = cockpit;
  sandbox.model.script('first job', [bash(`node ${CLI} --json session list > refusal`)], 'hang');
  sandbox.model.script('second job', [bash('touch second')]);
  const sessions = [];
  for (const title of ['First job', 'Second job']) {
    const session = await adopt(
      cockpit,
      await cockpit.inUserTmux('codex', { identity: { outcome: 'unconfirmed', candidates: [{}] } }),
    );
    sandbox.model.suggestTitle(title);
    const { id } = await cockpit.send(session, title.toLowerCase());
    await cockpit.untilTurn(id, { state: 'queued', reason: expect.stringContaining('Confirm') });
    await expect(call('session.confirm', { session, conversation: 'made-up' })).rejects.toMatchObject({
      code: 'NOT_A_CANDIDATE',
    });
    const [{ nativeId }] = (await call('session.verify', { session })).candidates;
    await call('session.confirm', { session, conversation: nativeId });
    await cockpit.until(session, { title, identity: { outcome: 'verified', source: 'codex-daemon', nativeId } });
    sessions.push({ session, turn: id });
  }
  const [first, second] = sessions;
  const requests = await cockpit.pending(2);
  expect(requests.map(({ sessionId }) => sessionId)).toEqual([first.session, second.session]);
  await cockpit.allow(requests[0]);
  await expect.poll(() => readIfThere(cockpit.project, 'refusal')).toContain('FORBIDDEN');

  // The first pane started the daemon, and is its parent.
  await call('session.stop', { session: first.session });
  await cockpit.untilTurn(first.turn, { state: 'interrupted' });
  expect(await sandbox.isRunning('--managed-daemon')).toBe(true);
  await cockpit.allow(requests[1]);
  await cockpit.untilTurn(second.turn, { state: 'completed' });
  expect(existsSync(join(cockpit.project, 'second'))).toBe(true);
});
