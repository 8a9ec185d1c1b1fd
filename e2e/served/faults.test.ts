import {
  appendFileSync,
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { failsWith, testCockpit, type TestCockpit } from '../support/cockpit';
import { pidOf } from '../support/processes';
import { ODD_ACP_AGENT, readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { canMount, fillDisk, mountSmallDisk } from '../support/small-disk';
import { refusal } from '../support/team';

const storeOf = ({ sandbox }: TestCockpit) => join(sandbox.data, 'wheelhouse.db');

function scribbleOver(file: string, table: string) {
  const db = new Sqlite(file);
  const page = db.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').pluck().get(table) as number;
  const size = db.pragma('page_size', { simple: true }) as number;
  db.close();
  const descriptor = openSync(file, 'r+');
  writeSync(descriptor, Buffer.alloc(size, 0xff), 0, size, (page - 1) * size);
  closeSync(descriptor);
}

test.each([
  [
    'is no database',
    (file: string) => writeFileSync(file, 'not a database, but long enough to be read as one'.repeat(10)),
  ],
  ['has a broken page', (file: string) => scribbleOver(file, 'sessions')],
])('a store that %s is kept aside and reported, and running agents are found again', async (_how, damage) => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  sandbox.model.script('append a line', [bash('echo once >> ran.txt')]);
  const claude = await cockpit.start('claude', 'append a line', { title: 'Asking' });
  const shell = await cockpit.start('shell');
  await cockpit.pending();
  const before = await cockpit.show(claude);
  await cockpit.served().stop();
  damage(storeOf(cockpit));
  const damaged = readFileSync(storeOf(cockpit));

  await cockpit.reopen();
  const aside = readdirSync(sandbox.data).find((name) => /^wheelhouse\.db\.damaged-\w+$/.test(name))!;
  expect(readFileSync(join(sandbox.data, aside)).equals(damaged)).toBe(true);
  expect((await cockpit.call('status', {})).notice).toContain(aside);
  expect(await cockpit.show(shell)).toMatchObject({ process: 'live', cwd: project });
  await cockpit.until(claude, { title: 'Asking', pane: before.pane, identity: before.identity });
  await cockpit.allow((await cockpit.pending())[0]);
  await expect.poll(() => readIfThere(project, 'ran.txt')).toBe('once\n');
});

test('damage that shows only later is named, and dealt with at the next start', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('practice');
  await cockpit.until(session, { activity: 'idle' });
  await cockpit.served().stop();
  scribbleOver(storeOf(cockpit), 'integrations');
  await cockpit.reopen();
  await expect(cockpit.call('integration.list', {})).rejects.toMatchObject(refusal('STORE_DAMAGED', 'Restart'));

  await cockpit.served().stop();
  await cockpit.reopen();
  expect(await cockpit.call('integration.list', {})).toEqual([]);
  expect(await cockpit.show(session)).toMatchObject({ process: 'live' });
});

test('damage that only background work meets is dealt with at the next start too', async () => {
  const cockpit = await testCockpit();
  await cockpit.served().stop();
  scribbleOver(storeOf(cockpit), 'deliveriesDue');
  await cockpit.reopen();
  await expect.poll(() => readIfThere(cockpit.sandbox.data, 'logs/wheelhouse.log')).toContain('Failed: send callbacks');
  await cockpit.served().stop();
  await cockpit.reopen();
  expect((await cockpit.call('status', {})).notice).toContain('damaged');
});

test.skipIf(!canMount)(
  'a full disk refuses before any effect, leaves the terminals working, and loses nothing',
  async () => {
    const cockpit = await testCockpit((sandbox) => onTestFinished(mountSmallDisk(sandbox)));
    const { sandbox, project, call } = cockpit;
    const [agent, shell] = [await cockpit.start('practice', 'touch allowed'), await cockpit.start('shell')];
    const [request] = await cockpit.pending();
    const talker = await cockpit.startAcp(ODD_ACP_AGENT);
    const turn = await cockpit.send(talker, 'later');
    const rambler = await cockpit.start('odd');
    const torrent = await cockpit.send(rambler, 'torrent');
    for (const { id } of [turn, torrent]) await cockpit.untilTurn(id, { state: 'working' });
    const panes = () => sandbox.tmux('list-panes', '-a', '-F', '#{pane_id}');
    const before = panes();
    const freeDisk = fillDisk(sandbox);
    expect((await sandbox.cli('status')).diskFull).toContain('has under 32 MB free');

    for (const write of [
      () => cockpit.allow(request),
      () => cockpit.send(agent, 'touch sent'),
      () => cockpit.start('shell'),
      () => call('job.start', { command: 'touch job', cwd: project }),
    ])
      await expect(write()).rejects.toMatchObject(refusal('DISK_FULL', 'nothing was done'));
    await cockpit.type(shell, 'touch typed\r');
    await expect.poll(() => readdirSync(project)).toEqual(['typed']);
    writeFileSync(join(sandbox.home, 'go'), '');
    await cockpit.untilShown(talker, '(completed)');
    await cockpit.untilShown(rambler, /The agent is held until there is room for its transcript\.$/);
    expect(panes()).toBe(before);

    await cockpit.kill();
    expect(await sandbox.cli('serve')).toMatchObject(failsWith('DISK_FULL', 'cannot start'));
    expect(JSON.stringify(await sandbox.cli('doctor'))).toContain('has under 32 MB free');
    expect(readdirSync(sandbox.data, { recursive: true }).filter((name) => /\.tmp$/.test(String(name)))).toEqual([]);

    freeDisk();
    await cockpit.reopen();
    await cockpit.pending();
    await cockpit.allow(request);
    await expect.poll(() => readdirSync(project)).toEqual(['allowed', 'typed']);
    await cockpit.untilTurn(turn.id, {
      state: 'completed',
      result: { message: expect.stringMatching(/^(word ?){2000}$/) },
    });
    await cockpit.untilTurn(torrent.id, { state: 'completed' });
    const transcripts = join(sandbox.data, 'transcripts');
    const said = readdirSync(transcripts).map((name) => readIfThere(transcripts, name));
    expect(said.join('').match(/ part \d+/g)).toHaveLength(40);
  },
);

