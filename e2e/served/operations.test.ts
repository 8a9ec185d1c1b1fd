import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { recover, registerDesk, TICKET, WAYS } from '../support/desk';
import { refusal } from '../support/steps';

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

test('by stdio, an error, a disconnect, a timeout, a wrong receipt and a cancel are all unknown', async () => {
  const cockpit = await testCockpit();
  const { call } = cockpit;
  const desk = await registerDesk(cockpit.sandbox, 'stdio');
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
});
