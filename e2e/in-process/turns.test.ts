import { expect, test } from 'vitest';
import { refusal } from '../support/steps';
import { testCockpit } from './support/cockpit';
import { HOUR } from './support/manual-time';
import { LONG_WORK } from './support/stand-in-agent';

test('a quiet turn stalls and can be renewed, an old one cannot, and neither is killed', async () => {
  const cockpit = await testCockpit();
  const { call, time, untilTurn } = cockpit;
  const session = await cockpit.start('stand-in', undefined, { mode: 'auto' });
  const { id } = await cockpit.send(session, LONG_WORK);
  await untilTurn(id, { state: 'working' });
  await time.advance(HOUR);
  await untilTurn(id, { state: 'stalled', reason: expect.stringContaining('60 minutes') });
  expect(await call('turn.renew', { turn: id })).toMatchObject({ state: 'working' });

  await cockpit.kill();
  await time.advance(11 * HOUR);
  await cockpit.reopen();
  await untilTurn(id, { state: 'stalled', reason: expect.stringContaining('12 hours') });
  await expect(call('turn.renew', { turn: id })).rejects.toMatchObject(refusal('TURN_STATE'));
  (await cockpit.terminalOf(session)).agent.finish();
  await untilTurn(id, { state: 'completed' });
});
