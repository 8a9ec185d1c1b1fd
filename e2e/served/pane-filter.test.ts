import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readdirSync, writeSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PANE_FILTER } from '../../main/terminals/notifications/pane-filter';
import { SpoolReader } from '../../main/terminals/notifications/spool-reader';
import { KEPT_FILES } from '../../main/terminals/notifications/spool-writer';

/** From a file, each of the filter's reads is exactly this long. */
const READ_BYTES = 65_536;

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'wh-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

const perlArguments = (folder: string, pane: string) => ['-e', PANE_FILTER, '--', folder, join(folder, 'socket'), pane];

async function filter(output: string) {
  const folder = newFolder();
  writeFileSync(join(folder, 'output'), output);
  const input = openSync(join(folder, 'output'), 'r');
  execFileSync('perl', perlArguments(folder, 'pane'), { stdio: [input] });
  closeSync(input);
  const files = readdirSync(folder).filter((name) => name.startsWith('pane.')).length;
  const texts: string[] = [];
  await new SpoolReader(folder).drain((_terminal, text) => texts.push(text));
  return { files, texts };
}

test('the filter finds a sequence once wherever a read cuts it, and passes no progress on', async () => {
  const sequences = '\x1b]9;4;1;5\x07\x1b]777;notify;a;b\x1b\\\x1b]9;4;0\x07';
  for (let cut = 0; cut <= sequences.length; cut++)
    expect(await filter('x'.repeat(READ_BYTES - cut) + sequences)).toEqual({ files: 1, texts: ['a: b'] });
});

test('with nobody to take them, it keeps only its latest files', async () => {
  const reads = Array.from({ length: KEPT_FILES + 5 }, (_, at) => `\x1b]9;step ${at}\x07`.padEnd(READ_BYTES));
  expect(await filter(reads.join(''))).toEqual({ files: KEPT_FILES, texts: [`step ${KEPT_FILES + 4}`] });
});

/** Panes whose output the test writes. Each has a FIFO, since Node closes a child's own pipe when the child exits. */
function testPanes() {
  const folder = newFolder();
  const spool = new SpoolReader(folder);
  const heard: Record<string, string> = {};
  const untilHeard = (expected: object) =>
    expect.poll(() => spool.drain((pane, text) => (heard[pane] = text)).then(() => heard)).toMatchObject(expected);
  async function open(name: string, limits = ':') {
    const fifo = join(folder, name);
    execFileSync('mkfifo', [fifo]);
    const output = openSync(fifo, 'r+');
    const input = openSync(fifo, 'r');
    const child = spawn('sh', ['-c', `${limits}; exec perl "$@"`, 'sh', ...perlArguments(folder, name)], {
      stdio: [input, 'inherit', 'inherit'],
    });
    closeSync(input);
    onTestFinished(() => void child.kill());
    const exited = once(child, 'exit');
    const print = (text: string) => writeSync(output, text);
    print('\x1b]9;open\x07');
    await untilHeard({ [name]: 'open' });
    return { child, exited, print, close: () => closeSync(output) };
  }
  return { open, untilHeard };
}

test.runIf(process.platform === 'linux')(
  'one filter reads every pane, keeps their sequences apart, and ends with the last of them',
  async () => {
    const { open, untilHeard } = testPanes();
    const [first, second, third] = [await open('first'), await open('second'), await open('third')];
    await Promise.all([second.exited, third.exited]);
    first.close();
    second.print('\x1b]9;half');
    third.print('\x1b]9;whole\x07');
    await untilHeard({ third: 'whole' });
    third.close();
    second.print(' and half\x07');
    await untilHeard({ second: 'half and half' });
    second.close();
    expect(await first.exited).toEqual([0, null]);

    // Its socket is still there.
    const [next, last] = [await open('next'), await open('last')];
    await last.exited;
    for (const pane of [next, last]) pane.close();
    await next.exited;
  },
);

test.runIf(process.platform === 'linux')(
  'a filter frees the descriptor of a closed pane, and with none to spare leaves new panes to another',
  async () => {
    const { open, untilHeard } = testPanes();
    const panes = [await open('first', 'ulimit -n 12')];
    for (let count = 0; count < 12; count++) {
      const brief = await open(`brief-${count}`);
      await brief.exited;
      brief.close();
    }
    for (let count = 0; count < 12; count++) panes.push(await open(`kept-${count}`));
    await expect.poll(() => panes.filter(({ child }) => child.exitCode === null)).toHaveLength(2);
    panes[0].print('\x1b]9;still\x07');
    await untilHeard({ first: 'still' });
    for (const pane of panes) pane.close();
    await Promise.all(panes.map(({ exited }) => exited));
  },
);
