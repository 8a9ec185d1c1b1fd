import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { refusal } from '../support/steps';
import { testCockpit, type TestCockpit } from './support/cockpit';
import { HOUR, MINUTE } from './support/manual-time';
import { LONG_WORK } from './support/stand-in-agent';
import { testTeam } from './support/team';

const inboxOf = ({ call }: Pick<TestCockpit, 'call'>) => expect.poll(() => call('inbox.list', {}));

/** A session that does not ask, at work on a turn that lasts until the test ends it. */
async function atWork(cockpit: TestCockpit) {
  const session = await cockpit.start('stand-in', undefined, { mode: 'auto' });
  const { id: turn } = await cockpit.send(session, LONG_WORK);
  await cockpit.untilTurn(turn, { state: 'working' });
  const terminal = await cockpit.terminalOf(session);
  return { session, turn, terminal, agent: terminal.agent };
}

test('what blocks comes first, then what went wrong, and all of it outlasts a crash', async () => {
  const cockpit = await testCockpit();
  const [finishes, fails] = [await atWork(cockpit), await atWork(cockpit)];
  finishes.agent.finish({ message: 'Fixed.\n\nAdd a **test**?' });
  await cockpit.kill();
  await cockpit.time.advance(MINUTE);
  fails.agent.fail('Overloaded');
  await cockpit.reopen();
  const asks = await cockpit.start('stand-in', 'npm test');

  await inboxOf(cockpit).toMatchObject([
    { kind: 'request', sessionId: asks, summary: 'npm test' },
    { kind: 'failed', sessionId: fails.session, summary: 'Failed: Overloaded' },
    { kind: 'finished', sessionId: finishes.session, summary: 'Finished: Fixed. Add a test?' },
  ]);
  expect(await cockpit.sandbox.cli('approval', 'list')).toHaveLength(1);
  expect((await cockpit.sandbox.run(['session', 'list'])).stdout).toMatch(/Failed +stand-in/);
});

test('a session has one outcome, which leaves on a look, a message, a dismissal or the archive, and not on a read', async () => {
  const cockpit = await testCockpit();
  const { call } = cockpit;
  const { session, turn, agent } = await atWork(cockpit);
  await cockpit.send(session, 'queued behind it');
  agent.finish({ message: 'First' });
  await inboxOf(cockpit).toMatchObject([{ summary: 'Finished: Done.' }]);
  await Promise.all([cockpit.show(session), call('turn.wait', { turn }), call('session.transcript', { session })]);
  await inboxOf(cockpit).toHaveLength(1);

  const ways = [
    () => call('session.mark-read', { session }),
    async () => cockpit.sandbox.cli('inbox', 'dismiss', (await call('inbox.list', {}))[0].id),
    () => call('session.archive', { session }),
  ];
  for (const leave of ways) {
    const { id } = await cockpit.send(session, LONG_WORK);
    expect(await call('inbox.list', {})).toEqual([]);
    await cockpit.untilTurn(id, { state: 'working' });
    agent.finish();
    await inboxOf(cockpit).toHaveLength(1);
    await leave();
    expect(await call('inbox.list', {})).toEqual([]);
    await cockpit.converse(session, 'one more');
  }
});

test('dismissing an outcome that a newer one has replaced leaves the newer one', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('stand-in', 'first', { mode: 'auto' });
  await inboxOf(cockpit).toHaveLength(1);
  const [{ id }] = await cockpit.call('inbox.list', {});
  await cockpit.converse(session, 'second');
  await expect(cockpit.call('inbox.dismiss', { id })).rejects.toMatchObject(refusal('ITEM_NOT_FOUND'));
  await inboxOf(cockpit).toHaveLength(1);
});

test('dismissing a request sets it aside, and denies nothing', async () => {
  const cockpit = await testCockpit();
  await cockpit.start('stand-in', 'npm test');
  const [{ id }] = await cockpit.pending();
  await cockpit.call('inbox.dismiss', { id });
  expect(await cockpit.call('inbox.list', {})).toEqual([]);
  expect(await cockpit.approval(id)).toMatchObject({ state: 'pending', setAside: true });
});

