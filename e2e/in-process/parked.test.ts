import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refusal } from '../support/steps';
import { testCockpit } from './support/cockpit';
import { DAY, MINUTE } from './support/manual-time';
import { testTeam } from './support/team';

type Cockpit = Awaited<ReturnType<typeof testCockpit>>;

async function reboot(cockpit: Cockpit) {
  await cockpit.kill();
  await cockpit.terminals.loseAll();
  await cockpit.reopen();
}

/** The resumed agent, once it has been told of the answer. */
async function toldAgent(cockpit: Cockpit, session: string) {
  const { agent } = await cockpit.terminalOf(session);
  await expect.poll(() => agent.heard).toHaveLength(1);
  return agent;
}

async function withParkedCard() {
  const cockpit = await testCockpit();
  const session = await cockpit.start('stand-in', 'npm run migrate');
  await cockpit.pending();
  await reboot(cockpit);
  const [card] = await cockpit.pending();
  return { cockpit, session, card };
}

test('a card outlives two reboots, and its Allow holds once', async () => {
  const { cockpit, session, card } = await withParkedCard();
  const { call, terminals } = cockpit;
  expect(card).toMatchObject({ parked: true, hints: [expect.stringContaining('it may have run')] });
  await reboot(cockpit);
  expect(await call('inbox.list', {})).toMatchObject([{ kind: 'request', id: card.id }]);
  expect(await cockpit.sandbox.run(['approval', 'list'])).toMatchObject({ stdout: expect.stringContaining('parked') });

  const [first, second] = await Promise.allSettled([cockpit.allow(card), cockpit.allow(card)]);
  expect([first.status, second.status]).toEqual(['fulfilled', 'rejected']);
  const agent = await toldAgent(cockpit, session);
  expect(agent.heard[0]).toContain('npm run migrate');
  await cockpit.restart();
  agent.request('npm run migrate');
  await expect.poll(() => terminals.ran).toEqual(['npm run migrate']);
  await cockpit.untilSettled(card.id, { state: 'delivered', outcome: expect.stringContaining('asked again') });

  await cockpit.send(session, 'npm run migrate');
  const [again] = await cockpit.pending();
  expect([again.parked, terminals.ran.length]).toEqual([undefined, 1]);
});

test('the answer goes before a message that was queued behind the request', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('stand-in', 'first');
  await cockpit.pending();
  await cockpit.send(session, 'second');
  await (await cockpit.terminalOf(session)).remove();
  await expect.poll(async () => (await cockpit.pending())[0]).toMatchObject({ parked: true, hints: [] });
  await cockpit.until(session, { process: 'exited' });
  expect(await cockpit.call('inbox.list', {})).toMatchObject([{ kind: 'request' }]);
  await cockpit.allow((await cockpit.pending())[0]);
  expect((await toldAgent(cockpit, session)).heard[0]).toContain('They have allowed it');
});

test.each(['asks for something else', 'is not verified', 'ends its turn'])(
  'the Allow is not used if the resumed agent %s',
  async (how) => {
    const { cockpit, session, card } = await withParkedCard();
    await cockpit.allow(card);
    const agent = await toldAgent(cockpit, session);
    agent.isProven = how !== 'is not verified';
    if (how === 'ends its turn') agent.finish();
    else agent.request(how === 'is not verified' ? 'npm run migrate' : 'npm run migrate -- --force');
    await cockpit.untilSettled(card.id, { state: 'withdrawn', outcome: expect.stringContaining('not used') });
    await cockpit.pending(how === 'ends its turn' ? 0 : 1);
    agent.isProven = true;
    agent.request('npm run migrate');
    await cockpit.pending(how === 'ends its turn' ? 1 : 2);
    expect(cockpit.terminals.ran).toEqual([]);
  },
);

test.each([true, false])('a parked edit is allowed only if its file is as it was shown: %s', async (isUnchanged) => {
  const cockpit = await testCockpit();
  const file = join(cockpit.project, 'util.js');
  const session = await cockpit.start('stand-in');
  await cockpit.until(session, { identity: { outcome: 'verified' } });
  void (await cockpit.terminalOf(session)).agent.requestWrite(file, 'new\n');
  await cockpit.pending();
  await reboot(cockpit);
  if (!isUnchanged) writeFileSync(file, 'mine\n');
  const [card] = await cockpit.pending();
  await cockpit.allow(card);
  void (await toldAgent(cockpit, session)).requestWrite(file, 'new\n');
  await cockpit.untilSettled(card.id, { state: isUnchanged ? 'delivered' : 'withdrawn' });
  if (isUnchanged) await expect.poll(() => existsSync(file)).toBe(true);
  else expect(JSON.stringify((await cockpit.pending())[0].detail)).toContain('-mine');
});

