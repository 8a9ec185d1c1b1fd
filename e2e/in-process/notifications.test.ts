import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GATHER_MS } from '../../main/core/inbox/notifications';
import { testCockpit } from './support/cockpit';
import { HOUR } from './support/manual-time';
import { LONG_WORK } from './support/stand-in-agent';

async function withAgent() {
  const cockpit = await testCockpit();
  const session = await cockpit.start('stand-in');
  const folder = join(cockpit.sandbox.data, 'notifications');
  let count = 0;
  /** Gives the inbox once these have been read. */
  async function notify(text: string, terminal = session) {
    const name = `${terminal}.${++count}`;
    writeFileSync(join(folder, name), `\x1b]9;${text}\x07`);
    // A restart reads the folder as a change to it does, and at a known time.
    await cockpit.restart();
    await cockpit.time.advance(GATHER_MS);
    await expect.poll(() => readdirSync(folder)).toEqual([]);
    return cockpit.call('inbox.list', {});
  }
  return { ...cockpit, session, notify };
}

test('a session has one notification, which leaves as other outcomes do', async () => {
  const { call, session, notify, send } = await withAgent();
  expect(await notify('from nobody', 'deleted')).toEqual([]);
  const [first] = await notify('one');
  expect(first).toMatchObject({ kind: 'notification', sessionId: session, blocks: false });
  expect(await notify('one')).toEqual([first]);
  const items = await notify('two');
  expect(items).toMatchObject([{ summary: 'Notification: two' }]);
  await call('inbox.dismiss', { id: items[0]!.id });
  expect(await call('inbox.list', {})).toEqual([]);
  expect(await notify('three')).toHaveLength(1);
  await send(session, 'ls');
  expect(await call('inbox.list', {})).not.toContainEqual(expect.objectContaining({ kind: 'notification' }));
});

test('an agent’s notification repeats neither its request nor its result, and hides no outcome', async () => {
  const { call, session, notify, send, pending, allow, time, terminalOf, untilTurn } = await withAgent();
  const turn = await send(session, LONG_WORK);
  const [request] = await pending();
  await time.advance(60_000);
  expect(await notify('needs your permission')).toMatchObject([{ kind: 'request' }]);
  await allow(request);
  await time.advance(60_000);
  expect(await notify('half way')).toMatchObject([{ kind: 'notification' }]);

  await time.advance(60_000);
  (await terminalOf(session)).agent.finish();
  await untilTurn(turn.id, { state: 'completed' });
  await time.advance(HOUR);
  expect(await notify('later')).toMatchObject([{ kind: 'finished' }]);
  await call('session.mark-read', { session });
  expect(await notify('later still')).toMatchObject([{ kind: 'notification' }]);

  const next = await send(session, 'ls');
  await allow((await pending())[0]);
  await untilTurn(next.id, { state: 'completed' });
  await call('session.mark-read', { session });
  await time.advance(60_000);
  expect(await notify('is waiting for your input')).toEqual([]);
});
