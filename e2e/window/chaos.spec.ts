import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { judge } from '../chaos/judge';
import { operatorOf } from '../chaos/operator';
import { seeded } from '../chaos/random';
import { killDuringUndo } from '../chaos/undo';
import { victimIn, type Guard } from '../chaos/victim';
import type { Sandbox } from '../support/sandbox';
import { expect, test } from '../support/window';

const SEED = Number(process.env.TEST_SEED ?? 3);
const KILLS = Number(process.env.CHAOS_KILLS ?? 12);
const LONGEST_CALM_MS = 1_000;
const ROUND_MS = 40;
const BROKEN_WITHOUT: Record<Guard, string> = {
  'idempotency keys': 'arrived or ran twice',
  fingerprints: 'ran without a decision',
  'one answer for each request': 'The decision on',
};

async function chaos(sandbox: Sandbox, wanted: { kills: number; orders: number }, without?: Guard) {
  const [cwd, log] = [sandbox.folder(), join(sandbox.home, 'agents.log')];
  sandbox.env.PRACTICE_LOG = log;
  const victim = victimIn(sandbox, without);
  const operator = operatorOf(victim, seeded(SEED), cwd, without === 'idempotency keys' ? 1 : 0.15);
  const random = seeded(SEED + 1);
  const kills = { app: 0, renderer: 0, agent: 0, keeper: 0 };
  const strikes = {
    app: () => victim.killApp().finally(victim.start),
    renderer: victim.killRenderer,
    agent: () => victim.killInPanes(/(practice|acp)-agent\.mjs|acp-holder\.mjs/, random.oneOf),
    keeper: () => victim.killKeeper(random.oneOf),
  };
  const total = () => Object.values(kills).reduce((sum, count) => sum + count);

  async function strike() {
    while (total() < wanted.kills) {
      // Now and then it strikes while the app is still starting.
      if (random.fraction() < 0.9) await victim.client();
      await pause(random.fraction() * LONGEST_CALM_MS);
      const part = random.weighted({ app: 30, renderer: 20, agent: 35, keeper: 10 });
      if (await strikes[part]()) kills[part] += 1;
    }
  }
  async function operate() {
    while (total() < wanted.kills || operator.orders.size < wanted.orders)
      await operator.round(true).then(() => pause(ROUND_MS));
  }
  const settle = () => expect.poll(() => operator.round(false), { intervals: [100] }).toBe(0);

  victim.start();
  try {
    await operator.prepare();
    await Promise.all([strike(), operate()]);
    const verdict = async () => ({ kills, ...(await judge(operator, await victim.client(), log, cwd)) });
    if (without) {
      // Work may never come to an end on such a build, so it is judged as it goes.
      const isBroken = async () => (await verdict()).violations.some((text) => text.includes(BROKEN_WITHOUT[without]));
      await expect.poll(() => operator.round(false).then(isBroken)).toBe(true);
      return await verdict();
    }
    // Nothing is stuck: all comes to an end, and each agent still takes a message.
    await settle();
    const client = await victim.client();
    const living = (await client.call('session.list', {})).filter(({ process }) => process === 'live');
    const greetings = await Promise.all(living.map(({ id }) => operator.greet(id)));
    await settle();
    for (const { turnId } of greetings)
      expect(await client.call('turn.show', { turn: turnId! })).toMatchObject({ state: 'completed' });
    return await verdict();
  } finally {
    await victim.killApp();
  }
}

for (const backEnd of ['tmux', 'holders'])
  test(`under random kills on ${backEnd}, nothing runs undecided, twice or in the wrong agent, and no write is lost`, async ({
    sandbox,
  }) => {
    if (backEnd === 'holders') sandbox.env.WHEELHOUSE_TMUX = join(sandbox.home, 'no-tmux');
    test.setTimeout(180_000 + KILLS * 10_000);
    const { violations, kills, work } = await chaos(sandbox, { kills: KILLS, orders: 12 });
    console.log(`Seed ${SEED}`, kills, work);
    expect(violations).toEqual([]);
    expect(work.effects).toBeGreaterThan(0);
  });

test('a kill during an undo loses no content, and the history says how far it came', async ({ sandbox }) => {
  test.setTimeout(180_000 + KILLS * 5_000);
  const victim = victimIn(sandbox);
  victim.start();
  try {
    console.log(`Seed ${SEED}`, await killDuringUndo(sandbox, victim, seeded(SEED), Math.ceil(KILLS / 4)));
  } finally {
    await victim.killApp();
  }
});

for (const guard of Object.keys(BROKEN_WITHOUT) as Guard[])
  test(`the same check fails on a build without ${guard}`, async ({ sandbox }) => {
    const { violations } = await chaos(sandbox, { kills: 0, orders: 6 }, guard);
    expect(violations.join('\n')).toContain(BROKEN_WITHOUT[guard]);
  });
