import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from '../support/repository';
import { bash } from '../support/scripted-model';
import { PROMPT } from './support/apps';
import { median, report } from './support/report';
import { usage } from './support/usage';
import { stage } from './support/workload';

const MINUTES = Number(process.env.SOAK_MINUTES ?? 20);
const PERIODS = Math.min(10, Math.ceil(MINUTES));

/**
 * What the files hold, in kB, without the journals, whose size comes and goes. `du` exits with 1 when a file goes while
 * it counts, and still prints the total.
 */
const kilobytesOf = (path: string) =>
  parseInt(spawnSync('du', ['-sk', '--apparent-size', '--exclude=*-wal', '--exclude=*.tmp', path]).stdout.toString());

test(
  'soak',
  async () => {
    const { sandbox, product, project, tmuxServer, tray } = await stage({ shells: 50, withTray: true });
    const repo = repository(sandbox);
    const app = await product();
    await expect.poll(tray!.hasIcon).toBe(true);
    /** The rail draws only the rows in view, so a miss looks at its other end. */
    async function show(title: string) {
      const click = `{
        const row = document.querySelector('.session-row .rail-target[title^="${title}"]');
        row?.click();
        if (!row) for (let at = document.querySelector('.session-row'); at; at = at.parentElement) at.scrollTop = at.scrollTop ? 0 : 1e6;
        row !== null;
      }`;
      await expect.poll(() => app.evaluate(click)).toBe(true);
    }

    let turns = 0;

    /**
     * A shell is started, shown, flooded, searched and left. Claude Code takes two turns in a repository, each with a
     * request that is allowed, and its conversation and changes are read. Its inbox item leaves when both
     * sessions are archived.
     */
    async function churn(round: number) {
      const { id: shell } = await app.call('session.new', {
        agent: 'shell',
        cwd: project,
        title: 'churn',
        prompt: `echo new-${round}`,
      });
      await show('churn');
      await app.untilDrawn(`^new-${round}[^]*${PROMPT}`);
      await app.type('seq 100000');
      await app.time(() => app.press('Enter'), '^100000');
      await app.call('search', { text: '99999' });
      await show(`sh${49 - (round % 8)}`);

      const { id: agent } = await app.call('session.new', { agent: 'claude', cwd: repo.path, mode: 'ask' });
      for (const step of ['first', 'second']) {
        const text = `Do the ${step} step of round ${round}.`;
        sandbox.model.script(text, [bash(`echo ${step} ${round} > app.txt`)]);
        const { id: turn } = await app.call('send', { session: agent, text });
        await expect.poll(() => app.call('approval.list', {})).toHaveLength(1);
        const [{ id, fingerprint }] = await app.call('approval.list', {});
        await app.call('approval.allow', { id, fingerprint });
        await app.call('turn.wait', { turn });
        expect((await app.call('turn.changes', { turn })).files).toHaveLength(1);
        turns += 1;
      }
      await app.call('session.transcript', { session: agent });
      await expect.poll(() => app.call('inbox.list', {})).toContainEqual(expect.objectContaining({ sessionId: agent }));
      for (const session of [shell, agent]) await app.call('session.archive', { session, stop: true });
    }

    const sizes = () => ({
      'data folder': kilobytesOf(sandbox.data),
      'of that the store': kilobytesOf(join(sandbox.data, 'wheelhouse.db')),
      'search index': kilobytesOf(join(sandbox.data, 'search.db')),
      transcripts: kilobytesOf(join(sandbox.data, 'transcripts')),
      'checkpoints in the repository': kilobytesOf(join(repo.path, '.git')),
    });

    let rounds = 0;
    await churn(++rounds);
    for (let period = 1; period <= PERIODS; period++) {
      const before = { turns, sizes: sizes() };
      const samples: Record<string, number>[] = [];
      for (const end = Date.now() + (MINUTES * 60_000) / PERIODS; Date.now() < end;) {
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
      const growth = Object.entries(sizes()).map(
        ([name, size]) =>
          `${name} ${size} kB, ${((size - before.sizes[name]) / (turns - before.turns)).toFixed(1)} a turn`,
      );
      const counts = [`${rounds} rounds`, `${turns} turns`];
      report(`Soak, minute ${(period * MINUTES) / PERIODS}`, [...counts, ...medians, ...growth].join('; '));
    }

    // Only after the last sample, so that no figure above gains from it.
    await app.send('HeapProfiler.collectGarbage');
    const [{ usedSize }, { nodes }] = [await app.send('Runtime.getHeapUsage'), await app.send('Memory.getDOMCounters')];
    report('The page after a collection', `${(usedSize / 2 ** 20).toFixed(1)} MB of heap, ${nodes} DOM nodes`);
  },
  (2 * MINUTES + 5) * 60_000,
);
