import { expect, test } from 'vitest';
import { recover, registerDesk, TICKET } from '../support/desk';
import { writeFiles } from '../support/repository';
import { readIfThere } from '../support/sandbox';
import { failsWith, refusal } from '../support/steps';
import { testCockpit } from './support/cockpit';
import { HOUR } from './support/manual-time';
import { testTeam } from './support/team';

test('an error, a crash, a timeout, a wrong receipt and a cancel are all unknown', async () => {
  const cockpit = await testCockpit();
  const { call } = cockpit;
  const desk = await registerDesk(cockpit.sandbox);
  for (const [fault, reason, afterwards] of [
    ['refuse', 'closed', 'unknown'],
    ['crash', 'failed', 'applied'],
    ['garble', 'title is not', 'unknown'],
    ['flood', 'larger than 1 MB', 'applied'],
  ]) {
    desk.steer({ fault });
    const operation = await call('operation.submit', TICKET);
    expect(operation, fault).toMatchObject({ effect: 'unknown', reason: expect.stringContaining(reason) });
    expect(await recover(cockpit, 'reconcile', operation), fault).toMatchObject({ effect: afterwards });
  }
  desk.steer({ fault: 'hang' });
  const hanging = call('operation.submit', TICKET);
  await expect.poll(desk.tickets).toBe(4);
  await call('operation.cancel', { operation: (await call('operation.list', {}))[0].id });
  expect(await hanging).toMatchObject({ effect: 'unknown', cancelled: true });
  expect(await recover(cockpit, 'reconcile', await hanging)).toMatchObject({ effect: 'applied' });

  desk.write({ timeoutSeconds: 2 });
  desk.steer({ fault: 'hang' });
  expect(await call('operation.submit', TICKET)).toMatchObject({
    effect: 'unknown',
    reason: expect.stringContaining('within 2 s'),
  });
});

test('an idempotent adapter is called twice at most, and not once its key may be forgotten', async () => {
  const cockpit = await testCockpit();
  const desk = await registerDesk(cockpit.sandbox, 'command', { replay: 'idempotent', retentionSeconds: 3_600 });
  const failing = (fault = 'refuse') => (desk.steer({ fault }), cockpit.call('operation.submit', TICKET));
  expect(await recover(cockpit, 'resume', await failing())).toMatchObject({ effect: 'applied', calls: 2 });
  // The receipt is looked for first.
  expect(await recover(cockpit, 'resume', await failing('crash'))).toMatchObject({ effect: 'applied', calls: 1 });
  const stubborn = await failing();
  desk.steer({ fault: 'refuse' });
  expect(await recover(cockpit, 'resume', stubborn)).toMatchObject({ effect: 'unknown', calls: 2 });
  await expect(recover(cockpit, 'resume', stubborn)).rejects.toMatchObject(refusal('REPLAY_REFUSED', '2 times'));
  const forgotten = await failing();
  await cockpit.time.advance(HOUR);
  await expect(recover(cockpit, 'resume', forgotten)).rejects.toMatchObject(refusal('REPLAY_REFUSED', 'remember'));
  expect([desk.calls(), desk.tickets()]).toEqual([6, 2]);
});

test('bad adapters and inputs are refused, and record nothing', async () => {
  const { sandbox, call } = await testCockpit();
  const submit = (input = '{"title":"x"}') => sandbox.cli('operation', 'submit', 'desk', input);
  expect(await submit()).toMatchObject(failsWith('ADAPTER_NOT_FOUND'));
  const desk = await registerDesk(sandbox, 'stdio');
  for (const input of ['{}', '[]', 'not json', '{"title":"x","key":"mine"}'])
    expect(await submit(input), input).toMatchObject(failsWith('INVALID_INPUT'));
  expect(await submit(JSON.stringify({ title: 'x'.repeat(70_000) }))).toMatchObject(failsWith('TOO_LARGE'));
  desk.steer({ 'new-schema': 'yes' });
  expect(await submit()).toMatchObject(failsWith('SCHEMA_CHANGED', 'operation inspect'));
  desk.write({ replay: 'idempotent' });
  expect(await submit()).toMatchObject(failsWith('ADAPTER_INVALID', 'retentionSeconds'));
  writeFiles(sandbox.data, { 'adapters/desk.json': '{"name":' });
  expect(await submit()).toMatchObject(failsWith('ADAPTER_INVALID', 'JSON'));
  expect([await call('operation.list', {}), desk.calls()]).toEqual([[], 0]);
});

test('an agent needs a card for each step, and sees only its own', async () => {
  const team = await testTeam();
  const desk = await registerDesk(team.sandbox);
  const [agent, other] = [await team.puppet(), await team.puppet()];
  const denied = agent.call('operation.submit', TICKET).catch((error) => error);
  await team.deny((await team.pending())[0], { reason: 'Not now' });
  expect([await denied, desk.calls()]).toMatchObject([refusal('DENIED', 'Not now'), 0]);

  desk.steer({ fault: 'crash' });
  const submitted = agent.call('operation.submit', TICKET);
  const [card] = await team.pending();
  expect(card.detail).toMatchObject({ input: TICKET.input });
  await team.allow(card);
  const { id: operation, revision } = await submitted;
  await expect(other.call('operation.get', { operation })).rejects.toMatchObject(refusal('OPERATION_NOT_FOUND'));
  const reconciled = agent.call('operation.reconcile', { operation, revision, action: 'a' });
  await team.allow((await team.pending())[0]);
  expect(await reconciled).toMatchObject({ effect: 'applied', askedBy: agent.id });
  expect((await team.call('approval.list', { all: true })).map(({ state }) => state)).toEqual([
    'delivered',
    'delivered',
    'delivered',
  ]);
});

test('a token is never quoted, and a repeat does not go to another place', async () => {
  const cockpit = await testCockpit();
  const desk = await registerDesk(cockpit.sandbox, 'http', { replay: 'read_only' });
  desk.steer({ token: 'sekret\n# expires in May' });
  const { code, message } = await cockpit.call('operation.submit', TICKET).catch((error) => error);
  expect([code, message.includes('sekret')]).toEqual(['ADAPTER_FAILED', false]);
  desk.steer({ token: 'sekret', fault: 'refuse' });
  const operation = await cockpit.call('operation.submit', TICKET);
  const { mcp } = JSON.parse(readIfThere(cockpit.sandbox.data, 'adapters/desk.json')!);
  desk.write({ mcp: { ...mcp, url: `${mcp.url}other` } });
  await expect(recover(cockpit, 'resume', operation)).rejects.toMatchObject(refusal('ADAPTER_CHANGED'));
});
