import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { addPlugin, LOCKER_MANIFEST } from '../support/locker';
import { median, percentile, report } from './support/report';

const ROUNDS = 300;

test('one identity verification, with its round trip over the socket', async () => {
  const cockpit = await testCockpit((sandbox) => addPlugin(sandbox, 'locker.json', LOCKER_MANIFEST));
  const adopted = async (command: string, found: object) =>
    (await cockpit.call('session.adopt', { pane: await cockpit.inUserTmux(command, found) })).id;
  const sessions = {
    'Claude Code': await cockpit.start('claude'),
    'Codex, launched': await cockpit.start('codex'),
    'Codex, adopted, embedded': await adopted('codex --no-daemon', { identity: { outcome: 'verified' } }),
    'Codex, adopted, shared daemon': await adopted('codex', { identity: { candidates: [{}] } }),
    'Plugin, linux-flock-owner': await cockpit.start('locker'),
  };
  cockpit.sandbox.model.suggestTitle('Named');
  await cockpit.type(sessions['Codex, adopted, shared daemon'], '\x1b[200~hello\x1b[201~\r');
  for (const session of Object.values(sessions)) await cockpit.until(session, { identity: { outcome: 'verified' } });

  const times = new Map(Object.keys(sessions).map((name) => [name, [] as number[]]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, session] of Object.entries(sessions)) {
      const began = performance.now();
      const { outcome } = await cockpit.call('session.verify', { session });
      times.get(name)!.push(performance.now() - began);
      expect(outcome).toBe('verified');
    }
  }
  for (const [name, all] of times)
    report(`Verifying ${name}, ms`, `median ${median(all).toFixed(1)}, p95 ${percentile(all, 0.95).toFixed(1)}`);
});
