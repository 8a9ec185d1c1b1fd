import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { failsWith, testCockpit } from '../support/cockpit';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';

test('messages go in order', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('practice', undefined, { mode: 'auto' });
  const turns = await Promise.all([1, 2, 3, 4, 5].map((n) => cockpit.send(session, `echo ${n} >> log`)));
  await cockpit.untilTurn(turns[4].id, { state: 'completed', result: { message: '✓ Done', tokens: null } });
  expect(readIfThere(cockpit.project, 'log')).toBe('1\n2\n3\n4\n5\n');
});

test('keys typed while a message is being written are held until after it', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('claude');
  await cockpit.follow((event) => {
    const isWriting = event.type === 'turn.saved' && event.turn.state === 'sent';
    if (isWriting) void cockpit.type(session, 'QQQ');
  });
  expect(await cockpit.converse(session, `${'word '.repeat(10_000)}end`)).toMatchObject({ state: 'completed' });
  await cockpit.untilShown(session, '❯\u00a0QQQ');
  expect(cockpit.sandbox.model.lastHeard().includes('QQQ')).toBe(false);
});

test('send --wait prints both ids and the result, and a wait that times out exits 2', async () => {
  const cockpit = await testCockpit();
  const { cli, run } = cockpit.sandbox;
  const session = await cockpit.start('practice', undefined, { mode: 'auto' });
  expect(await cli('send', 'only', 'true', '--wait')).toMatchObject({
    sessionId: session,
    turnId: expect.any(String),
    state: 'completed',
  });
  const { turnId } = await cli('send', 'practice', 'touch up; sleep 500', '--key', 'k');
  expect(await cli('send', 'practice', 'touch up; sleep 500', '--key', 'k')).toMatchObject({ turnId });
  await expect.poll(() => readIfThere(cockpit.project, 'up')).toBe('');
  await cockpit.untilTurn(turnId, { state: 'working' });
  expect(await run(['turn', 'wait', turnId, '--timeout', '0.1'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('still working'),
  });
  expect(await cli('turn', 'respond', turnId, 'yes')).toMatchObject(failsWith('TURN_STATE'));
  await cli('turn', 'cancel', turnId);
  expect(await cli('turn', 'wait', turnId)).toMatchObject({ state: 'cancelled' });
  expect(await cli('send', await cockpit.start('shell'), 'ls')).toMatchObject(
    failsWith('NOT_SUPPORTED', 'session type'),
  );
});

test('a turn whose subagent is still at work is not complete', async () => {
  const cockpit = await testCockpit();
  const { model } = cockpit.sandbox;
  const input = { description: 'Helper', prompt: 'the helper’s job', subagent_type: 'general-purpose' };
  model.script('delegate', [{ tool: 'Agent', input }], ['I have handed it on.']);
  model.script('the helper’s job', [bash('touch helped')]);
  model.script('<task-notification>', ['The helper is done.']);
  const session = await cockpit.start('claude');
  const { id } = await cockpit.send(session, 'delegate');
  const [request] = await cockpit.pending();
  await cockpit.untilShown(session, 'Waiting for 1 background agent');
  await cockpit.untilTurn(id, { state: 'waiting', result: { message: 'I have handed it on.' } });
  await cockpit.allow(request);
  await cockpit.untilTurn(id, { state: 'completed', result: { message: 'The helper is done.' } });
  await expect
    .poll(() => cockpit.call('turn.list', { session }))
    .toMatchObject([{ origin: 'cockpit' }, { origin: 'agent', state: 'completed' }]);
});

test('callbacks are signed, come in order after a restart, and their record holds no credential', async () => {
  const received: { headers: Record<string, unknown>; body: string }[] = [];
  let status = 503;
  const receiver = createServer(async (request, response) => {
    const body = await text(request);
    if (status === 204) received.push({ headers: request.headers, body });
    response.writeHead(status).end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void receiver.close());
  const host = `127.0.0.1:${(receiver.address() as AddressInfo).port}`;

  const cockpit = await testCockpit();
  const session = await cockpit.start('practice');
  const { id } = await cockpit.send(session, 'true', { callback: `http://me:hunter2@${host}/hunter2?key=hunter2` });
  const [request] = await cockpit.pending();
  await cockpit.untilTurn(id, { state: 'waiting' });
  await cockpit.allow(request);
  await cockpit.untilTurn(id, {
    callback: { deliveries: [{ state: 'pending', lastError: 'HTTP 503' }, { attempts: 0 }] },
  });
  await cockpit.kill();
  await cockpit.reopen();
  const attempts = async () => (await cockpit.turn(id)).callback!.deliveries[0].attempts;
  const atRestart = await attempts();
  await expect.poll(attempts, { timeout: 60_000 }).toBeGreaterThan(atRestart);
  status = 204;
  await cockpit.call('turn.retry-callback', { turn: id });
  await cockpit.untilTurn(id, {
    callback: { origin: `http://${host}`, deliveries: [{ state: 'delivered' }, { state: 'delivered' }] },
  });

  expect(received.map(({ body }) => JSON.parse(body))).toMatchObject([
    { event: 'attention', sessionId: session, turnId: id, approvalId: request.id },
    { event: 'completion', sessionId: session, turnId: id, state: 'completed' },
  ]);
  const secret = readFileSync(join(cockpit.sandbox.data, 'callback.secret'), 'utf8');
  for (const { headers, body } of received) {
    const signature = createHmac('sha256', secret).update(`${headers['wheelhouse-timestamp']}.${body}`).digest('hex');
    expect(headers).toMatchObject({
      'wheelhouse-signature': `sha256=${signature}`,
      authorization: `Basic ${btoa('me:hunter2')}`,
    });
  }
  expect(
    JSON.stringify(await cockpit.turn(id)) + readIfThere(cockpit.sandbox.data, 'logs/wheelhouse.log'),
  ).not.toContain('hunter2');
});

test('only an idle, hidden session with no background work is reaped, and a message resumes it', async () => {
  const cockpit = await testCockpit();
  const start = (prompt?: string, mode = 'auto') => cockpit.start('practice', prompt, { mode });
  const [visible, drafting, background] = [await start(), await start(), await start()];
  await cockpit.view(visible);
  await cockpit.converse(background, 'sleep 500 &');
  await cockpit.until(drafting, { activity: 'idle' });
  await cockpit.type(drafting, 'half a thought');
  const spared = [
    visible,
    drafting,
    background,
    await start('sleep 500'),
    await start('true', 'ask'),
    await cockpit.start('shell'),
  ];
  await cockpit.pending();
  const idle = await start();
  await cockpit.until(idle, { activity: 'idle' });
  const nativeId = await cockpit.nativeId(idle);

  await cockpit.call('preferences.set', { reapIdleMinutes: 0.01 });
  await cockpit.until(idle, { process: 'reaped' });
  expect(await cockpit.converse(idle, 'true')).toMatchObject({ state: 'completed', nativeId });
  // By now every other session has been looked at more than once.
  await cockpit.until(idle, { process: 'reaped' });
  for (const session of spared) expect(await cockpit.show(session)).toMatchObject({ process: 'live' });
});

test('a message that is too long, or a wait that is no number, sends nothing', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('practice');
  await expect(cockpit.send(session, 'x'.repeat(200_000))).rejects.toMatchObject({ code: 'TOO_LARGE' });
  expect(await cockpit.sandbox.cli('send', session, 'true', '--wait', '--timeout=soon')).toMatchObject(
    failsWith('INVALID_INPUT', '--timeout'),
  );
  expect(await cockpit.call('turn.list', { session })).toEqual([]);
});
