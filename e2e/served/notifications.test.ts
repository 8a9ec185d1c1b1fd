import { existsSync, readdirSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { testCockpit, withoutTmux } from '../support/cockpit';
import { bash } from '../support/scripted-model';

const item = (sessionId: string, text: string) => ({
  kind: 'notification',
  sessionId,
  summary: `Notification: ${text}`,
});

test.each([
  ['tmux', undefined],
  ['a holder', withoutTmux],
])(
  'under %s, a notification is an item: hidden or shown, in a flood, at an exit and after a crash',
  async (_, prepare) => {
    const cockpit = await testCockpit(prepare);
    const { call, project, sandbox } = cockpit;
    const untilInbox = (...items: object[]) => expect.poll(() => call('inbox.list', {})).toMatchObject(items);
    const brief = await cockpit.start('shell', String.raw`printf '\033]777;notify;Deploy;done\033\\'; exit`);
    await untilInbox(item(brief, 'Deploy: done'));
    await call('session.mark-read', { session: brief });

    const shell = await cockpit.start('shell');
    let count = 0;
    const run = (script: string) => {
      writeFileSync(join(project, `script${++count}`), script);
      return cockpit.type(shell, `sh script${count}\r`);
    };
    await run(String.raw`seq 100000; for n in $(seq 500); do printf '\033]9;step %s\007' $n; done
    printf '\033]9;4;1;50\007\033]9;9;/tmp\007\033]9;cancelled\030\007'; seq 100000`);
    await untilInbox(item(shell, 'step 500'));

    await cockpit.view(shell);
    // Each `dd` writes one byte at a time.
    await run(
      String.raw`printf '\033]99;i=1:d=0;Tésts\033\\\033]99;i=1:p=body:e=1;cGFzc2Vk\033\\' | dd bs=1 2>/dev/null`,
    );
    await untilInbox(item(shell, 'Tésts: passed'));
    await run(String.raw`printf '\033]9;%020000d\007' 0`);
    await expect
      .poll(async () => (await call('snapshot', {})).outcomes)
      .toMatchObject([{ text: `${'0'.repeat(499)}…` }]);

    await run(String.raw`touch waits; until [ -e go ]; do sleep 0.05; done; printf '\033]9;while closed\007'`);
    await expect.poll(() => existsSync(join(project, 'waits'))).toBe(true);
    const spool = () => readdirSync(join(sandbox.data, 'notifications'));
    await expect.poll(spool).toEqual([]);
    await cockpit.kill();
    writeFileSync(join(project, 'go'), '');
    await expect.poll(spool).toHaveLength(1);
    await cockpit.reopen();
    await untilInbox(item(shell, 'while closed'));
  },
);

test('a pane that has no filter gets one at the next start', async () => {
  const cockpit = await testCockpit();
  const shell = await cockpit.start('shell');
  const piped = () => cockpit.sandbox.tmux('display', '-p', '-t', `:wheelhouse-${shell}`, '#{pane_pipe}');
  await cockpit.kill();
  cockpit.sandbox.tmux('pipe-pane', '-t', `:wheelhouse-${shell}`);
  expect(piped()).toBe('0');
  await cockpit.reopen();
  await cockpit.type(shell, "printf '\\033]9;again\\007'\r");
  await expect.poll(() => cockpit.call('inbox.list', {})).toMatchObject([item(shell, 'again')]);
});

test('Codex’s own notifications add nothing to its request and its result', async () => {
  const cockpit = await testCockpit();
  const { call, sandbox } = cockpit;
  const settings = ['notifications=true', 'notification_method="osc9"', 'notification_condition="always"'];
  await call('profile.add', { name: 'loud', agent: 'codex', args: settings.flatMap((each) => ['-c', `tui.${each}`]) });
  const folder = join(sandbox.data, 'notifications');
  const written = new Set<string | null>();
  const watcher = watch(folder, (_kind, name) => written.add(name));
  onTestFinished(() => watcher.close());
  async function kindsAfter(file: string) {
    await expect.poll(() => written.has(file) && readdirSync(folder).length === 0).toBe(true);
    return (await call('inbox.list', {})).map(({ kind }) => kind);
  }
  sandbox.model.script('the job', [bash('touch made')], ['Done.']);
  const session = await cockpit.start('loud', 'the job');
  const [request] = await cockpit.pending();
  expect(await kindsAfter(`${session}.1`)).toEqual(['request']);
  await cockpit.allow(request);
  await expect.poll(() => call('turn.list', { session })).toMatchObject([{ state: 'completed' }]);
  expect(await kindsAfter(`${session}.2`)).toEqual(['finished']);
});
