import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { failsWith, testCockpit, type TestCockpit } from '../support/cockpit';
import { repository, writeFiles } from '../support/repository';
import { readIfThere, ROOT } from '../support/sandbox';
import { bash, write } from '../support/scripted-model';
import { refusal, testTeam } from '../support/team';

const untilRun = ({ call }: TestCockpit, run: string, fields: object) =>
  expect.poll(() => call('run.show', { run })).toMatchObject(fields);

test.each(['claude', 'codex'])(
  'a run of %s lists its tool errors and denied calls, and its key finds it again',
  async (agent) => {
    const cockpit = await testCockpit();
    const { sandbox, project, call, pending } = cockpit;
    sandbox.model.script(
      'Tidy up',
      [bash('touch made; echo no space left; exit 9')],
      [bash('rm -rf everything')],
      ['Mostly tidy.'],
    );
    const submit = (prompt = 'Tidy up') =>
      sandbox.cli('run', 'submit', '--key', 'k', '--agent', agent, '--cwd', project, '--mode', 'ask', prompt);
    const { id: run } = await submit();
    await untilRun(cockpit, run, {
      state: 'waiting_permission',
      liveness: 'live',
      request: { summary: expect.stringContaining('touch made') },
    });
    await cockpit.allow((await pending())[0]);
    await untilRun(cockpit, run, { request: { summary: 'rm -rf everything' } });
    await cockpit.deny((await pending())[0]);
    expect(await call('run.wait', { run })).toMatchObject({
      state: 'completed_with_issues',
      result: {
        message: 'Mostly tidy.',
        denied: ['rm -rf everything'],
        toolErrors: expect.arrayContaining([expect.stringContaining('no space left')]),
      },
    });
    expect(await submit()).toMatchObject({ id: run });
    expect(await submit('Something else')).toMatchObject(failsWith('KEY_CONFLICT'));

    const { events } = await call('run.events', { run });
    const first = await call('run.events', { run, limit: 2 });
    expect([...first.events, ...(await call('run.events', { run, after: first.cursor })).events]).toEqual(events);
    expect([events[0].kind, events.at(-1)!.kind]).toEqual(['queued', 'completed_with_issues']);
    await expect(call('run.events', { run, after: 9_999 })).rejects.toMatchObject(refusal('INVALID_CURSOR'));
  },
);

