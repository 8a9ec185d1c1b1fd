import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { failsWith, testCockpit } from '../support/cockpit';
import { addHost } from '../support/linked';
import { bash, think, write } from '../support/scripted-model';

describe.each([
  ['claude', '.claude/projects'],
  ['codex', '.codex/sessions'],
])('%s', (agent, logs) => {
  test('all that it did is read from its log, with who allowed it, and outlasts that log', async () => {
    const cockpit = await testCockpit();
    const { call, sandbox, project } = cockpit;
    const file = join(project, 'a.txt');
    const create =
      agent === 'claude'
        ? write(file, 'new line\n')
        : bash(`apply_patch <<'E'\n*** Begin Patch\n*** Add File: a.txt\n+new line\n*** End Patch\nE`);
    const command = 'mkdir made && echo answer-$((6*7))';
    sandbox.model.script(
      'do it all',
      [think('Let me see'), bash(command)],
      [create],
      [bash('mkdir not')],
      ['**All** done'],
    );
    const session = await cockpit.start(agent, 'do it all');
    for (const answer of [cockpit.allow, cockpit.allow, cockpit.deny]) await answer((await cockpit.pending())[0]);
    await cockpit.until(session, {
      latest: 'All done',
      model: expect.any(String),
      context: { used: expect.any(Number) },
    });

    await call('session.stop', { session });
    await cockpit.transcript(session);
    rmSync(join(sandbox.home, logs), { recursive: true });
    expect(await cockpit.transcript(session)).toMatchObject([
      { type: 'prompt', text: expect.stringContaining('do it all') },
      { type: 'thought', text: 'Let me see' },
      { call: { kind: 'execute', title: command, status: 'completed', output: expect.stringContaining('answer-42') } },
      { call: { kind: 'edit', files: [{ change: 'create', diff: expect.arrayContaining(['+new line']) }] } },
      { call: { title: 'mkdir not', permission: 'deny' } },
      { type: 'message', text: '**All** done' },
    ]);
    const { text } = await call('session.transcript', { session });
    expect(text.match(/(Allowed|Denied) by you/g)).toEqual(['Allowed by you', 'Allowed by you', 'Denied by you']);
    expect(await call('search', { text: 'answer-42' })).toContainEqual(
      expect.objectContaining({ kind: 'conversation' }),
    );
  });
});

test.for(['claude', 'codex', 'gemini'])('%s’s failures reach the inbox by kind, in plain words', async (agent) => {
  const cockpit = await testCockpit();
  const resetsAt = Math.ceil(Date.now() / 1_000 + 3_600) * 1_000;
  const session = await cockpit.start(agent);
  for (const [kind, reply] of [
    ['failed', 'fail'],
    ['login', 'login'],
    ['limited', { resetsAt }],
  ] as const) {
    cockpit.sandbox.model.script(`be ${kind}`, reply);
    const { state, reason } = await cockpit.converse(session, `be ${kind}`);
    expect([state, reason]).toEqual(['failed', expect.stringMatching(/^[^{}]+$/)]);
    expect(await cockpit.call('inbox.list', {})).toMatchObject([{ kind }]);
  }
  if (agent === 'codex')
    await cockpit.until(session, { failure: { resetsAt }, limits: [{ usedPercent: 100, resetsAt }] });
});

test('a subagent of Claude Code’s has a conversation of its own, which is searched too', async () => {
  const cockpit = await testCockpit();
  const { model } = cockpit.sandbox;
  const input = { description: 'Look around', prompt: 'survey the land', subagent_type: 'general-purpose' };
  model.script('delegate', [{ tool: 'Agent', input }], ['It is back.']);
  model.script('survey the land', [think('A secret aside'), 'Flat.']);
  const session = await cockpit.start('claude', undefined, { mode: 'acceptEdits' });
  await cockpit.converse(session, 'delegate');
  const { subagent } = (await cockpit.transcript(session)).find(({ type }) => type === 'tool').call;
  await expect
    .poll(() => cockpit.call('search', { text: 'secret aside' }))
    .toMatchObject([{ place: { thread: subagent } }]);
  expect(await cockpit.transcript(session, subagent)).toMatchObject([
    { text: 'survey the land' },
    {},
    { text: 'Flat.' },
  ]);
});

test('a host’s finished work is in the inbox here, and its conversation is read and followed from here', async () => {
  const cockpit = await testCockpit();
  const host = await addHost(cockpit, 'build');
  host.sandbox.model.script('report', ['All is well.']);
  const session = await host.start('claude', 'report');
  const inbox = () => cockpit.call('inbox.list', {});
  await expect.poll(inbox).toMatchObject([{ kind: 'finished', host: 'build', sessionId: session }]);
  await cockpit.call('inbox.dismiss', { id: (await inbox())[0].id });
  expect(await inbox()).toEqual([]);

  const { entries, end } = await cockpit.call('transcript.page', { session });
  expect(entries).toContainEqual(expect.objectContaining({ text: 'All is well.' }));
  const pushed: object[] = [];
  cockpit.served().client.listen((message) => message.type === 'transcript' && pushed.push(...message.entries));
  await cockpit.call('transcript.open', { view: 'mine', sessionId: session, from: end });
  await cockpit.send(session, 'thanks');
  await expect.poll(() => pushed).toContainEqual(expect.objectContaining({ type: 'message', text: 'Done.' }));
  expect(pushed).not.toContainEqual(expect.objectContaining({ text: 'All is well.' }));
});

test('a failed turn is not retried in another conversation', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('delete the rows', 'fail');
  const session = await cockpit.start('claude');
  const { id, nativeId } = await cockpit.converse(session, 'delete the rows');
  await cockpit.enter(session, '/clear');
  await expect.poll(() => cockpit.nativeId(session)).not.toBe(nativeId);
  expect(await cockpit.sandbox.cli('turn', 'retry', id)).toMatchObject(failsWith('TURN_STATE', 'gone on'));
});

test('a retry does not repeat the message of an ACP agent that had run a command for it', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('charge it', [bash('mkdir charged')], 'fail');
  const { id: turn } = await cockpit.send(await cockpit.start('gemini'), 'charge it');
  await cockpit.allow((await cockpit.pending())[0]);
  await cockpit.untilTurn(turn, { state: 'failed' });
  expect(await cockpit.call('turn.retry', { turn })).toMatchObject({ text: 'Continue' });
});

test('Claude Code’s to-do list is one list that is kept up to date', async () => {
  const cockpit = await testCockpit(({ env }) => void (env.CLAUDE_CODE_ENABLE_TODO_TOOLS = '1'));
  const create = (subject: string) => [{ tool: 'TaskCreate', input: { subject, description: subject } }];
  const update = (taskId: string, status: string) => [{ tool: 'TaskUpdate', input: { taskId, status } }];
  cockpit.sandbox.model.script(
    'plan it',
    ...['Read', 'Write', 'Rest'].map(create),
    update('1', 'completed'),
    update('3', 'deleted'),
  );
  const session = await cockpit.start('claude');
  await cockpit.converse(session, 'plan it');
  const steps = [
    { text: 'Read', status: 'completed' },
    { text: 'Write', status: 'pending' },
  ];
  expect((await cockpit.transcript(session)).filter(({ type }) => type === 'plan')).toMatchObject([{ steps }]);
});