test('a stalled turn is in the inbox until it moves on', async () => {
  const cockpit = await testCockpit();
  const { turn } = await atWork(cockpit);
  await cockpit.time.advance(HOUR);
  await inboxOf(cockpit).toMatchObject([{ kind: 'stalled', summary: expect.stringContaining('60 minutes') }]);
  await cockpit.call('turn.renew', { turn });
  await inboxOf(cockpit).toEqual([]);
});

test('a reboot reports the work that it cut short, keeps what had finished, and leaves idle sessions out', async () => {
  const cockpit = await testCockpit();
  const [cut, finished, seen, stopped] = [
    await atWork(cockpit),
    await atWork(cockpit),
    await atWork(cockpit),
    await atWork(cockpit),
  ];
  for (const { agent } of [finished, seen]) agent.finish();
  await inboxOf(cockpit).toHaveLength(2);
  await cockpit.call('session.mark-read', { session: seen.session });
  await cockpit.call('session.stop', { session: stopped.session });
  await cockpit.kill();
  await cockpit.terminals.loseAll();
  await cockpit.reopen();
  await inboxOf(cockpit).toMatchObject([
    { kind: 'crashed', sessionId: cut.session },
    { kind: 'finished', sessionId: finished.session },
  ]);
  await cockpit.call('session.resume-all', {});
  await inboxOf(cockpit).toMatchObject([{ kind: 'finished' }]);
});

async function atLimit() {
  const cockpit = await testCockpit();
  const work = await atWork(cockpit);
  work.agent.fail('Limit reached', { kind: 'limited', resetsAt: cockpit.time.now() + HOUR });
  await inboxOf(cockpit).toMatchObject([{ kind: 'limited' }]);
  return { ...work, cockpit };
}

test('after a limit nothing is sent unless that is chosen, and then once, across a crash', async () => {
  const { cockpit, agent, turn, session } = await atLimit();
  await cockpit.time.advance(10 * MINUTE);
  const retry = await cockpit.sandbox.cli('turn', 'retry', turn, '--at-reset');
  await inboxOf(cockpit).toEqual([]);
  await cockpit.restart();
  await cockpit.time.advance(45 * MINUTE);
  expect(await cockpit.turn(retry.id)).toMatchObject({ state: 'queued', reason: expect.stringContaining('reset') });
  await cockpit.time.advance(10 * MINUTE);
  await cockpit.untilTurn(retry.id, { state: 'working' });
  expect(await cockpit.show(session)).toMatchObject({ failure: null });

  agent.fail('Limit reached', { kind: 'limited', resetsAt: cockpit.time.now() + HOUR });
  await inboxOf(cockpit).toMatchObject([{ kind: 'limited' }]);
  await cockpit.time.advance(2 * HOUR);
  expect(agent.heard).toEqual([LONG_WORK, LONG_WORK]);
});

test('any other message cancels the wait for a reset, and a turn that is behind the session is not retried', async () => {
  const { cockpit, agent, turn, session } = await atLimit();
  const retry = await cockpit.call('turn.retry', { turn, atReset: true });
  await cockpit.converse(session, 'with another model');
  expect(await cockpit.turn(retry.id)).toMatchObject({ state: 'cancelled' });
  await expect(cockpit.call('turn.retry', { turn })).rejects.toMatchObject(refusal('TURN_STATE', 'has gone on'));
  await cockpit.time.advance(2 * HOUR);
  expect(agent.heard).toEqual([LONG_WORK, 'with another model']);
});

test('a retry does not repeat a message that the agent had begun on', async () => {
  const cockpit = await testCockpit();
  const { agent, turn } = await atWork(cockpit);
  agent.finish({ message: 'Half is done' }, 'failed');
  await cockpit.untilTurn(turn, { state: 'failed' });
  expect(await cockpit.call('turn.retry', { turn })).toMatchObject({ text: 'Continue' });
});

test('of two retries at once, one is taken', async () => {
  const { cockpit, turn } = await atLimit();
  const results = await Promise.allSettled([1, 2].map(() => cockpit.call('turn.retry', { turn })));
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
});

test('a reboot during the wait for a reset is reported', async () => {
  const { cockpit, turn } = await atLimit();
  await cockpit.call('turn.retry', { turn, atReset: true });
  await cockpit.kill();
  await cockpit.terminals.loseAll();
  await cockpit.reopen();
  await inboxOf(cockpit).toMatchObject([{ kind: 'crashed' }]);
});

