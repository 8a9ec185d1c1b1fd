import { expect, test } from 'vitest';
import { report } from './support/report';
import { idleUsage } from './support/usage';
import { stage } from './support/workload';

const ALLOWED_PERCENT = 2;

test('waiting cards', async () => {
  const { product, floor, project: cwd, tmuxServer } = await stage();
  const bare = await floor();
  const { percent: floorPercent } = await idleUsage(bare.pid);
  await bare.quit();
  report('Idle CPU of the floor, % of a core', floorPercent.toFixed(1));

  const app = await product();
  async function measure(what: string) {
    const { percent } = await idleUsage(app.pid, tmuxServer);
    const verdict = percent > floorPercent + ALLOWED_PERCENT ? ': MISSED' : '';
    report(
      `Idle CPU with ${what}, % of a core`,
      `${percent.toFixed(1)}, target the floor + ${ALLOWED_PERCENT}${verdict}`,
    );
  }
  let started = 0;
  for (const cards of [1, 10, 100]) {
    while (started < cards) {
      await app.call('session.new', { agent: 'practice', cwd, mode: 'ask', prompt: `touch file-${++started}` });
      await expect.poll(() => app.call('approval.list', {})).toHaveLength(started);
    }
    await measure(`${cards} waiting, while the newest count seconds`);
  }
  // The first sample ends after 45 seconds, and this one begins 15 later.
  await measure(`${started} that have waited over a minute`);
  await app.quit();
});
