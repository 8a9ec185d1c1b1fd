import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { CLI } from '../support/sandbox';
import { bash } from '../support/scripted-model';

test.each(['claude', 'codex'])('the history says that guidance with a stop never reached %s', async (agent) => {
  const cockpit = await testCockpit();
  const { model, run } = cockpit.sandbox;
  model.script('stop me', [bash('touch stopped')], 'hang');
  const session = await cockpit.start(agent);
  const turn = await cockpit.send(session, 'stop me');
  const [{ id, fingerprint }] = await cockpit.pending();
  const { stdout } = await run(['approval', 'deny', id, '--fingerprint', fingerprint, '--stop', '--reason=Marmalade']);
  await cockpit.untilTurn(turn.id, { state: 'interrupted' });
  model.script('go on', ['Fine.']);
  await cockpit.converse(session, 'go on');

  expect(model.lastHeard()).not.toContain('Marmalade');
  expect(await cockpit.approval(id)).toMatchObject({ reason: null, unsentReason: 'Marmalade' });
  expect(stdout).toContain('not sent');
});

test('the history lists an edited command as it ran', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('make a file', [bash('touch theirs')]);
  await cockpit.start('claude', 'make a file');
  const [request] = await cockpit.pending();
  await cockpit.allow(request, { command: 'touch mine' });
  await cockpit.untilSettled(request.id, { state: 'delivered' });
  for (const words of [['history'], ['list', '--all']])
    expect((await cockpit.sandbox.run(['approval', ...words])).stdout).toContain(
      'touch mine (edited from: touch theirs)',
    );
});

test.each(['claude', 'codex'])('a card of %s is withdrawn when its turn is cancelled', async (agent) => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('make a file', [bash('touch theirs')]);
  const session = await cockpit.start(agent);
  const turn = await cockpit.send(session, 'make a file');
  const [{ id }] = await cockpit.pending();
  await cockpit.untilTurn(turn.id, { state: 'waiting' });
  await cockpit.call('turn.cancel', { turn: turn.id });
  await expect.poll(async () => (await cockpit.turn(turn.id)).endedAt).not.toBeNull();
  await cockpit.converse(session, 'hello');
  await cockpit.untilSettled(id, { state: 'withdrawn', outcome: expect.stringMatching(/cancelled/), decidedBy: null });
});

test('the command line names the queued messages before a stop cancels them', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('work hard', 'hang');
  const session = await cockpit.start('claude');
  await cockpit.untilTurn((await cockpit.send(session, 'work hard')).id, { state: 'working' });
  const queued = await cockpit.send(session, 'then this');

  const { sandbox } = cockpit;
  sandbox.userTmux('new-session', '-d', `'${process.execPath}' '${CLI}' session stop ${session}; echo "Exit $?"; cat`);
  const screen = () => sandbox.userTmux('capture-pane', '-p');
  await expect.poll(screen).toMatch(/1 queued message[^]*then this[^]*\[y\/N\]/);
  sandbox.userTmux('send-keys', 'Enter');
  await expect.poll(screen).toContain('Exit 1');
  expect(await cockpit.turn(queued.id)).toMatchObject({ state: 'queued' });

  const { stdout, stderr, code } = await cockpit.sandbox.run(['--json', 'session', 'stop', session]);
  expect(stderr).toMatch(/1 queued message[^]*then this/);
  expect([code, JSON.parse(stdout).stopped]).toEqual([0, true]);
  await cockpit.untilTurn(queued.id, { state: 'cancelled' });
});
