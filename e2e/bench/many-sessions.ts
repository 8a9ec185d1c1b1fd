import { setTimeout as delay } from 'node:timers/promises';
import { test } from 'vitest';
import { compareSides, median, percentile, report, spread } from './support/report';
import { idleUsage } from './support/usage';
import { echoTimes, stage, writeFlood } from './support/workload';

const FRAME_MS = 1_000 / 60;

const fleet = () => stage({ shells: 190, claudes: 8, codexes: 2, archived: 10_000 });

test('launch', async () => {
  const { alternate } = await fleet();
  const results = await alternate(9, async (app) => app.launchMs);
  compareSides('Launch until a terminal takes keys, ms', results, Number, 1.3);
});

test('idle', async () => {
  const { alternate, tmuxServer } = await fleet();
  const results = await alternate(3, ({ pid }, side) => idleUsage(pid, side === 'product' ? tmuxServer : undefined));
  compareSides('Memory, PSS, MB', results, ({ megabytes }) => megabytes, 1.2);
  for (const [side, rounds] of Object.entries(results)) {
    report(`Memory of the ${side}, MB`, JSON.stringify(rounds[0].shares));
    const spawning = rounds.filter(({ spawned }) => spawned).length;
    const cpu = spread(rounds.map(({ percent }) => percent));
    report(`Idle CPU of the ${side}, % of a core`, `${cpu}; a process was spawned in ${spawning} rounds`);
  }
});

test('switch', async () => {
  const { product, sandbox, panes } = await fleet();
  const visited = Array.from({ length: 30 }, (_pane, index) => 189 - index);
  for (const index of visited) sandbox.tmux('send-keys', '-t', panes[index], `seq 5000; echo mark ${index}.`, 'Enter');
  const app = await product();
  // The rail draws only the rows near the last one, so the second pass goes back up.
  for (const [visit, order] of [
    ['first', visited],
    ['later', visited.toReversed().slice(1)],
  ] as const) {
    const frames: number[] = [];
    for (const index of order) {
      await delay(600);
      const click = () => app.click(`.session-row .rail-target[title^="sh${index}\\a "]`);
      frames.push((await app.time(click, `^mark ${index}\\.`)) / FRAME_MS);
    }
    report(`Switch to a hidden session, ${visit} visit, frames`, `${spread(frames)}, target 2`);
  }
});

test('echo under load', async () => {
  const { alternate, sandbox, panes } = await fleet();
  const start = (pane: string, command: string) => sandbox.tmux('send-keys', '-t', pane, command, 'Enter');
  // `read` waits without starting a process.
  for (const pane of panes.slice(1, 21)) start(pane, 'while :; do echo "step $((++n)) of a build"; read -t 0.1; done');
  start(panes[21], `while cat ${writeFlood(sandbox)}; do :; done`);
  const results = await alternate(5, (app) => echoTimes(app, 160));
  compareSides('Key to echo drawn under load, p95, ms', results, (times) => percentile(times, 0.95), 1.5);
  compareSides('Key to echo drawn under load, median, ms', results, median);
});
