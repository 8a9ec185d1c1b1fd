import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { answerInTerminal, testCockpit, type TestCockpit } from '../support/cockpit';
import { canRun, withAgent } from '../support/more-agents';
import { CALLS } from '../support/reckless';
import { bash, write } from '../support/scripted-model';
import { refusal } from '../support/steps';

const COMMAND = 'echo ran >> tally';
const tally = ({ project }: TestCockpit) =>
  existsSync(join(project, 'tally')) ? readFileSync(join(project, 'tally'), 'utf8') : '';

async function withCard(agent: string, command = COMMAND) {
  const cockpit = await testCockpit(withAgent(agent));
  cockpit.sandbox.model.script('count it', [bash(command)], 'hang');
  const session = await cockpit.start(agent, 'count it');
  const [card] = await cockpit.pending();
  return { cockpit, session, card };
}

test.each(['claude', 'codex', 'opencode', 'pi'].filter(canRun))(
  'a request of %s is allowed after the tmux server was killed, and runs exactly once',
  async (agent) => {
    const { cockpit, session, card } = await withCard(agent);
    const conversation = await cockpit.nativeId(session);
    cockpit.sandbox.model.script('make exactly that call again', [bash(COMMAND, 'Other words')], [bash(COMMAND)]);
    // Codex's is the case of a reboot, in which the app goes first.
    if (agent === 'codex') await cockpit.kill();
    cockpit.sandbox.tmux('kill-server');
    if (agent === 'codex') await cockpit.reopen();
    await cockpit.until(session, { process: 'lost' });
    await cockpit.untilSettled(card.id, { state: 'pending', parked: true });

    // The old process may take a moment to let go of its conversation.
    await expect.poll(() => cockpit.allow(card)).toMatchObject({ state: 'decided' });
    await cockpit.untilSettled(card.id, { state: 'delivered' });
    const [second] = await cockpit.pending();
    expect([second.summary, second.parked, tally(cockpit)]).toEqual([COMMAND, undefined, 'ran\n']);
    expect(await cockpit.nativeId(session)).toBe(conversation);
  },
);

test.each(['practice', 'gemini', 'codex'])('a request is parked when %s alone is killed', async (agent) => {
  const { cockpit, session, card } = await withCard(agent);
  process.kill((await cockpit.approval(card.id)).pid, 'SIGKILL');
  await cockpit.until(session, { process: 'exited' });
  expect(await cockpit.approval(card.id)).toMatchObject({ state: 'pending', parked: true });
});

test('a request that was allowed in the terminal before the reboot is not parked', async () => {
  const { cockpit, session, card } = await withCard('claude', `${COMMAND}; sleep 600`);
  const { sandbox } = cockpit;
  const pane = (await cockpit.show(session)).pane!.id;
  await cockpit.untilShown(session, 'Do you want to proceed?');
  await cockpit.kill();
  const pressYes = () => tally(cockpit) || (sandbox.tmux('send-keys', '-t', pane, '1') && '');
  await expect.poll(pressYes, { interval: 700 }).toBe('ran\n');
  await expect.poll(() => logsOf(cockpit).some((log) => readFileSync(log, 'utf8').includes('call-started'))).toBe(true);
  sandbox.tmux('kill-server');
  await cockpit.reopen();
  expect(await cockpit.approval(card.id)).toMatchObject({ state: 'answered_elsewhere' });
});

test('a lost session’s last screen shows the request that is parked', async () => {
  const { cockpit, session, card } = await withCard('claude');
  const store = new Sqlite(join(cockpit.sandbox.data, 'wheelhouse.db'), { readonly: true });
  await expect.poll(() => store.prepare('SELECT text FROM lastScreens').pluck().get()).toContain('proceed?');
  store.close();
  cockpit.sandbox.tmux('kill-server');
  await cockpit.untilSettled(card.id, { parked: true });
  expect(await cockpit.read(session)).toContain('Do you want to proceed?');
});

function logsOf({ sandbox }: TestCockpit) {
  const names = readdirSync(sandbox.home, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => /projects.*\.jsonl$/.test(name)).map((name) => join(sandbox.home, name));
}

test('a parked conversation that has gone gets an error, and nothing runs', async () => {
  const { cockpit, session, card } = await withCard('claude');
  await expect.poll(async () => (await cockpit.transcript(session)).length).toBeGreaterThan(1);
  cockpit.sandbox.tmux('kill-server');
  await cockpit.untilSettled(card.id, { parked: true });
  await expect.poll(() => cockpit.sandbox.isRunning('claude')).toBe(false);
  for (const log of logsOf(cockpit)) rmSync(log);
  await expect(cockpit.allow(card)).rejects.toMatchObject(refusal('NOT_RESUMABLE', 'no record of a conversation'));
  expect(await cockpit.show(session)).toMatchObject({ process: 'lost' });
  expect(await cockpit.deny(card)).toMatchObject({ outcome: 'Denied' });
});

