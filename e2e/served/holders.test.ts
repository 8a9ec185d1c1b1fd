import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import xterm from '@xterm/headless';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dataFolder } from '../../main/foundation/files/data-folder';
import { HolderHost } from '../../main/terminals/holder/holder-host';
import { HolderTerminal } from '../../main/terminals/holder/holder-terminal';
import { attachTo } from '../support/attach';
import { testCockpit, withoutTmux } from '../support/cockpit';
import { holderOf, holdersIn } from '../support/holders';
import { writeFiles } from '../support/repository';
import { CLI, isRunning, readIfThere, TMUX } from '../support/sandbox';
import { bash } from '../support/scripted-model';

const untilFile = (name: string) => `until [ -e ~/${name} ]; do sleep 0.05; done`;

test.each(['claude', 'codex', 'gemini'])(
  'with no tmux, %s keeps its card through a kill, and Stop leaves nothing',
  async (agent) => {
    const cockpit = await testCockpit(withoutTmux);
    const { sandbox, project } = cockpit;
    expect(await cockpit.call('status', {})).toMatchObject({
      tmuxSocket: null,
      withoutTmux: expect.stringContaining('tmux'),
    });
    sandbox.model.script('make it', [bash('mkdir made')]);
    const session = await cockpit.start(agent);
    const turn = await cockpit.send(session, 'make it');
    const [request] = await cockpit.pending();
    await cockpit.kill();
    await cockpit.reopen();

    await cockpit.until(session, { process: 'live', pane: null, identity: { outcome: 'verified' } });
    await cockpit.allow(request);
    await cockpit.untilTurn(turn.id, { state: 'completed' });
    expect(existsSync(join(project, 'made'))).toBe(true);
    const { holder } = (await holderOf(sandbox, session)).record;
    await cockpit.call('session.stop', { session });
    await expect.poll(async () => [await isRunning(holder.pid), await holdersIn(sandbox)]).toEqual([false, []]);
  },
);

test('a program and a job that end while the app is closed keep their exit codes and last words', async () => {
  const cockpit = await testCockpit(withoutTmux);
  const { sandbox, project: cwd } = cockpit;
  const session = await cockpit.start('shell', `${untilFile('go')}; echo last-$((1+1)); exit 7`);
  const job = await cockpit.call('job.start', { cwd, command: `${untilFile('go')}; echo built; exit 3` });
  const holders = (await holdersIn(sandbox)).map(({ record }) => record.holder.pid);
  await cockpit.served().stop();
  expect(await Promise.all(holders.map(isRunning))).toEqual([true, true]);
  writeFiles(sandbox.home, { go: '' });
  await expect.poll(() => Promise.all(holders.map(isRunning))).toEqual([false, false]);

  await cockpit.reopen();
  await cockpit.until(session, { process: 'exited', exitCode: 7 });
  expect(await cockpit.read(session)).toContain('last-2');
  expect(await sandbox.cli('job', 'wait', job.id)).toMatchObject({ exitCode: 3, output: 'built\n' });
  await expect
    .poll(() => [...readdirSync(join(sandbox.data, 'holders')), ...readdirSync(join(sandbox.data, 'io'))])
    .toEqual([]);
});

test('a flood runs on while the app is stopped in its tracks, and the view catches up afterwards', async () => {
  const cockpit = await testCockpit(withoutTmux);
  const session = await cockpit.start(
    'shell',
    'until [ -e ~/go ]; do seq 2000; echo >> rounds; sleep 0.02; done; echo the-end',
  );
  const { lines, received } = await cockpit.view(session);
  await expect.poll(() => received.bytes).toBeGreaterThan(20_000);
  const rounds = () => statSync(join(cockpit.project, 'rounds')).size;
  process.kill(cockpit.served().pid!, 'SIGSTOP');
  const before = rounds();
  // More than the holder keeps for a client that does not read.
  await expect.poll(rounds).toBeGreaterThan(before + 150);
  process.kill(cockpit.served().pid!, 'SIGCONT');
  writeFiles(cockpit.sandbox.home, { go: '' });
  await expect.poll(lines).toContain('the-end');
});

test('a session is found again after a cleaner took its holder’s files, and after tmux was installed', async () => {
  const cockpit = await testCockpit(withoutTmux);
  const { sandbox } = cockpit;
  const session = await cockpit.start('shell');
  for (const name of ['holders', 'io']) rmSync(join(sandbox.data, name), { recursive: true });
  await cockpit.kill();
  await expect.poll(() => holdersIn(sandbox)).toHaveLength(1);
  sandbox.env.WHEELHOUSE_TMUX = TMUX;
  await cockpit.reopen();
  await cockpit.type(session, 'echo still-$((1+1))\r');
  await cockpit.untilShown(session, 'still-2');
  expect((await cockpit.show(await cockpit.start('shell'))).pane).not.toBeNull();
});

