import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';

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
