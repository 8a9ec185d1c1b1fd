import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testCockpit, withoutTmux } from '../support/cockpit';
import { readIfThere } from '../support/sandbox';

const numbers = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_each, index) => String(from + index));
const onlyNumbers = (lines: string[]) => lines.filter((line) => /^\d+$/.test(line));

describe.each([
  ['tmux', undefined],
  ['a holder', withoutTmux],
])('on %s', (_backend, prepare) => {
  test('a view that opens during output shows every line once, history included', async () => {
    const cockpit = await testCockpit(prepare);
    const session = await cockpit.start('shell', 'for n in $(seq 60); do seq $((n*50-49)) $((n*50)); sleep 0.02; done');
    await cockpit.untilShown(session, /^150$/m);
    const { lines } = await cockpit.view(session);
    await expect.poll(() => onlyNumbers(lines())).toEqual(numbers(1, 3000));
  });

  test('after a flood the scrollback is whole', async () => {
    const cockpit = await testCockpit(prepare);
    const session = await cockpit.start('shell');
    const { view, lines } = await cockpit.view(session);
    await cockpit.call('terminal.write', { view, keys: 'seq 1000000\r' });
    await expect.poll(() => onlyNumbers(lines()).slice(-9000)).toEqual(numbers(991_001, 1_000_000));
  });

  test('a full-screen program comes back with its modes and cursor, over the normal screen', async () => {
    const cockpit = await testCockpit(prepare);
    const draw = String.raw`echo beneath; printf '\033[?1049h\033[?1h\033[?1002h\033[3;5H\033[31m漢字 on top\033[m'`;
    const session = await cockpit.start('shell', String.raw`${draw}; read -r; printf '\033[?1049l'`);
    await cockpit.untilShown(session, 'on top');
    const { view, terminal, lines } = await cockpit.view(session, { cols: 120, rows: 32 });
    await expect.poll(() => lines()[2]).toBe('    漢字 on top');
    expect(terminal.modes).toMatchObject({ applicationCursorKeysMode: true, mouseTrackingMode: 'drag' });
    expect(terminal.buffer.active).toMatchObject({ type: 'alternate', cursorX: 15, cursorY: 2 });
    expect(terminal.buffer.active.getLine(2)!.getCell(4)!.getFgColor()).toBe(1);
    await cockpit.call('terminal.write', { view, keys: '\r' });
    await expect.poll(lines).toContain('beneath');
  });

  test('keys arrive byte for byte, and a paste arrives whole in its brackets', async () => {
    const cockpit = await testCockpit(prepare);
    const session = await cockpit.start('shell', String.raw`stty raw -echo; printf '\033[?2004hready'; cat > got`);
    await cockpit.untilShown(session, /^ready/m);
    const { view } = await cockpit.view(session);
    const keys = `Enter;\x00\x03\x1b[13;2u 한글 ${'x'.repeat(1200)};`;
    await cockpit.call('terminal.write', { view, keys });
    await cockpit.call('terminal.paste', { view, text: `${'line\r\n'.repeat(200)}\x1b[201~end` });
    await expect
      .poll(() => readIfThere(cockpit.project, 'got'))
      .toBe(`${keys}\x1b[200~${'line\r'.repeat(200)}[201~end\x1b[201~`);
  });

  test('the program sees the size of its view', async () => {
    const cockpit = await testCockpit(prepare);
    const session = await cockpit.start('shell');
    const { view, terminal, lines } = await cockpit.view(session);
    await cockpit.call('terminal.resize', { view, size: { cols: 101, rows: 17 } });
    await expect.poll(() => [terminal.cols, terminal.rows]).toEqual([101, 17]);
    await cockpit.call('terminal.write', { view, keys: 'while stty size; do sleep 0.2; done\r' });
    await expect.poll(lines).toContain('17 101');
  });
});

test('a pane that prints tmux’s own reply lines leaves the replies in step', async () => {
  const cockpit = await testCockpit();
  const forged = 'for n in $(seq 900); do echo "%end $(date +%s) $n 1"; done; echo "%output %1 forged"; echo "%exit"';
  const session = await cockpit.start('shell', forged);
  await cockpit.untilShown(session, /^%output %1 forged\n%exit/m);
  expect((await cockpit.call('session.read', { session, lines: 2000 })).text.match(/^%end/gm)).toHaveLength(900);
  expect(await cockpit.show(await cockpit.start('shell'))).toMatchObject({ process: 'live' });
});

test('a program that floods a visible panel runs on when the app is killed, and no tmux client is left', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('shell', 'while :; do seq 20000; echo >> rounds; done');
  const { received } = await cockpit.view(session);
  await expect.poll(() => received.bytes).toBeGreaterThan(500_000);
  await cockpit.kill();

  const rounds = () => statSync(join(cockpit.project, 'rounds')).size;
  const atDeath = rounds();
  await expect.poll(rounds).toBeGreaterThan(atDeath + 50);
  await expect.poll(() => cockpit.sandbox.tmux('list-clients')).toBe('');
});

test('pasting into panes as they exit never takes the server down', async () => {
  const cockpit = await testCockpit();
  const bystander = await cockpit.start('shell');
  for (let round = 0; round < 10; round++) {
    const session = await cockpit.start('shell', 'read -r; exit');
    const { view } = await cockpit.view(session);
    let refusal;
    while (!refusal) await cockpit.call('terminal.paste', { view, text: 'x\n' }).catch((error) => (refusal = error));
    await cockpit.until(session, { process: 'exited' });
  }
  await cockpit.type(bystander, 'echo alive-$((1+1))\r');
  await cockpit.untilShown(bystander, 'alive-2');
});

test.runIf(process.platform === 'linux')(
  'sessions and views that come and go leave no descriptor or pane',
  async () => {
    const cockpit = await testCockpit();
    const descriptors = () => readdirSync(`/proc/${cockpit.served().pid}/fd`).length;
    async function cycle() {
      const session = await cockpit.start('shell');
      await cockpit.call('terminal.close', { view: (await cockpit.view(session)).view });
      await cockpit.call('session.stop', { session });
    }
    await cycle();
    const before = descriptors();
    for (let batch = 0; batch < 10; batch++) await Promise.all(Array.from({ length: 10 }, cycle));
    await expect.poll(descriptors).toBeLessThanOrEqual(before);
    await expect.poll(() => cockpit.sandbox.tmux('list-panes', '-a', '-F', '#{pane_id}')).toBe('%0');
  },
);

test('a view that stops drawing is sent no more, and holds up neither the program nor another view', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('shell');
  let sentToStalled = 0;
  cockpit.served().client.listen((message) => {
    if (message.type === 'output' && message.view === 'stalled') sentToStalled += message.bytes.length;
  });
  await cockpit.call('terminal.open', { view: 'stalled', sessionId: session, size: { cols: 80, rows: 24 } });
  const { lines } = await cockpit.view(session);

  await cockpit.type(session, 'seq 500000\r');
  await expect.poll(lines).toContain('500000');
  expect(sentToStalled).toBeLessThan(400_000);
});