test.skipIf(!canMount)('a turn and a session that end on a full disk are recorded once there is room', async () => {
  const cockpit = await testCockpit((sandbox) => onTestFinished(mountSmallDisk(sandbox)));
  const { sandbox, project, call } = cockpit;
  sandbox.model.script('wait for it', [bash('touch began; until [ -e go ]; do sleep 0.05; done')]);
  const [claude, shell] = [await cockpit.start('claude'), await cockpit.start('shell')];
  const turn = await cockpit.send(claude, 'wait for it');
  await cockpit.allow((await cockpit.pending())[0]);
  await expect.poll(() => readdirSync(project)).toEqual(['began']);
  await cockpit.untilTurn(turn.id, { state: 'working' });

  const freeDisk = fillDisk(sandbox);
  writeFileSync(join(project, 'go'), '');
  const records = join(sandbox.home, '.claude/projects');
  const record = readdirSync(records, { recursive: true, encoding: 'utf8' }).find((name) => name.endsWith('.jsonl'));
  await expect.poll(() => readIfThere(records, record!)).toContain('turn_duration');
  await cockpit.type(shell, 'exit 7\r');
  await expect.poll(() => cockpit.type(shell, ' ').catch(({ code }) => code)).toBe('SESSION_ENDED');
  await expect(call('session.stop', { session: claude })).rejects.toMatchObject({ code: 'DISK_FULL' });

  freeDisk();
  await cockpit.until(shell, { process: 'exited', exitCode: 7 });
  await cockpit.untilTurn(turn.id, { state: 'completed' });
  await cockpit.until(claude, { activity: 'idle' });
});

test.skipIf(!canMount)(
  'what an ACP agent said on a full disk is kept, though it ends before there is room',
  async () => {
    const cockpit = await testCockpit((sandbox) => onTestFinished(mountSmallDisk(sandbox)));
    const { sandbox } = cockpit;
    const session = await cockpit.startAcp(ODD_ACP_AGENT);
    await cockpit.until(session, { activity: 'idle' });
    const agent = await pidOf(cockpit, session, 'odd-acp-agent.mjs');
    const transcript = join(sandbox.data, 'transcripts', readdirSync(join(sandbox.data, 'transcripts'))[0]!);
    // Its last block is filled, so that the next line needs a new one.
    appendFileSync(transcript, '\n'.repeat(4_096 - (statSync(transcript).size % 4_096)));

    const freeDisk = fillDisk(sandbox);
    process.kill(agent, 'SIGKILL');
    await cockpit.untilShown(session, 'The agent ended with SIGKILL');
    freeDisk();
    await cockpit.until(session, { process: 'exited' });
    expect(readIfThere(transcript)).toContain('The agent ended with SIGKILL');
  },
);

test('the start goes on when the tmux server dies just as it is attached to', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('shell');
  await cockpit.kill();
  cockpit.sandbox.tmux('set-hook', '-g', 'after-set-option', 'run-shell "kill -9 #{pid}"');
  await cockpit.reopen();
  expect(await cockpit.show(session)).toMatchObject({ process: 'lost' });
  await cockpit.until(await cockpit.start('shell'), { process: 'live' });
});

test('a new tmux server gets the colours that the last one had', async () => {
  const cockpit = await testCockpit();
  const first = await cockpit.start('shell');
  await cockpit.call('terminal.colours', { foreground: '#eeeeee', background: '#101820' });
  cockpit.sandbox.tmux('kill-server');
  await expect.poll(async () => (await cockpit.show(first)).process).not.toBe('live');
  await cockpit.start('shell');
  expect(cockpit.sandbox.tmux('show', '-gv', 'window-style')).toContain('bg=#101820');
});
