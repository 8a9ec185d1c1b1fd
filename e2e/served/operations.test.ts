import { expect, test } from 'vitest';
import type { Operation } from '../../shared/features/background/model';
import { failsWith, testCockpit, type TestCockpit } from '../support/cockpit';
import { registerDesk, WAYS } from '../support/desk';
import { writeFiles } from '../support/repository';
import { readIfThere } from '../support/sandbox';
import { refusal, testTeam } from '../support/team';

const TICKET = { adapter: 'desk', input: { title: 'Broken $(lamp)' } };
let actions = 0;
const recover = async ({ call }: TestCockpit, verb: 'reconcile' | 'resume', { id }: Operation) =>
  call(`operation.${verb}`, {
    operation: id,
    revision: (await call('operation.get', { operation: id })).revision,
    action: `${++actions}`,
  });

test.each(WAYS)('by %s, an effect whose reply is lost with the app is found again, and made once', async (way) => {
  const cockpit = await testCockpit();
  const { call, sandbox } = cockpit;
  const desk = await registerDesk(sandbox, way);
  expect(await call('operation.submit', TICKET, 'whole')).toMatchObject({
    effect: 'applied',
    account: 'shop',
    receipt: { number: 1, title: 'Broken $(lamp)' },
  });

  desk.steer({ fault: 'hang' });
  const lost = call('operation.submit', TICKET, 'lost').catch((error) => error);
  await expect.poll(desk.tickets).toBe(2);
  await cockpit.kill();
  expect(await lost).toMatchObject({ code: 'DISCONNECTED' });
  await cockpit.reopen();
  const operation = await sandbox.cli('operation', 'submit', 'desk', JSON.stringify(TICKET.input), '--key', 'lost');
  expect(operation).toMatchObject({
    effect: 'unknown',
    active: false,
    calls: 1,
    reason: expect.stringContaining('closed before the reply'),
  });
  await expect(call('operation.submit', { ...TICKET, input: { title: 'Other' } }, 'lost')).rejects.toMatchObject(
    refusal('KEY_CONFLICT'),
  );
  await expect(recover(cockpit, 'resume', operation)).rejects.toMatchObject(refusal('REPLAY_REFUSED'));

  desk.steer({ account: 'someone-else' });
  await expect(recover(cockpit, 'reconcile', operation)).rejects.toMatchObject(refusal('ACCOUNT_CHANGED'));
  desk.steer({ account: 'shop', 'new-schema': 'yes' });
  if (way !== 'command')
    await expect(recover(cockpit, 'reconcile', operation)).rejects.toMatchObject(refusal('SCHEMA_CHANGED'));
  desk.steer({ 'new-schema': '', token: 'refreshed' });
  desk.write({ version: 2 });
  await expect(recover(cockpit, 'reconcile', operation)).rejects.toMatchObject(refusal('ADAPTER_CHANGED'));
  desk.write();

  const action = { operation: operation.id, revision: operation.revision, action: 'look' };
  await expect(call('operation.reconcile', { ...action, revision: 1 })).rejects.toMatchObject(
    refusal('REVISION_CHANGED'),
  );
  const found = await call('operation.reconcile', action);
  expect(found).toMatchObject({ effect: 'applied', receipt: { key: operation.id, number: 2 }, calls: 1 });
  expect(await call('operation.reconcile', action)).toEqual(found);
  await expect(call('operation.resume', action)).rejects.toMatchObject(refusal('KEY_CONFLICT'));
  expect([desk.tickets(), desk.calls()]).toEqual([2, 2]);
  const { events } = await call('operation.events', { operation: operation.id });
  expect(events.map(({ kind }) => kind)).toEqual(['recorded', 'dispatched', 'unknown', 'reconcile', 'applied']);
});

test.each(['command', 'stdio'] as const)(
  'by %s, an error, a disconnect, a timeout, a wrong receipt and a cancel are all unknown',
  async (way) => {
    const cockpit = await testCockpit();
    const { call } = cockpit;
    const desk = await registerDesk(cockpit.sandbox, way);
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

    desk.write({ timeoutSeconds: 8 });
    desk.steer({ fault: 'hang' });
    expect(await call('operation.submit', TICKET)).toMatchObject({
      effect: 'unknown',
      reason: expect.stringContaining('within 8 s'),
    });
  },
);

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
  desk.write({ retentionSeconds: 1 });
  await expect(recover(cockpit, 'resume', await failing())).rejects.toMatchObject(
    refusal('REPLAY_REFUSED', 'remember'),
  );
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
