import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { readIfThere } from '../support/sandbox';
import { PROMPT, type App } from './support/apps';
import { compare, compareSides, median, report } from './support/report';
import { echoTimes, FLOOD_LINES, stage, writeFlood } from './support/workload';

const ROUNDS = 5;

async function run(app: App, command: string, lastLine: string) {
  await app.type(command);
  return app.time(() => app.press('Enter'), lastLine);
}

/** Pages up through the scrollback as a person would, until the line is drawn. */
async function scrollBackTo(app: App, line: number) {
  const found = app.untilDrawn(`^0*${line} `).then(() => true);
  const pageUp = { key: 'PageUp', windowsVirtualKeyCode: 33, modifiers: 8 };
  const frame = () => app.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))');
  while (!(await Promise.race([found, frame()])))
    for (const type of ['rawKeyDown', 'keyUp']) await app.send('Input.dispatchKeyEvent', { type, ...pageUp });
}

test('echo', async () => {
  const { alternate, size } = await stage();
  report('Terminal size', size);
  compareSides('Key to echo drawn, median, ms', await alternate(ROUNDS, (app) => echoTimes(app, 120)), median, 1.15);
});

test('flood', async () => {
  const { alternate, sandbox } = await stage();
  const flood = writeFlood(sandbox);
  const results = await alternate(ROUNDS, async (app) => {
    const drawn = await run(app, `clear; cat ${flood}`, `^0*${FLOOD_LINES} `);
    // tmux drops a tenth of its 10,000 lines at a time.
    await scrollBackTo(app, FLOOD_LINES - 9_000);
    await run(app, `clear; while cat ${flood}; do :; done`, '^00[1-9]\\d+ ');
    await delay(500 + Math.random() * 1_000);
    const interrupted = await app.time(() => app.press('c', { control: true }), PROMPT);
    await run(app, 'clear; echo clean', '^clean');
    return { drawn, interrupted };
  });
  compareSides('20 MB flood until its last line is drawn, ms', results, ({ drawn }) => drawn, 0.25);
  compareSides('Ctrl-C in a flood until the prompt is drawn, ms', results, ({ interrupted }) => interrupted);
});

test('hidden flood', async () => {
  const { product, sandbox, panes } = await stage({ shells: 2 });
  const flood = writeFlood(sandbox);
  let runs = 0;
  async function floodHidden() {
    const result = `took-${++runs}`;
    sandbox.tmux('send-keys', '-t', panes[1], `TIMEFORMAT=%R; { time cat ${flood}; } 2>~/${result}`, 'Enter');
    await expect.poll(() => readIfThere(sandbox.home, result), { interval: 250 }).toMatch(/\n/);
    return Number(readIfThere(sandbox.home, result)) * 1_000;
  }
  const [open, closed]: number[][] = [[], []];
  for (let round = 0; round < 3 * ROUNDS; round++) {
    closed.push(await floodHidden());
    const app = await product();
    await delay(2_000);
    open.push(await floodHidden());
    await app.quit();
  }
  compare('20 MB into a hidden terminal, with the app and without, ms', open, closed);
});