test('runs wait for room, a wait for permission does not count, and a dead executor is not run again', async () => {
  const cockpit = await testCockpit();
  const { call, project: cwd, pending, sandbox } = cockpit;
  await call('preferences.set', { maxRuns: 1 });
  const submit = async (prompt: string, more = {}) =>
    (await call('run.submit', { agent: 'practice', cwd, mode: 'auto', prompt, ...more })).id;
  const [dies, cancelled, slow] = [
    await submit('echo x >> count; sleep 1000'),
    await submit('touch cancelled'),
    await submit('sleep 1000', { minutes: 0.02 }),
  ];
  await expect.poll(() => readIfThere(cwd, 'count')).toBe('x\n');
  expect(await call('run.cancel', { run: cancelled })).toMatchObject({ state: 'cancelled', liveness: 'none' });
  expect(await call('run.show', { run: slow })).toMatchObject({ state: 'queued' });
  await cockpit.kill();
  sandbox.tmux('kill-server');
  await cockpit.reopen();
  await untilRun(cockpit, dies, { state: 'interrupted', liveness: 'ended' });
  await untilRun(cockpit, slow, { state: 'failed', reason: expect.stringContaining('time limit'), liveness: 'ended' });
  await call('session.resume', { session: (await call('run.show', { run: dies })).sessionId! });

  const patient = await submit('true', { mode: 'ask', minutes: 0.25 });
  const [card] = await pending();
  await untilRun(cockpit, patient, { state: 'waiting_permission' });
  await cockpit.kill();
  const db = new Sqlite(join(sandbox.data, 'wheelhouse.db'));
  db.exec(
    `UPDATE runs SET createdAt = createdAt - 1e8, runningSince = runningSince - 1e8; UPDATE approvals SET createdAt = createdAt - 1e8`,
  );
  db.close();
  await cockpit.reopen();
  await cockpit.allow(card);
  expect(await call('run.wait', { run: patient })).toMatchObject({ state: 'succeeded' });
  expect([readIfThere(cwd, 'count'), readIfThere(cwd, 'cancelled')]).toEqual(['x\n', null]);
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
    await expect(call('run.submit', { agent: 'practice', cwd, prompt: 'true', ...wish })).rejects.toMatchObject(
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
  await team.kill();
  await team.reopen();
  await call('session.resume', { session: asker.id });
  expect(await asker.hear()).toContain(`"${run}" that you asked for is over: succeeded`);
  await team.kill();
  await team.reopen();
  await call('send', { session: asker.id, text: 'the next message' });
  expect(await asker.hear()).toBe('the next message');
});

test('the documented worker and reviewer example runs', async () => {
  const { sandbox, call } = await testCockpit();
  const repo = repository(sandbox);
  sandbox.model.script('Add a greeting', [write('hello.txt', 'hello\n')], ['I added hello.txt.']);
  sandbox.model.script('Its author says', (prompt) => [prompt.includes('I added hello.txt.') ? 'PASS' : 'FAIL']);
  writeFiles(sandbox.home, {
    'example.sh': /```bash\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/background.md'), 'utf8'))![1],
  });
  const env = { ...sandbox.env, PATH: `${sandbox.data}/bin:${sandbox.home}/tools:${sandbox.env.PATH}` };
  const example = () =>
    promisify(execFile)('bash', [join(sandbox.home, 'example.sh'), 'ticket-17', 'Add a greeting'], {
      cwd: repo.path,
      env,
    });
  expect([(await example()).stdout, (await example()).stdout]).toEqual(['PASS\n', 'PASS\n']);
  expect(await call('run.list', {})).toMatchObject([
    { agent: 'codex', state: 'succeeded' },
    { agent: 'claude', state: 'succeeded' },
  ]);
  expect(readIfThere(repo.path, 'hello.txt')).toBe('hello\n');
});

/** Its job ends once there is a file named `go`. */
async function runAwaitingJob() {
  const cockpit = await testCockpit();
  const { sandbox, project: cwd, call } = cockpit;
  const tool = (name: string, input: object) => [{ tool: `mcp__wheelhouse__job_${name}`, input }];
  const waitBriefly = async () => tool('wait', { job: (await call('job.list', {}))[0].id, timeout: 0 });
  sandbox.model.script('Build it', tool('start', { command: 'until [ -e go ]; do sleep 0.05; done' }), waitBriefly, [
    'Waiting.',
  ]);
  sandbox.model.script('Your Wheelhouse job', ['It is built.']);
  const { id: run } = await call('run.submit', { agent: 'claude', mode: 'ask', cwd, prompt: 'Build it' });
  await cockpit.allow((await cockpit.pending())[0]);
  await untilRun(cockpit, run, { state: 'running', reason: 'It waits for a job of its own' });
  return { ...cockpit, run };
}

test('a run whose agent awaits a job ends with the follow-up', async () => {
  const { call, project, run } = await runAwaitingJob();
  writeFiles(project, { go: '' });
  expect(await call('run.wait', { run })).toMatchObject({ state: 'succeeded', result: { message: 'It is built.' } });
});

test('cancelling the queued follow-up of its job cancels a run', async () => {
  const { sandbox, call, send, pending, project, run } = await runAwaitingJob();
  const session = (await call('run.show', { run })).sessionId!;
  // A turn that waits for permission keeps the follow-up in the queue.
  sandbox.model.script('Meanwhile', [bash('touch other')], ['Done.']);
  await send(session, 'Meanwhile');
  await pending();
  writeFiles(project, { go: '' });
  const queued = async () => (await call('turn.list', { session })).find(({ state }) => state === 'queued');
  await expect.poll(queued).toBeDefined();
  await call('turn.cancel', { turn: (await queued())!.id });
  expect(await call('run.wait', { run, timeout: 20 })).toMatchObject({
    state: 'cancelled',
    reason: 'Cancelled before it was sent',
    result: { message: 'Waiting.' },
  });
});

test('an agent hears that the operator cancelled its run', async () => {
  const team = await testTeam();
  const asker = await team.puppet();
  const { id: run } = await asker.call('run.submit', { agent: 'puppet', prompt: 'true' });
  await team.call('run.cancel', { run });
  expect(await asker.hear()).toContain('is over: cancelled');
});
