import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { failsWith, testCockpit } from '../support/cockpit';
import { PNG, readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';

test.for(['claude', 'codex'])('%s runs its own commands only by their verb, and not while it works', async (agent) => {
  const cockpit = await testCockpit();
  const { cli, model } = cockpit.sandbox;
  const session = await cockpit.start(agent);
  model.script('take long', 'hang');
  const { id } = await cockpit.send(session, 'take long');
  await cockpit.untilTurn(id, { state: 'working' });
  expect(await cli('session', 'command', session, '/compact')).toMatchObject(failsWith('AGENT_NOT_READY', 'working'));
  expect(await cli('turn', 'cancel', id, '--queued')).toMatchObject(failsWith('TURN_STATE', 'too late'));
  model.script('take long', ['Done.']);
  await cockpit.call('turn.cancel', { turn: id });
  await cockpit.converse(session, 'hello');
  await cockpit.until(session, { activity: 'idle' });

  expect(await cli('session', 'command', session, 'compact')).toMatchObject(failsWith('TEXT_REFUSED'));
  expect(await cli('session', 'command', session, '/compact')).toEqual({});
  await expect.poll(() => cockpit.transcript(session)).toContainEqual(expect.objectContaining({ kind: 'compacted' }));
});

test('Claude Code’s commands include the project’s own, which run with their arguments', async () => {
  const cockpit = await testCockpit();
  mkdirSync(join(cockpit.project, '.claude/commands/git'), { recursive: true });
  writeFileSync(
    join(cockpit.project, '.claude/commands/git/ship.md'),
    '---\r\ndescription: "Ship it"\r\n---\r\nShip to $ARGUMENTS',
  );
  const session = await cockpit.start('claude');
  await cockpit.until(session, { activity: 'idle' });
  expect(await cockpit.call('session.commands', { session })).toContainEqual({
    name: 'git:ship',
    description: 'Ship it',
  });
  await cockpit.call('session.command', { session, text: '/git:ship staging' });
  await expect.poll(() => cockpit.sandbox.model.lastHeard()).toContain('Ship to staging');
});

test('an ACP agent lists its commands, and is sent none as a message', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('opencode');
  await expect
    .poll(() => cockpit.call('session.commands', { session }))
    .toContainEqual(expect.objectContaining({ name: 'init' }));
  expect(await cockpit.sandbox.cli('send', session, '/init')).toMatchObject(
    failsWith('TEXT_REFUSED', 'session command'),
  );
  await cockpit.call('session.command', { session, text: '/init' });
  await expect.poll(() => cockpit.sandbox.model.lastHeard()).toContain('AGENTS.md');
});

test.for(['claude', 'codex', 'gemini'])(
  '%s gets an image with its message, and the conversation shows it',
  async (agent) => {
    const cockpit = await testCockpit();
    const image = join(cockpit.project, 'a shot.png');
    writeFileSync(image, PNG);
    const session = await cockpit.start(agent);
    const { cli, model } = cockpit.sandbox;
    expect(await cli('send', session, 'look', '--image', `${image}.png`)).toMatchObject(failsWith('FILE_NOT_FOUND'));
    expect(await cli('send', session, 'look at this', '--image', image, '--wait')).toMatchObject({
      state: 'completed',
    });
    expect(model.lastRequest()).toContain('iVBORw0KGgo');
    await expect
      .poll(async () => (await cockpit.transcript(session)).map(({ type }) => type).sort())
      .toEqual(['image', 'message', 'prompt']);
  },
);

test('a message steers the turn that Codex is working on', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('build it', [bash('mkdir built')]);
  const session = await cockpit.start('codex');
  const { id: turn } = await cockpit.send(session, 'build it');
  const [request] = await cockpit.pending();
  await cockpit.call('turn.steer', { turn, text: 'and keep it small' });
  await cockpit.allow(request);
  await cockpit.untilTurn(turn, { state: 'completed' });
  expect(cockpit.sandbox.model.lastHeard()).toContain('and keep it small');
  expect(await cockpit.call('turn.list', { session })).toHaveLength(1);
  expect(await cockpit.call('draft.list', {})).toEqual([]);
});

