// What Claude Code and Codex offer in their own footers and menus, done in a session.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findTranscript } from '../../main/agents/claude/conversations';
import { testCockpit, type TestCockpit } from '../support/cockpit';
import { bash } from '../support/scripted-model';

const LEFT = '\x1b[D';
const turnsOf = (cockpit: TestCockpit, session: string) => expect.poll(() => cockpit.call('turn.list', { session }));

async function adopt(cockpit: TestCockpit, command: string) {
  const pane = await cockpit.inUserTmux(command, { identity: { outcome: 'verified' } });
  return (await cockpit.call('session.adopt', { pane })).id;
}

/** An agent drops keys while it redraws, so this presses until the screen shows their effect. */
async function pressUntil(cockpit: TestCockpit, session: string, keys: string, effect: RegExp) {
  const press = async () => {
    const screen = await cockpit.read(session);
    if (!effect.test(screen)) await cockpit.type(session, keys);
    return screen;
  };
  await expect.poll(press, { interval: 700 }).toMatch(effect);
}

/** The session's next request is a card, and its turn is followed to the end. */
async function stillAsksAndCompletes(cockpit: TestCockpit, session: string) {
  cockpit.sandbox.model.script('make the marker', [bash('echo ran >> log')], ['The marker is made.']);
  const { id } = await cockpit.send(session, 'make the marker');
  await cockpit.allow((await cockpit.pending())[0]);
  await cockpit.untilTurn(id, { state: 'completed', result: { message: 'The marker is made.' } });
  await cockpit.until(session, { activity: 'idle', identity: { outcome: 'verified' } });
  return cockpit.turn(id);
}

test('Left on Claude Code’s empty prompt leaves the conversation where it is', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('claude');
  const { nativeId } = await cockpit.converse(session, 'hello');
  await cockpit.until(session, { activity: 'idle' });
  await cockpit.type(session, LEFT);
  expect(await stillAsksAndCompletes(cockpit, session)).toMatchObject({ nativeId });
});

test('an adopted Claude Code that moved to its daemon is not verified, and resumes with its later turns', async () => {
  const cockpit = await testCockpit();
  const { sandbox } = cockpit;
  const session = await adopt(cockpit, 'claude');
  const { nativeId } = await cockpit.converse(session, 'the first topic');
  await pressUntil(cockpit, session, LEFT, /moved to the background/);
  const reason = expect.stringContaining('background daemon');
  await cockpit.until(session, { activity: 'unknown', identity: { outcome: 'unconfirmed', reason } });

  await cockpit.type(session, '\x1b');
  await cockpit.untilShown(session, /❯ the first topic[^]*❯\u00a0/);
  sandbox.model.script('the second topic', ['Said in the background.']);
  await cockpit.type(session, '\x1b[200~the second topic\x1b[201~');
  await cockpit.untilShown(session, '❯\u00a0the second topic');
  await cockpit.type(session, '\r');
  await cockpit.untilShown(session, /Said in the background[^]* for \S+s\b/);
  await cockpit.call('session.stop', { session });
  await expect(cockpit.call('session.resume', { session })).rejects.toMatchObject({ code: 'RESUME_BLOCKED' });

  const claude = (...args: string[]) =>
    execFileSync(join(sandbox.home, 'tools/claude'), args, { env: sandbox.env, encoding: 'utf8' });
  claude('stop', JSON.parse(claude('agents', '--json'))[0].sessionId.slice(0, 8));
  await expect
    .poll(() => cockpit.call('session.resume', { session }).catch((error) => error.message))
    .toMatchObject({ process: 'live' });
  expect((await cockpit.converse(session, 'go on')).nativeId).not.toBe(nativeId);
  expect(sandbox.model.lastHeard()).toMatch(/the first topic.*the second topic/);
});

test('Claude Code is followed through /compact, /branch and /rewind', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('claude');
  const { nativeId } = await cockpit.converse(session, 'the first topic');
  await cockpit.converse(session, 'the second topic');
  await cockpit.enter(session, '/compact');
  await cockpit.untilShown(session, 'Compacted');
  await cockpit.enter(session, '/branch');
  await expect.poll(() => cockpit.nativeId(session)).not.toBe(nativeId);
  await cockpit.converse(session, 'a wrong turn');
  // What Claude Code notes in the conversation that it has left can come after the new one was copied.
  await cockpit.transcript(session);
  const left = (await findTranscript(join(cockpit.sandbox.home, '.claude'), nativeId!))!;
  appendFileSync(left, `${JSON.stringify({ type: 'mode', mode: 'normal', sessionId: nativeId })}\n`);
  await cockpit.transcript(session);

  await cockpit.enter(session, '/rewind');
  await cockpit.until(session, { activity: 'waiting' });
  await pressUntil(cockpit, session, '\x1b[A', /❯ a wrong turn\n(?![^]*Done\.)/);
  await pressUntil(cockpit, session, '\r', /❯\u00a0a wrong turn/);
  await cockpit.type(session, '\x15');
  await stillAsksAndCompletes(cockpit, session);
  expect(cockpit.sandbox.model.lastHeard()).not.toContain('a wrong turn');
  await turnsOf(cockpit, session).toMatchObject(Array(4).fill({ origin: 'cockpit', state: 'completed' }));
  const items = await cockpit.transcript(session);
  expect(new Set(items.flatMap(({ kind }) => kind ?? []))).toEqual(new Set(['compacted', 'switched', 'rewound']));
  expect(items.filter(({ undone }) => undone).map(({ text }) => text.trim())).toEqual(['a wrong turn', 'Done.']);
});

