import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { readIfThere, TMUX } from '../support/sandbox';
import { bash } from '../support/scripted-model';

const HOUR = 3_600_000;
// The loader expands `$LIB`. The `faketime` command would name this file, but fails when a killed process with its pid
// has left a semaphore behind.
const LIBFAKETIME = '/usr/$LIB/faketime/libfaketimeMT.so.1';

/** A cockpit whose wall clock, which its tmux and agents share, can be moved. Their timers run on, as after a sleep. */
async function cockpitWithClock() {
  let file = '';
  function shiftClock(hours: number) {
    writeFileSync(`${file}.new`, `${hours < 0 ? '' : '+'}${hours}h`);
    renameSync(`${file}.new`, file);
  }
  const cockpit = await testCockpit(({ env, home }) => {
    file = join(home, 'clock');
    shiftClock(0);
    const faked = {
      LD_PRELOAD: LIBFAKETIME,
      FAKETIME_TIMESTAMP_FILE: file,
      FAKETIME_NO_CACHE: '1',
      FAKETIME_DONT_FAKE_MONOTONIC: '1',
      NO_FAKE_STAT: '1',
    };
    // The tmux server is started with none of the cockpit's variables.
    const variables = Object.entries(faked).map(([name, value]) => `${name}='${value}'`);
    writeFileSync(join(home, 'tmux'), `#!/bin/sh\n${variables.join(' ')} exec ${TMUX} "$@"\n`, { mode: 0o755 });
    Object.assign(env, faked, { WHEELHOUSE_TMUX: join(home, 'tmux') });
  });
  return { ...cockpit, shiftClock };
}

const near = (hours: number) => expect.closeTo(Date.now() + hours * HOUR, -6);

test('Claude Code’s requests and turns are followed while the clock is set back', async () => {
  const cockpit = await cockpitWithClock();
  const { sandbox, project, call } = cockpit;
  sandbox.model.script('add a line', [bash('echo ran >> log')]);
  const session = await cockpit.start('claude', 'add a line');
  async function allowOnce(log: string) {
    const [request] = await cockpit.pending();
    await cockpit.allow(request);
    await cockpit.untilSettled(request.id, { state: 'delivered' });
    await cockpit.until(session, { activity: 'idle' });
    expect(readIfThere(project, 'log')).toBe(log);
    return request;
  }
  await allowOnce('ran\n');

  // Neither the earlier call nor its closed dialog is this request's answer, though both now seem later.
  cockpit.shiftClock(-8);
  await cockpit.enter(session, 'add a line');
  expect(await allowOnce('ran\nran\n')).toMatchObject({ createdAt: near(-8) });

  await cockpit.send(session, 'add a line');
  await cockpit.pending();
  cockpit.shiftClock(-16);
  await allowOnce('ran\nran\nran\n');
  const turns = async () => (await call('turn.list', { session })).map(({ origin, state }) => `${origin} ${state}`);
  await expect.poll(turns).toHaveLength(3);
  await expect.poll(turns).toContain('terminal completed');
});

test('a screen that changes after the clock was set back is the one that outlasts tmux', async () => {
  const cockpit = await cockpitWithClock();
  const session = await cockpit.start('shell');
  async function print(word: string) {
    await cockpit.type(session, `echo ${word}-$((6 * 7))\r`);
    await cockpit.untilShown(session, `${word}-42`);
  }
  await print('before');
  await cockpit.call('search', { text: 'before-42' });
  cockpit.shiftClock(-8);
  await print('after');
  await cockpit.served().stop();
  cockpit.sandbox.tmux('kill-server');
  await cockpit.reopen();
  expect(await cockpit.read(session)).toContain('after-42');
});

test('schedules go on after the clock is set back, and catch up after a sleep', async () => {
  const { call, project: cwd, shiftClock } = await cockpitWithClock();
  const terms = { agent: 'practice', mode: 'auto', cwd, prompt: 'true' } as const;
  const show = (schedule: string) => call('schedule.show', { schedule });
  await call('schedule.create', { ...terms, name: 'often', every: '2s', whenMissed: 'skip' });
  shiftClock(-8);
  await expect
    .poll(async () => (await show('often')).occurrences)
    .toContainEqual(expect.objectContaining({ dueAt: near(-8), run: expect.objectContaining({ state: 'succeeded' }) }));
  await call('schedule.pause', { schedule: 'often' });

  await call('schedule.create', { ...terms, name: 'hourly', every: '1h', whenMissed: 'once' });
  shiftClock(-2.5);
  await expect.poll(() => show('hourly')).toMatchObject({ occurrences: [{ missed: 5, run: { state: 'succeeded' } }] });
});

test('a rule and a run last no longer when the clock is set back, also while the app is closed', async () => {
  const cockpit = await cockpitWithClock();
  const { call, project: cwd } = cockpit;
  const lasting = await call('rule.add', { cwd, argv: ['ls'], minutes: 60 });
  await call('rule.add', { cwd, argv: ['pwd'], minutes: 0.1 });
  const run = await call('run.submit', { agent: 'practice', mode: 'auto', cwd, prompt: 'sleep 600', minutes: 0.1 });
  await expect.poll(async () => (await call('run.show', { run: run.id })).liveness).toBe('live');
  await cockpit.kill();
  cockpit.shiftClock(-8);
  await cockpit.reopen();
  await expect.poll(() => call('rule.list', {})).toMatchObject([{ id: lasting.id, expiresAt: near(-7) }]);
  await expect
    .poll(() => call('run.show', { run: run.id }))
    .toMatchObject({ reason: expect.stringContaining('time limit') });
});

test('a job that ends while the app is closed took as long as it ran', async () => {
  const cockpit = await cockpitWithClock();
  const { call, project: cwd } = cockpit;
  const job = await call('job.start', { cwd, command: 'until [ -e go ]; do sleep 0.1; done' });
  await cockpit.kill();
  writeFileSync(join(cwd, 'go'), '');
  await expect.poll(() => readIfThere(`${job.log}.exit`)).toBe('0\n');
  cockpit.shiftClock(5);
  await cockpit.reopen();
  expect(await call('job.wait', { job: job.id, timeout: 90 })).toMatchObject({ status: 'completed', endedAt: near(0) });
});