test.for([
  ['claude', 'haiku', 'sonnet'],
  ['codex', 'first-model', 'second-model'],
])('%s starts on a chosen model, changes it, and keeps the change on a resume', async ([agent, first, second]) => {
  const cockpit = await testCockpit();
  const session = await cockpit.start(agent, undefined, { model: first });
  async function uses(model: string) {
    await cockpit.converse(session, 'hello');
    expect(JSON.parse(cockpit.sandbox.model.lastRequest()).model).toContain(model);
    await cockpit.until(session, {
      activity: 'idle',
      model: expect.stringContaining(model),
      context: { size: expect.any(Number) },
    });
  }
  await uses(first);
  await cockpit.call('session.set-option', { session, option: 'model', value: second });
  await uses(second);
  await cockpit.call('session.stop', { session });
  await cockpit.call('session.resume', { session });
  await uses(second);
  expect(
    readIfThere(cockpit.sandbox.home, '.claude/settings.json') +
      readIfThere(cockpit.sandbox.home, '.codex/config.toml'),
  ).not.toContain(second);
});

test('Gemini CLI’s model is one of its options', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('gemini');
  await cockpit.until(session, { activity: 'idle' });
  const { choices, value } = (await cockpit.call('session.options', { session })).find(({ id }) => id === 'model')!;
  const other = choices.findLast((choice) => choice.value !== value)!.value;
  await cockpit.call('session.set-option', { session, option: 'model', value: other });
  await cockpit.until(session, { model: other });
});

test('a subscriber’s Claude Code reports its cost and limits, and their own status line works on, also once changed', async () => {
  const cockpit = await testCockpit(({ env }) => {
    env.CLAUDE_CODE_OAUTH_TOKEN = env.ANTHROPIC_API_KEY;
    delete env.ANTHROPIC_API_KEY;
  });
  const { home, data, model } = cockpit.sandbox;
  const setStatusLine = (folder: string, word: string) => {
    mkdirSync(join(folder, '.claude'), { recursive: true });
    const command = `grep -q session_id && echo "${word}'s $((6*7))" # a comment`;
    writeFileSync(join(folder, '.claude/settings.json'), JSON.stringify({ statusLine: { type: 'command', command } }));
  };
  setStatusLine(home, 'user');
  const session = await cockpit.start('claude');
  await cockpit.converse(session, 'hello');
  await cockpit.until(session, { estimatedCost: expect.any(Number), limits: [{ minutes: 300, usedPercent: 25 }] });
  await cockpit.untilShown(session, "user's 42");
  setStatusLine(cockpit.project, 'project');
  await expect
    .poll(() => cockpit.converse(session, 'again').then(() => cockpit.read(session)))
    .toContain("project's 42");

  const resetsAt = Math.ceil(Date.now() / 1_000 + 3_600) * 1_000;
  model.script('too much', { resetsAt });
  await cockpit.converse(session, 'too much');
  await cockpit.until(session, { failure: { kind: 'limited', resetsAt } });
  await cockpit.call('session.stop', { session });
  await cockpit.call('session.delete', { session });
  expect(['status-lines', 'transcripts'].flatMap((folder) => readdirSync(join(data, folder)))).toEqual([]);
});

test('a steering message that Codex never took in returns to the message box', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('take long', 'hang');
  const { id: turn } = await cockpit.send(await cockpit.start('codex'), 'take long');
  await expect.poll(() => cockpit.sandbox.model.answered('take long')).toBe(1);
  expect(await cockpit.call('turn.steer', { turn, text: 'smaller' })).toMatchObject({ steering: ['smaller'] });
  await cockpit.call('turn.cancel', { turn });
  await expect.poll(() => cockpit.call('draft.list', {})).toMatchObject([{ name: 'message', value: 'smaller' }]);
});