test('a holder that is stuck holds up no start and loses no session, and one that is killed loses only its own', async () => {
  const cockpit = await testCockpit(withoutTmux);
  const [stuck, other] = [await cockpit.start('shell', 'echo $$ > pid'), await cockpit.start('shell')];
  await expect.poll(() => readIfThere(cockpit.project, 'pid')).toMatch(/\n/);
  const { holder } = (await holderOf(cockpit.sandbox, stuck)).record;
  process.kill(holder.pid, 'SIGSTOP');
  onTestFinished(async () => void ((await isRunning(holder.pid)) && process.kill(holder.pid, 'SIGKILL')));
  await cockpit.kill();
  await cockpit.reopen();
  await expect(cockpit.read(stuck)).rejects.toThrow(`pid ${holder.pid}, does not answer`);
  expect(await cockpit.show(stuck)).toMatchObject({ process: 'live' });

  process.kill(holder.pid, 'SIGKILL');
  await cockpit.until(stuck, { process: 'lost', reason: expect.stringContaining('held its terminal') });
  await expect.poll(() => isRunning(Number(readIfThere(cockpit.project, 'pid')))).toBe(false);
  await expect.poll(() => holdersIn(cockpit.sandbox)).toMatchObject([{ record: { name: other } }]);
});

test('session attach shows a holder’s terminal at its own size, with the app closed too', async () => {
  const cockpit = await testCockpit(withoutTmux);
  const session = await cockpit.start('shell', 'echo before-$((6 * 7))');
  await cockpit.untilShown(session, 'before-42');
  await cockpit.served().stop();
  const { terminal, shown, exited } = attachTo(cockpit.sandbox, session, { cols: 71, rows: 19 });
  await expect.poll(shown).toContain('before-42');
  terminal.write('stty size\r');
  await expect.poll(shown).toContain('19 71');
  terminal.write('\x02d');
  expect(await exited).toMatchObject({ exitCode: 0 });
  await cockpit.reopen();
  expect(await cockpit.read(session)).toContain('19 71');
  expect(await cockpit.show(session)).toMatchObject({ process: 'live' });
});

test('session attach keeps the column at a bare line feed, and leaves no question for the operator’s terminal', async () => {
  const cockpit = await testCockpit(withoutTmux);
  const program = `echo at-$((1+1)); ${untilFile('go')}; stty -opost; printf '\\033[2J\\033[Hab\\ncd'; exit`;
  const session = await cockpit.start('shell', program);
  const size = { cols: 71, rows: 19 };
  const { shown, exited } = attachTo(cockpit.sandbox, session, size);
  const screen = new xterm.Terminal({ ...size, allowProposedApi: true });
  let answers = '';
  screen.onData((text) => (answers += text));
  await expect.poll(shown).toContain('at-2');
  writeFiles(cockpit.sandbox.home, { go: '' });
  await exited;
  await new Promise<void>((done) => screen.write(shown(), done));
  const { active } = screen.buffer;
  const lines = Array.from({ length: active.length }, (_line, row) => active.getLine(row)!.translateToString(true));
  expect([lines.join('\n'), answers]).toEqual([expect.stringContaining('ab\n  cd'), '']);
});

test.runIf(process.platform === 'linux')('a paste that waits to be read costs little, and arrives whole', async () => {
  const cockpit = await testCockpit(withoutTmux);
  const wait = `until [ -e ~/go ]; do echo >> rounds; sleep 0.05; done`;
  const session = await cockpit.start(
    'shell',
    `stty raw -echo; : > rounds; echo at-$((1+1)); ${wait}; head -c 500000 > got`,
  );
  await cockpit.untilShown(session, 'at-2');
  const parts = [...'0123456789'].map((digit) => digit.repeat(50_000));
  for (const part of parts) await cockpit.type(session, part);
  const { holder } = (await holderOf(cockpit.sandbox, session)).record;
  const writes = () => Number(/syscw: (\d+)/.exec(readFileSync(`/proc/${holder.pid}/io`, 'utf8'))![1]);
  const rounds = () => statSync(join(cockpit.project, 'rounds')).size;
  const before = { writes: writes(), rounds: rounds() };
  await expect.poll(rounds).toBeGreaterThan(before.rounds + 10);
  expect((writes() - before.writes) / (rounds() - before.rounds)).toBeLessThan(20);
  writeFiles(cockpit.sandbox.home, { go: '' });
  await expect.poll(() => readIfThere(cockpit.project, 'got') === parts.join('')).toBe(true);
});

test('a session that a later version holds is seen to end', async () => {
  const cockpit = await testCockpit(withoutTmux);
  const session = await cockpit.start('shell', `${untilFile('go')}; exit 7`);
  await cockpit.kill();
  const { record, file } = await holderOf(cockpit.sandbox, session);
  writeFileSync(file, JSON.stringify({ ...record, protocol: record.protocol + 1 }));
  await cockpit.reopen();
  await expect(cockpit.read(session)).rejects.toThrow('A newer version of Wheelhouse');
  writeFiles(cockpit.sandbox.home, { go: '' });
  await cockpit.until(session, { process: 'exited', exitCode: 7 });
});

test('a start that fails after its program began leaves nothing running', async () => {
  const { sandbox, project: cwd } = await testCockpit(withoutTmux);
  const host = await HolderHost.start(dataFolder(sandbox.env), { binary: process.execPath, programs: dirname(CLI) });
  const opening = vi.spyOn(HolderTerminal, 'open').mockImplementation(async () => {
    await expect.poll(() => readIfThere(cwd, 'pid')).toMatch(/\n/);
    throw new Error('Too many open files');
  });
  onTestFinished(() => opening.mockRestore());
  const argv = ['sh', '-c', 'echo $$ > pid; exec sleep 60'];
  await expect(host.open({ name: 'failed', argv, cwd, environment: sandbox.env })).rejects.toThrow('Too many');
  await expect.poll(() => isRunning(Number(readIfThere(cwd, 'pid')))).toBe(false);
  expect(await holdersIn(sandbox)).toEqual([]);
});
