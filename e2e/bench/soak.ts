import { expect, test } from 'vitest';
import { PROMPT } from './support/apps';
import { median, report } from './support/report';
import { usage } from './support/usage';
import { stage } from './support/workload';

const MINUTES = 20;

test(
  'soak',
  async () => {
    const { product, project, tmuxServer } = await stage({ shells: 50 });
    const app = await product();
    const show = (title: string) => app.click(`.session-row .rail-target[title^="${title}"]`);
    const until = (selector: string) =>
      expect.poll(() => app.evaluate(`!!document.querySelector('${selector}')`)).toBe(true);

    /** A session is started, shown, flooded, searched, left and deleted, and an agent's request is allowed. */
    async function churn(round: number) {
      const { id: shell } = await app.call('session.new', {
        agent: 'shell',
        cwd: project,
        title: 'churn',
        prompt: `echo new-${round}`,
      });
      await until('.rail-target[title^="churn"]');
      await show('churn');
      await app.untilDrawn(`^new-${round}[^]*${PROMPT}`);
      await app.type('seq 100000');
      await app.time(() => app.press('Enter'), '^100000');
      await app.call('search', { text: '99999' });
      await show(`sh${10 + (round % 40)}`);

      const { id: agent } = await app.call('session.new', { agent: 'practice', cwd: project, prompt: 'true' });
      await expect.poll(() => app.call('approval.list', {})).toHaveLength(1);
      const [{ id, fingerprint }] = await app.call('approval.list', {});
      await app.call('approval.allow', { id, fingerprint });
      for (const session of [shell, agent]) {
        await app.call('session.stop', { session });
        await app.call('session.delete', { session });
      }
    }

    let rounds = 0;
    for (let minute = 2; minute <= MINUTES; minute += 2) {
      const samples: { megabytes: number; descriptors: number }[] = [];
      for (const end = Date.now() + 120_000; Date.now() < end;) {
        await churn(++rounds);
        const now = usage(app.pid, tmuxServer);
        samples.push({ megabytes: now.megabytes(), descriptors: now.descriptors() });
      }
      const middle = (field: keyof (typeof samples)[number]) => Math.round(median(samples.map((each) => each[field])));
      const shares = JSON.stringify(usage(app.pid, tmuxServer).shares());
      report(
        `Soak, minute ${minute}`,
        `${rounds} rounds, ${middle('megabytes')} MB, ${middle('descriptors')} descriptors, ${shares}`,
      );
    }
  },
  2 * MINUTES * 60_000,
);
