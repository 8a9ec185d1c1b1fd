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
      const samples: Record<string, number>[] = [];
      for (const end = Date.now() + 120_000; Date.now() < end;) {
        await churn(++rounds);
        const now = usage(app.pid, tmuxServer);
        // The libraries' part of PSS moves with whatever else runs on the machine, and the anonymous part does not.
        const anonymous = now.shares('Pss_Anon');
        samples.push({
          'PSS, MB': now.megabytes(),
          anonymous: Object.values(anonymous).reduce((total, share) => total + share),
          'of that the page': anonymous.renderer,
          'the main process': anonymous.electron,
          tmux: anonymous['tmux: server'],
          descriptors: now.descriptors(),
        });
      }
      const medians = Object.keys(samples[0]).map(
        (field) => `${field} ${Number(median(samples.map((each) => each[field])).toFixed(1))}`,
      );
      report(`Soak, minute ${minute}`, [`${rounds} rounds`, ...medians].join('; '));
    }

    // Only after the last sample, so that no figure above gains from it.
    await app.send('HeapProfiler.collectGarbage');
    const [{ usedSize }, { nodes }] = [await app.send('Runtime.getHeapUsage'), await app.send('Memory.getDOMCounters')];
    report('The page after a collection', `${(usedSize / 2 ** 20).toFixed(1)} MB of heap, ${nodes} DOM nodes`);
  },
  2 * MINUTES * 60_000,
);