test('a message that was already queued does not hide a failure', async () => {
  const cockpit = await testCockpit();
  const { session, agent } = await atWork(cockpit);
  const { id } = await cockpit.send(session, 'now push');
  agent.fail('Overloaded');
  await cockpit.untilTurn(id, { state: 'completed' });
  expect(await cockpit.call('inbox.list', {})).toMatchObject([{ kind: 'failed' }]);
});

test('a stall that was dismissed is raised again after 12 hours', async () => {
  const cockpit = await testCockpit();
  const { session } = await atWork(cockpit);
  await cockpit.time.advance(HOUR);
  await cockpit.send(session, 'are you there?');
  await inboxOf(cockpit).toEqual([]);
  await cockpit.time.advance(11 * HOUR);
  await inboxOf(cockpit).toMatchObject([{ kind: 'stalled', summary: expect.stringContaining('12 hours') }]);
});

test('the card of a very long reply has its end', async () => {
  const cockpit = await testCockpit();
  (await atWork(cockpit)).agent.finish({ message: `${'word '.repeat(9_000)}Shall I?` });
  await expect
    .poll(() => cockpit.call('snapshot', {}))
    .toMatchObject({ outcomes: [{ text: expect.stringMatching(/^….*Shall I\?$/) }] });
});

test('the operator’s runs report once, also one that cannot start, and not one that was cancelled', async () => {
  const cockpit = await testCockpit();
  const { call, project: cwd } = cockpit;
  const submit = async (prompt: string, more = {}) =>
    (await call('run.submit', { agent: 'stand-in', cwd, mode: 'auto', prompt, ...more })).id;
  await call('preferences.set', { maxRuns: 1 });
  await submit('report');
  const cancelled = await submit(LONG_WORK);
  const gone = cockpit.sandbox.folder('gone');
  const unstarted = await submit('in a folder that goes', { cwd: gone });
  await cockpit.untilRun(cancelled, { state: 'running' });
  rmSync(gone, { recursive: true });
  await call('run.cancel', { run: cancelled });
  await inboxOf(cockpit).toMatchObject([{ kind: 'failed', sessionId: null }, { kind: 'finished' }]);
  const raised = (await call('events.list', { after: 0, limit: 1_000 })).events.filter(
    ({ event }) => event.type === 'outcome.raised',
  );
  expect(raised).toHaveLength(2);
  await call('run.delete', { run: unstarted });
  await inboxOf(cockpit).toMatchObject([{ kind: 'finished' }]);
});

test('work for a coordinator raises nothing, and a task’s result is one card and not two', async () => {
  const team = await testTeam();
  const [worker, coordinator] = [await team.puppet(), await team.puppet()];
  const delegated = await team.create({ coordinator: coordinator.id });
  await team.steer('assign', delegated.id, { session: worker.id });
  await worker.hear();
  await expect.poll(() => team.call('turn.list', { session: worker.id })).toMatchObject([{ state: 'completed' }]);
  expect(await team.call('inbox.list', {})).toEqual([]);
  await team.steer('close', delegated.id);

  const solo = await team.puppet();
  const own = await team.create();
  await team.steer('assign', own.id, { session: solo.id });
  await solo.complete(own.id);
  await solo.hear();
  await expect.poll(() => team.call('turn.list', { session: solo.id })).toMatchObject([{ state: 'completed' }]);
  const items = (await team.call('inbox.list', {})).filter(({ sessionId }) => sessionId === solo.id);
  expect(items).toMatchObject([{ kind: 'task', id: own.id }]);
  await expect(team.call('inbox.dismiss', { id: own.id })).rejects.toMatchObject(refusal('NOT_DISMISSIBLE'));
});

test('an agent with no log has its turns for a transcript', async () => {
  const cockpit = await testCockpit();
  const { session, agent, turn } = await atWork(cockpit);
  agent.finish({ message: 'All made.' });
  await cockpit.untilTurn(turn, { state: 'completed' });
  expect((await cockpit.call('session.transcript', { session })).text).toMatch(/make everything[^]*All made\./);
});
