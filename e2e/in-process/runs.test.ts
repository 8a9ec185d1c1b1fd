import { expect, test, vi } from 'vitest';
import { refusal } from '../support/steps';
import { testCockpit } from './support/cockpit';
import { DAY, MINUTE } from './support/manual-time';
import { LONG_WORK } from './support/stand-in-agent';
import { testTeam } from './support/team';

/** A cockpit with room for one run at a time. */
async function withOneRun() {
  const cockpit = await testCockpit();
  const { call, project: cwd } = cockpit;
  await call('preferences.set', { maxRuns: 1 });
  return {
    ...cockpit,
    submit: async (prompt: string, more = {}) =>
      (await call('run.submit', { agent: 'stand-in', cwd, mode: 'auto', prompt, ...more })).id,
    run: (run: string) => call('run.show', { run }),
  };
}

test('a run whose agent is starting is not reported as ended, and says where and how it runs', async () => {
  const { submit, run, terminals, sandbox, project } = await withOneRun();
  const open = vi.spyOn(terminals, 'open').mockReturnValue(new Promise(() => {}));
  const id = await submit('work');
  await expect.poll(() => open.mock.calls).toHaveLength(1);
  expect(await run(id)).toMatchObject({ sessionId: expect.any(String), liveness: 'none' });
  const { stdout } = await sandbox.run(['run', 'show', id]);
  expect(stdout.replace(/ +/g, ' ')).toContain(`(starting)\nFolder ${project}\nMode auto`);
});

test('runs wait for room, and one whose executor died is not run again', async () => {
  const cockpit = await withOneRun();
  const { call, submit, run, untilRun, terminals } = cockpit;
  const [dies, cancelled, last] = [await submit(LONG_WORK), await submit('cancelled'), await submit('last')];
  await expect.poll(() => terminals.ran).toEqual([LONG_WORK]);
  expect(await call('run.cancel', { run: cancelled })).toMatchObject({ state: 'cancelled', liveness: 'none' });
  expect(await run(last)).toMatchObject({ state: 'queued' });

  await cockpit.kill();
  await terminals.loseAll();
  await cockpit.reopen();
  await untilRun(dies, { state: 'interrupted', liveness: 'ended' });
  await untilRun(last, { state: 'succeeded' });
  const session = (await run(dies)).sessionId!;
  await call('session.resume', { session });
  await cockpit.converse(session, 'next');
  expect(terminals.ran).toEqual([LONG_WORK, 'last', 'next']);
});

test('a run fails at its time limit, and a wait for permission does not count', async () => {
  const cockpit = await withOneRun();
  const { submit, run, untilRun, time, terminals } = cockpit;
  const id = await submit(LONG_WORK, { mode: 'ask', minutes: 10 });
  const [card] = await cockpit.pending();
  await untilRun(id, { state: 'waiting_permission' });
  await cockpit.kill();
  await time.advance(DAY / 4);
  await cockpit.reopen();
  await cockpit.allow(card);
  await untilRun(id, { state: 'running' });

  await time.advance(10 * MINUTE - 1);
  expect([(await run(id)).state, terminals.ran]).toEqual(['running', [LONG_WORK]]);
  await time.advance(1);
  await untilRun(id, { state: 'failed', reason: expect.stringContaining('time limit'), liveness: 'ended' });
});

test('a run that finished while the app was closed has its result, and its session is stopped a minute later', async () => {
  const cockpit = await withOneRun();
  const { submit, run, untilRun, time, terminals } = cockpit;
  const id = await submit(LONG_WORK);
  await expect.poll(() => terminals.ran).toEqual([LONG_WORK]);
  const { agent } = await cockpit.terminalOf((await run(id)).sessionId!);
  await cockpit.kill();
  agent.finish({ message: 'Mostly made.', toolErrors: ['No space left'] });
  await cockpit.reopen();
  await untilRun(id, {
    state: 'completed_with_issues',
    liveness: 'live',
    result: { message: 'Mostly made.', toolErrors: ['No space left'] },
  });
  await time.advance(MINUTE);
  await untilRun(id, { liveness: 'ended' });
});

test('a run that cannot be made starts nothing', async () => {
  const { call, project: cwd } = await testCockpit();
  for (const [code, wish] of [
    ['AGENT_UNKNOWN', { agent: 'nobody' }],
    ['NOT_SUPPORTED', { agent: 'shell' }],
    ['MODE_UNKNOWN', { mode: 'wild' }],
    ['NOT_A_REPOSITORY', { worktree: true }],
    ['FOLDER_NOT_FOUND', { cwd: '/no/such' }],
  ] as const)
    await expect(call('run.submit', { agent: 'stand-in', cwd, prompt: 'true', ...wish })).rejects.toMatchObject(
      refusal(code),
    );
  expect([await call('run.list', {}), await call('session.list', {})]).toEqual([[], []]);
});

test('an agent’s run needs a granted profile or a card, and its result returns once, also after a resume', async () => {
  const team = await testTeam();
  const { call, pending } = team;
  const asker = await team.puppet();
  const refused = asker.call('run.submit', { agent: 'puppet', mode: 'auto', prompt: 'true' }).catch((error) => error);
  await team.deny((await pending())[0]);
  expect(await refused).toMatchObject(refusal('DENIED'));

  const { id: run } = await asker.call('run.submit', { agent: 'puppet', prompt: 'echo granted' });
  expect(await (await team.puppet()).call('run.list', {})).toEqual([]);
  await call('session.stop', { session: asker.id });
  await team.allow((await pending())[0]);
  await call('run.wait', { run });
  await team.restart();
  await call('session.resume', { session: asker.id });
  expect(await asker.hear()).toContain(`"${run}" that you asked for is over: succeeded`);
  await team.restart();
  await call('send', { session: asker.id, text: 'the next message' });
  expect(await asker.hear()).toBe('the next message');
});

test('an agent hears that the operator cancelled its run', async () => {
  const team = await testTeam();
  const asker = await team.puppet();
  const { id: run } = await asker.call('run.submit', { agent: 'puppet', prompt: 'true' });
  await team.call('run.cancel', { run });
  expect(await asker.hear()).toContain('is over: cancelled');
});

test('a finished or cancelled run’s session is archived, and its outcome stays in the inbox', async () => {
  const { call, submit, run, untilRun, until, time, terminals } = await withOneRun();
  const [done, cancelled] = [await submit('work'), await submit(LONG_WORK)];
  await untilRun(done, { state: 'succeeded' });
  await expect.poll(() => terminals.ran).toContain(LONG_WORK);
  await call('run.cancel', { run: cancelled });
  await time.advance(MINUTE);
  for (const id of [done, cancelled]) await until((await run(id)).sessionId!, { archivedAt: expect.any(Number) });
  expect(await call('inbox.list', {})).toMatchObject([{ kind: 'finished', sessionId: (await run(done)).sessionId }]);
});