test.each(['resume', 'archive'] as const)('to %s the session withdraws its parked card', async (verb) => {
  const { cockpit, session, card } = await withParkedCard();
  await cockpit.call(`session.${verb}`, { session });
  await cockpit.pending(0);
  await expect(cockpit.allow(card)).rejects.toMatchObject(refusal('ALREADY_SETTLED'));
});

test('Resume all leaves a session with a parked card to its answer', async () => {
  const { cockpit, session, card } = await withParkedCard();
  expect(await cockpit.call('session.resume-all', {})).toEqual([]);
  await cockpit.deny(card);
  expect(await cockpit.call('session.resume-all', {})).toMatchObject([{ session: { id: session }, error: null }]);
});

test('a denial starts nothing, unless it has guidance', async () => {
  const plain = await withParkedCard();
  expect(await plain.cockpit.deny(plain.card)).toMatchObject({ state: 'delivered', outcome: 'Denied' });
  expect(await plain.cockpit.show(plain.session)).toMatchObject({ process: 'lost' });

  const { cockpit, session, card } = await withParkedCard();
  await cockpit.deny(card, { reason: 'Use the staging database' });
  expect((await toldAgent(cockpit, session)).heard[0]).toMatch(/denied it[^]*staging database/);
  await cockpit.untilSettled(card.id, { state: 'delivered', decision: 'deny' });
});

test('a card waits again if its agent could not be started', async () => {
  const { cockpit, session, card } = await withParkedCard();
  const { terminals } = cockpit;
  const open = terminals.open.bind(terminals);
  terminals.open = () => Promise.reject(new Error('No terminal'));
  await expect(cockpit.allow(card)).rejects.toThrow();
  expect(await cockpit.approval(card.id)).toMatchObject({ state: 'pending', decision: null, parked: true });
  terminals.open = open;
  await cockpit.allow(card);
  (await toldAgent(cockpit, session)).request('npm run migrate');
  await expect.poll(() => terminals.ran).toEqual(['npm run migrate']);
});

test('a task is not stalled while its agent’s card is parked', async () => {
  const team = await testTeam();
  const { id } = await team.create();
  await team.steer('assign', id, { session: (await team.puppet()).id });
  await team.pending();
  await reboot(team);
  await team.time.advance(MINUTE);
  expect(await team.call('inbox.list', {})).toMatchObject([{ kind: 'request' }]);
  await team.deny((await team.pending())[0]);
  await team.untilTask(id, { stalled: expect.stringContaining('has ended') });
});

async function withParkedRun() {
  const cockpit = await testCockpit();
  const { call, project: cwd, time, untilRun } = cockpit;
  await call('preferences.set', { maxRuns: 1 });
  const submit = async (prompt: string, mode: string) =>
    (await call('run.submit', { agent: 'stand-in', cwd, mode, prompt, minutes: 10 })).id;
  const [run, next] = [await submit('deploy', 'ask'), await submit('tidy', 'auto')];
  const [card] = await cockpit.pending();
  await untilRun(run, { state: 'waiting_permission' });
  await time.advance(30 * MINUTE - 1);
  expect(await call('run.show', { run })).toMatchObject({ liveness: 'live' });
  await time.advance(1);
  await untilRun(run, { state: 'waiting_permission', liveness: 'ended', reason: expect.stringContaining('Parked') });
  await untilRun(next, { state: 'succeeded' });
  return { cockpit, run, card };
}

test('a run that has waited long frees its process and its slot, and goes on when it is allowed', async () => {
  const { cockpit, run, card } = await withParkedRun();
  await cockpit.time.advance(DAY);
  await reboot(cockpit);
  await cockpit.allow(card);
  await cockpit.untilRun(run, { state: 'running' });
  (await toldAgent(cockpit, card.sessionId)).request('deploy');
  await cockpit.untilRun(run, { state: 'succeeded' });
  expect(cockpit.terminals.ran).toEqual(['tidy', 'deploy']);
});

test('a parked run goes on after a denial, and a cancelled one takes its card with it', async () => {
  const denied = await withParkedRun();
  await denied.cockpit.deny(denied.card);
  (await toldAgent(denied.cockpit, denied.card.sessionId)).finish();
  await denied.cockpit.untilRun(denied.run, { state: 'completed_with_issues', result: { denied: ['deploy'] } });

  const { cockpit, run } = await withParkedRun();
  await cockpit.call('run.cancel', { run });
  await cockpit.pending(0);
});
