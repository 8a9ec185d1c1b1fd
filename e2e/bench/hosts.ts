import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { inTurn, type App } from './support/apps';
import { compare, median, report, spread } from './support/report';
import { idleUsage } from './support/usage';
import { echoTimes, show, stage } from './support/workload';

const HOSTS = 10;
const SHELLS_PER_HOST = 20;
const IDLE_TARGET_PERCENT = 2;

// A prompt names its folder, which tells the three shells apart.
const LOCAL_PROMPT = '^project [$#] +$';
const REMOTE_PROMPT = '^remote [$#] +$';
const LOGIN_PROMPT = '^~ [$#] +$';

async function run(app: App, command: string, prompt: string) {
  await app.type(`clear; ${command}`);
  await app.time(() => app.press('Enter'), prompt);
}

test('remote echo', async () => {
  const { product, floor } = await stage({ hosts: 1 });
  async function linked() {
    const app = await product();
    await expect.poll(() => app.call('host.list', {})).toMatchObject([{ state: 'connected' }]);
    return app;
  }
  const sides = { remote: linked, sshInProduct: linked, sshInFloor: floor };
  const { remote, sshInProduct, sshInFloor } = await inTurn<keyof typeof sides, App, number>(
    7,
    sides,
    async (app, side) => {
      if (side === 'remote') await show(app, 'host0-sh0', REMOTE_PROMPT);
      else await run(app, 'ssh host0; clear', LOGIN_PROMPT);
      // Lets the launch and the login finish.
      await delay(1_000);
      const times = await echoTimes(app, 120);
      if (side === 'remote') await show(app, 'sh0', LOCAL_PROMPT);
      else await run(app, 'exit', LOCAL_PROMPT);
      return median(times);
    },
  );
  compare('Remote key to echo drawn, against ssh in a local session, median, ms', remote, sshInProduct, 1.3);
  compare('Remote key to echo drawn, against ssh in the floor, median, ms', remote, sshInFloor, 1.3);
});

test('idle hosts', async () => {
  const stages = { linked: await stage({ hosts: HOSTS, shellsPerHost: SHELLS_PER_HOST }), alone: await stage() };
  const sides = { linked: stages.linked.product, alone: stages.alone.product };
  const { linked, alone } = await inTurn(3, sides, async (app, side) => {
    const hosts = side === 'linked' ? HOSTS : 0;
    const connected = Array(hosts).fill({ state: 'connected', connections: 1 });
    await expect.poll(() => app.call('host.list', {})).toMatchObject(connected);
    const used = await idleUsage(app.pid, stages[side].tmuxServer);
    // A link that was down would have cost nothing.
    expect(await app.call('host.list', {})).toMatchObject(connected);
    expect(await app.call('session.list', {})).toHaveLength(1 + hosts * SHELLS_PER_HOST);
    return used;
  });

  const both = (field: 'percent' | 'megabytes' | 'anonymous') =>
    [linked.map((round) => round[field]), alone.map((round) => round[field])] as const;
  const [cpu, cpuAlone] = both('percent');
  const verdict = `target under ${IDLE_TARGET_PERCENT}${median(cpu) < IDLE_TARGET_PERCENT ? '' : ': MISSED'}`;
  const spawning = linked.filter(({ spawned }) => spawned).length;
  report('Idle CPU with hosts, % of a core', `${spread(cpu)}, ${verdict}; a process was spawned in ${spawning} rounds`);
  report('Idle CPU without hosts, % of a core', spread(cpuAlone));
  compare('Memory with hosts and without, PSS, MB', ...both('megabytes'));
  compare('Of that anonymous, MB', ...both('anonymous'));
  report('Memory with hosts, MB', JSON.stringify(linked[0].shares));
  report('Memory without hosts, MB', JSON.stringify(alone[0].shares));
});
