import { expect, test } from 'vitest';
import { CockpitError } from '../../shared/protocol/errors';
import { testCockpit } from './support/cockpit';
import { MINUTE } from './support/manual-time';

async function withIdleAgent() {
  const cockpit = await testCockpit();
  const session = await cockpit.start('stand-in', undefined, { mode: 'auto' });
  await cockpit.converse(session, 'true');
  return { ...cockpit, session, terminal: await cockpit.terminalOf(session) };
}

test('your stop of a session that is being stopped as idle counts as yours, so no message wakes it', async () => {
  const { call, time, until, session, terminal, db } = await withIdleAgent();
  let letGo: (() => void) | undefined;
  terminal.agent.beforeStop = () => new Promise<void>((resolve) => (letGo = resolve));
  await call('preferences.set', { reapIdleMinutes: 1 });
  await time.advance(MINUTE);
  await expect.poll(() => letGo).toBeDefined();

  const stopped = call('session.stop', { session });
  await expect.poll(() => db().prepare("SELECT stopCause ->> 'kind' FROM sessions").pluck().get()).toBe('stopped');
  letGo!();
  await stopped;
  await until(session, { process: 'exited', reason: 'Stopped by you' });
});

test('a stop that failed is not taken up at the next start, nor blamed for a later end', async () => {
  const { call, time, until, restart, converse, session, terminal } = await withIdleAgent();
  terminal.agent.beforeStop = async () => {
    terminal.agent.beforeStop = undefined;
    throw new CockpitError('STOP_FAILED', 'Its daemon does not answer.');
  };
  await call('preferences.set', { reapIdleMinutes: 1 });
  await time.advance(MINUTE);
  await expect.poll(() => terminal.agent.beforeStop).toBeUndefined();
  await call('preferences.set', { reapIdleMinutes: 0 });
  await restart();
  expect(await converse(session, 'true')).toMatchObject({ state: 'completed' });
  await terminal.remove();
  await until(session, { process: 'exited', reason: 'Ended by SIGKILL' });
});