test('a slash command or a shell command that Claude Code answers is a turn, as it was typed', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('claude');
  await cockpit.enter(session, '/init briefly');
  await turnsOf(cockpit, session).toMatchObject([{ text: '/init briefly', state: 'completed' }]);
  await cockpit.until(session, { activity: 'idle' });
  await cockpit.type(session, '\x1b[200~!echo hi\x1b[201~');
  await cockpit.untilShown(session, /^!\secho hi/m);
  await cockpit.type(session, '\r');
  const result = { tokens: { input: 1200 } };
  await turnsOf(cockpit, session).toMatchObject([{}, { text: '!echo hi', state: 'completed', result }]);
});

test('the tokens of Claude Code’s /fork count for the turn that reports on it', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('claude');
  await cockpit.converse(session, 'hello');
  await cockpit.enter(session, '/fork look around');
  await turnsOf(cockpit, session).toMatchObject([
    { result: { tokens: { input: 1200 } } },
    { origin: 'agent', state: 'completed', result: { tokens: { input: 2400 } } },
  ]);
});

test('an adopted Claude Code is followed into a worktree of its own', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  const git = (...args: string[]) => execFileSync('git', args, { cwd: project, env: sandbox.env });
  git('init', '--quiet');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--allow-empty', '-m', 'Begin');
  sandbox.model.script('step aside', [{ tool: 'EnterWorktree', input: { name: 'aside' } }], ['I am there.']);
  const session = await adopt(cockpit, 'claude --permission-mode manual');
  const { id } = await cockpit.send(session, 'step aside');
  await cockpit.untilTurn(id, { state: 'completed', result: { message: 'I am there.' } });
  await stillAsksAndCompletes(cockpit, session);
  expect(existsSync(join(project, '.claude/worktrees/aside/log'))).toBe(true);
});

async function rewindCodex(cockpit: TestCockpit, session: string) {
  await cockpit.converse(session, 'the first topic');
  await cockpit.converse(session, 'a wrong turn');
  await cockpit.untilShown(session, /a wrong turn[^]*Worked for/);
  await pressUntil(cockpit, session, '\x1b', /Browsing transcript/);
  await cockpit.type(session, '\r');
  await cockpit.untilShown(session, /› a wrong turn\n─/);
  await cockpit.type(session, '\x15');
}

test('Codex is followed through a rewind, and resumes after it', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('codex');
  await rewindCodex(cockpit, session);
  await stillAsksAndCompletes(cockpit, session);
  await cockpit.call('session.stop', { session });
  await cockpit.call('session.resume', { session });
  expect(await cockpit.converse(session, 'go on')).toMatchObject({ state: 'completed' });
  expect(cockpit.sandbox.model.lastHeard()).toMatch(/^(?!.*a wrong turn).*the first topic.*make the marker/);
  const steps = (await cockpit.transcript(session)).flatMap(({ type, text, kind }) =>
    type === 'prompt' ? text : (kind ?? []),
  );
  expect(steps).toEqual(['the first topic', 'a wrong turn', 'rewound', 'make the marker', 'go on']);
});

test('an embedded Codex is followed through a rewind', async () => {
  const cockpit = await testCockpit();
  const session = await adopt(cockpit, 'codex --no-daemon');
  await rewindCodex(cockpit, session);
  expect(await cockpit.converse(session, 'go on')).toMatchObject({ state: 'completed' });
});

test('Codex is followed through /compact, /review, /fork and /resume, and keeps its mode', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('codex');
  const { nativeId } = await cockpit.converse(session, 'the first topic');
  await cockpit.untilShown(session, 'Worked for');
  await cockpit.enter(session, '/compact');
  await cockpit.untilShown(session, /Context compacted[^]*Worked for/);
  await cockpit.enter(session, '/review the names');
  await turnsOf(cockpit, session).toMatchObject([
    {},
    {},
    { text: 'the names', state: 'completed', result: { tokens: { input: 1200 } } },
  ]);
  await cockpit.untilShown(session, /review finished(?![^]*to interrupt)/);
  await cockpit.enter(session, '/fork');
  await expect.poll(() => cockpit.nativeId(session)).not.toBe(nativeId);
  await stillAsksAndCompletes(cockpit, session);
  expect(await cockpit.show(session)).toMatchObject({ mode: 'read-only' });
  await cockpit.untilShown(session, /The marker is made\.(?![^]*to interrupt)/);
  await cockpit.enter(session, `/resume ${nativeId}`);
  await cockpit.until(session, { identity: { outcome: 'verified', nativeId } });
  await turnsOf(cockpit, session).toMatchObject(Array(4).fill({ state: 'completed' }));
});

test('a Codex review can be cancelled', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('the long way', 'hang');
  const session = await cockpit.start('codex');
  await cockpit.converse(session, 'hello');
  await cockpit.untilShown(session, 'Worked for');
  await cockpit.enter(session, '/review the long way');
  await turnsOf(cockpit, session).toMatchObject([{}, { state: 'working' }]);
  const [, { id }] = await cockpit.call('turn.list', { session });
  await cockpit.call('turn.cancel', { turn: id });
  await cockpit.untilTurn(id, { state: 'cancelled' });
});

test('a request in Codex’s side conversation makes the session wait for you', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('make the marker', [bash('touch made')]);
  const session = await cockpit.start('codex');
  await cockpit.converse(session, 'hello');
  await cockpit.untilShown(session, 'Worked for');
  await cockpit.enter(session, '/side make the marker');
  await cockpit.until(session, { activity: 'waiting', identity: { outcome: 'unconfirmed' } });
});
