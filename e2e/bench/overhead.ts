import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { ROOT } from '../support/sandbox';
import { compare, report } from './support/report';
import { SETTLE_MS, usage } from './support/usage';

const AGENTS = 4;

test.each(['claude', 'codex'])('our processes beside each idle %s', async (agent) => {
  const cockpit = await testCockpit();
  for (let count = 0; count < AGENTS; count++) await cockpit.converse(await cockpit.start(agent), 'hello');
  await delay(SETTLE_MS);
  const tmuxServer = Number(cockpit.sandbox.tmux('display', '-p', '#{pid}'));
  const shares = Object.entries(usage(-1, tmuxServer).shares()).filter(([name]) => !name.startsWith('tmux'));
  const each = shares.reduce((sum, [, megabytes]) => sum + megabytes, 0) / AGENTS;
  report(
    `Our processes for each ${agent}, PSS, MB`,
    `${each.toFixed(1)}, target 8. All ${AGENTS}: ${shares.join(' ')}`,
  );
});

test('a command', async () => {
  const cockpit = await testCockpit();
  for (let count = 0; count < 10; count++) await cockpit.start('shell');
  function time(...args: string[]) {
    const startedAt = performance.now();
    execFileSync(process.execPath, args, { env: cockpit.sandbox.env });
    return performance.now() - startedAt;
  }
  const rounds = Array.from({ length: 21 }, () => [
    time(join(ROOT, 'dist/main/cli.js'), 'session', 'list'),
    time('-e', '0'),
  ]);
  const [ours, bare] = [0, 1].map((side) => rounds.map((round) => round[side]));
  compare('wheelhouse session list, against node -e 0, ms', ours, bare, 2);
});
