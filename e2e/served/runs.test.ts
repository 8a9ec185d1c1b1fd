import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { failsWith, testCockpit } from '../support/cockpit';
import { repository, writeFiles } from '../support/repository';
import { readIfThere, ROOT } from '../support/sandbox';
import { bash, write } from '../support/scripted-model';
import { refusal } from '../support/steps';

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
    await cockpit.untilRun(run, {
      state: 'waiting_permission',
      liveness: 'live',
      request: { summary: expect.stringContaining('touch made') },
    });
    await cockpit.allow((await pending())[0]);
    await cockpit.untilRun(run, { request: { summary: 'rm -rf everything' } });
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
    const kinds = events.map(({ kind }) => kind).filter((kind) => kind.startsWith('call_'));
    expect(kinds).toEqual(['call_started', 'call_failed', 'call_started', 'call_denied']);
    const first = await call('run.events', { run, limit: 2 });
    expect([...first.events, ...(await call('run.events', { run, after: first.cursor })).events]).toEqual(events);
    expect([events[0].kind, events.at(-1)!.kind]).toEqual(['queued', 'completed_with_issues']);
    await expect(call('run.events', { run, after: 9_999 })).rejects.toMatchObject(refusal('INVALID_CURSOR'));
  },
);

test('a run whose tmux server dies with the app is interrupted, and not run again', async () => {
  const cockpit = await testCockpit();
  const { call, project: cwd, sandbox } = cockpit;
  const { id: run } = await call('run.submit', {
    agent: 'practice',
    cwd,
    mode: 'auto',
    prompt: 'echo x >> count; sleep 1000',
  });
  await expect.poll(() => readIfThere(cwd, 'count')).toBe('x\n');
  await cockpit.kill();
  sandbox.tmux('kill-server');
  await cockpit.reopen();
  await cockpit.untilRun(run, { state: 'interrupted', liveness: 'ended' });
  const session = (await call('run.show', { run })).sessionId!;
  await call('session.resume', { session });
  await cockpit.converse(session, 'echo next >> count');
  expect(readIfThere(cwd, 'count')).toBe('x\nnext\n');
});

test('the documented worker and reviewer example runs', async () => {
  const { sandbox, call } = await testCockpit();
  const repo = repository(sandbox);
  sandbox.model.script('Add a greeting', [write('hello.txt', 'hello\n')], ['I added hello.txt.']);
  sandbox.model.script('Its author says', (prompt) => [prompt.includes('I added hello.txt.') ? 'PASS' : 'FAIL']);
  writeFiles(sandbox.home, {
    'example.sh': /```bash\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/reference/background.md'), 'utf8'))![1],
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
  await cockpit.untilRun(run, { state: 'running', reason: 'It waits for a job of its own' });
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