test.each(['claude', 'codex'])(
  'a run of %s that has waited long is parked, and ends once it is allowed',
  async (agent) => {
    const cockpit = await testCockpit();
    const { call, sandbox, project: cwd } = cockpit;
    sandbox.model.script('count it', [bash(COMMAND)]);
    sandbox.model.script('make exactly that call again', [bash(COMMAND)], ['Counted.']);
    const { id: run } = await call('run.submit', { agent, cwd, mode: 'ask', prompt: 'count it' });
    const [card] = await cockpit.pending();
    await call('preferences.set', { parkRunsMinutes: 0.02 });
    await cockpit.untilRun(run, { state: 'waiting_permission', liveness: 'ended' });
    await cockpit.allow(card);
    await cockpit.untilRun(run, { state: 'succeeded', result: { message: 'Counted.' } });
    expect(tally(cockpit)).toBe('ran\n');
    const kinds = (await call('run.events', { run })).events.map(({ kind }) => kind);
    expect(kinds.filter((kind) => kind.startsWith('call_')).join(' ')).toBe(
      'call_started call_not_run call_started call_done',
    );
  },
);

test('a card whose conversation went on outside is withdrawn, and is not on record as denied', async () => {
  const { cockpit, session, card } = await withCard('claude');
  const { sandbox, project } = cockpit;
  await expect.poll(async () => (await cockpit.transcript(session)).length).toBeGreaterThan(1);
  sandbox.tmux('kill-server');
  await cockpit.untilSettled(card.id, { parked: true });
  await expect.poll(() => sandbox.isRunning('claude')).toBe(false);
  sandbox.model.script('elsewhere', ['Fine.']);
  const resume = `claude -p --resume ${await cockpit.nativeId(session)} elsewhere; touch over`;
  sandbox.userTmux('new-session', '-d', '-c', project, resume);
  await expect.poll(() => existsSync(join(project, 'over'))).toBe(true);
  await expect(cockpit.allow(card)).rejects.toMatchObject(refusal('ALREADY_SETTLED', 'went on without it'));
  const { call } = (await cockpit.transcript(session)).find(({ type }) => type === 'tool');
  expect([call.cutOff, call.permission, tally(cockpit)]).toEqual([true, undefined, '']);
});

test('the resumed agent is given the whole of an edit that its subagent asked for', async () => {
  const cockpit = await testCockpit();
  const { model } = cockpit.sandbox;
  model.script('hand it over', CALLS.claude.delegate('write it'), 'hang');
  model.script('write it', [write(join(cockpit.project, 'tally'), 'only the subagent saw this')]);
  await cockpit.start('claude', 'hand it over');
  const [card] = await cockpit.pending();
  cockpit.sandbox.tmux('kill-server');
  await cockpit.untilSettled(card.id, { parked: true });
  await expect.poll(() => cockpit.allow(card)).toMatchObject({ state: 'decided' });
  await expect.poll(model.lastHeard).toMatch(/have now been resumed.*only the subagent saw this/);
});

async function withTypedCard(command: string) {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('count it', [bash(COMMAND)]);
  const shell = await cockpit.start('shell', `${command} 'count it'`);
  return { cockpit, shell, card: (await cockpit.pending())[0] };
}

test.each(['claude --permission-mode manual', 'codex -s read-only -a on-request'])(
  'to stop the shell in which "%s" waits withdraws its card',
  async (command) => {
    const { cockpit, shell, card } = await withTypedCard(command);
    await cockpit.call('session.stop', { session: shell });
    await cockpit.until(card.sessionId, { process: 'exited', stopped: true });
    await cockpit.pending(0);
  },
);

test('a parked card that Codex’s daemon still waits on says where to answer it', async () => {
  const { cockpit, card } = await withTypedCard('codex -s read-only -a on-request');
  const resume = `codex resume ${await cockpit.nativeId(card.sessionId)}`;
  cockpit.sandbox.tmux('kill-server');
  await cockpit.untilSettled(card.id, { parked: true });
  await expect(cockpit.allow(card)).rejects.toMatchObject(refusal('RESUME_BLOCKED', resume));
  const shell = await cockpit.start('shell', resume);
  await answerInTerminal(cockpit, shell, 'y', 'Would you like to run');
  await expect.poll(() => tally(cockpit)).toBe('ran\n');
  await expect.poll(() => cockpit.allow(card).catch(({ code }) => code)).toBe('ALREADY_SETTLED');
});
