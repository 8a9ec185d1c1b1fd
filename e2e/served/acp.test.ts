import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { platform } from '../../main/platform/platform';
import { incarnationOf, listTree } from '../../main/platform/processes';
import { orElse } from '../../main/platform/unsupported';
import { failsWith, testCockpit } from '../support/cockpit';
import { canRun, withAgent } from '../support/more-agents';
import { ODD_ACP_AGENT, readIfThere } from '../support/sandbox';
import { bash, write } from '../support/scripted-model';

describe.each(['gemini', 'opencode', 'qwen', 'copilot'].filter(canRun))('%s', (agent) => {
  test('a resume loads the conversation, applies the mode again, and adds nothing of the replay', async () => {
    const cockpit = await testCockpit(withAgent(agent));
    const { sandbox } = cockpit;
    sandbox.model.script('remember marmalade', ['I will <b>remember</b>.']);
    sandbox.model.script('now break', 'fail');
    const session = await cockpit.start(agent);
    await cockpit.converse(session, 'remember marmalade');
    const nativeId = await cockpit.nativeId(session);
    expect(await sandbox.cli('session', 'set-option', session, 'mode', 'wild')).toMatchObject(
      failsWith('AGENT_FAILED', 'plan'),
    );
    await sandbox.cli('session', 'set-option', session, 'mode', 'plan');
    await cockpit.until(session, { mode: 'plan' });
    await cockpit.call('session.stop', { session });

    await cockpit.call('session.resume', { session });
    await cockpit.until(session, { activity: 'idle', mode: 'plan', unread: false, identity: { nativeId } });
    expect(await cockpit.call('turn.list', { session })).toHaveLength(1);
    expect(await cockpit.converse(session, 'now break')).toMatchObject({
      state: 'failed',
      reason: expect.stringContaining('scripted failure'),
    });
    expect(sandbox.model.lastHeard()).toContain('marmalade');
    const { stdout } = await sandbox.run(['session', 'transcript', session]);
    expect(stdout.match(/```markdown\nI will <b>remember<\/b>\.\n```/g)).toHaveLength(1);

    await cockpit.call('session.stop', { session });
    await cockpit.call('session.delete', { session });
    expect([...readdirSync(join(sandbox.data, 'transcripts')), ...readdirSync(join(sandbox.data, 'io'))]).toEqual([]);
  });
});

test('Gemini CLI with no login says so, and its first message fails unsent with that cause', async () => {
  const cockpit = await testCockpit(({ env }) => delete env.GEMINI_API_KEY && delete env.GOOGLE_GEMINI_BASE_URL);
  const session = await cockpit.start('gemini', 'hello');
  await cockpit.until(session, {
    process: 'exited',
    reason: expect.stringContaining('It needs a login. Run "gemini"'),
  });
  await expect(cockpit.call('session.resume', { session })).rejects.toMatchObject({ code: 'NOT_RESUMABLE' });
  await expect
    .poll(() => cockpit.call('turn.list', { session }))
    .toMatchObject([
      { state: 'failed', text: 'hello', sentAt: null, reason: expect.stringContaining('needs a login') },
    ]);
  expect((await cockpit.sandbox.run(['doctor'])).stdout).toMatch(/Gemini CLI.*Logged out.*Run "gemini"/);
});

async function withOddAgent(...args: string[]) {
  const cockpit = await testCockpit();
  return { cockpit, session: await cockpit.startAcp(...args) };
}

test.each([
  [['-e', 'console.log("Usage: thing")'], 'ended with code 0 before it had finished the ACP handshake'],
  [[ODD_ACP_AGENT, 'future'], 'The ACP handshake failed: it speaks version 99'],
  [[ODD_ACP_AGENT, 'login'], 'It needs a login'],
])('a custom command that cannot start says why: %j', async (args, cause) => {
  const { cockpit, session } = await withOddAgent(...args);
  await cockpit.until(session, { process: 'exited', exitCode: 1, reason: expect.stringContaining(cause) });
});

test('a message fails with the cause if its agent ends before there is a conversation to resume', async () => {
  const cockpit = await testCockpit();
  const script = 'until [ -e go ]; do sleep 0.02; done; echo no key >&2; exit 3';
  await cockpit.call('profile.add', { name: 'keyless', agent: 'acp', command: 'sh', args: ['-c', script] });
  const session = await cockpit.start('keyless');
  const { id } = await cockpit.send(session, 'hello');
  await cockpit.untilTurn(id, { state: 'queued' });
  writeFileSync(join(cockpit.project, 'go'), '');
  await cockpit.untilTurn(id, { state: 'failed', reason: expect.stringMatching(/cannot be resumed.*code 3.*no key/) });
  const create = () =>
    cockpit.call('task.create', { cwd: cockpit.project, title: 'Fix', spec: 'It', coordinator: session });
  for (const use of [() => cockpit.send(session, 'again'), create])
    await expect(use()).rejects.toMatchObject({ message: expect.stringContaining('start a new one') });
});

test('a crash names its cause, and a conversation that comes back empty is lost, not ready', async () => {
  const { cockpit, session } = await withOddAgent(ODD_ACP_AGENT);
  await cockpit.converse(session, 'say this');
  await cockpit.send(session, 'crash');
  await cockpit.until(session, { exitCode: 7, reason: 'The agent ended with code 7: out of cheese' });
  await cockpit.call('session.resume', { session });
  await cockpit.until(session, { process: 'exited', reason: expect.stringContaining('Its context is lost') });
});

test('an agent outlives a cockpit that dies in the middle of a call to its holder', async () => {
  const { cockpit, session } = await withOddAgent(ODD_ACP_AGENT);
  await cockpit.converse(session, 'say this');
  const sockets = join(cockpit.sandbox.data, 'io');
  const caller = connect(join(sockets, readdirSync(sockets)[0]));
  await once(caller, 'connect');
  caller.write('{"type":"state"}\n');
  caller.destroy();
  expect(await cockpit.converse(session, 'say this')).toMatchObject({ state: 'completed' });
});

test('a lasting option is chosen only by name, and a title is never taken for a command', async () => {
  const { cockpit, session } = await withOddAgent(ODD_ACP_AGENT);
  await cockpit.call('rule.add', { cwd: cockpit.project, argv: ['npm', 'test'] });
  expect((await cockpit.converse(session, 'ask')).result?.message).toBe('Heard: id-allow_once');

  const prose = await cockpit.send(session, 'prose');
  const [described] = await cockpit.pending();
  expect(described.kind).toBe('tool');
  await cockpit.deny(described);
  await cockpit.untilTurn(prose.id, { result: { message: 'Heard: id-reject_once' } });

  // The rule matches, but could only be acted on by a lasting grant.
  const lasting = await cockpit.send(session, 'lasting');
  const [request] = await cockpit.pending();
  await expect(cockpit.allow(request)).rejects.toMatchObject({ code: 'NOT_SUPPORTED' });
  await cockpit.allow(request, { grant: request.grants[0].id });
  await cockpit.untilTurn(lasting.id, { result: { message: 'Heard: id-allow_always' } });
});

test('a malformed, foreign or oversized request is refused and logged, and raises no card', async () => {
  const { cockpit, session } = await withOddAgent(ODD_ACP_AGENT);
  const log = () => readIfThere(cockpit.sandbox.data, 'logs/wheelhouse.log');
  await cockpit.call('rule.add', { cwd: cockpit.project, argv: ['npm', 'test'] });
  expect((await cockpit.converse(session, 'malformed')).result?.message).toBe('Heard: -32602');
  expect((await cockpit.converse(session, 'stranger')).result?.message).toBe('Heard: cancelled');
  await cockpit.send(session, 'huge');
  await cockpit.until(session, { process: 'exited', reason: expect.stringContaining('larger than 16 MB') });
  expect(log()).toMatch(/A malformed message[^]*another conversation[^]*larger than 16 MB/);
  expect(await cockpit.call('approval.list', { all: true })).toEqual([]);
});

test.each(
  [
    ['opencode', 'workdir'],
    ['gemini', 'dir_path'],
    ['qwen', 'directory'],
  ].filter(([agent]) => canRun(agent)),
)('%s: a command is shown and judged in the folder that it will run in', async (agent, field) => {
  const cockpit = await testCockpit(withAgent(agent));
  const { sandbox, project } = cockpit;
  mkdirSync(join(project, '.claude'));
  await cockpit.call('rule.add', { cwd: project, argv: ['touch'], prefix: true });
  const calls = ['a', 'b', 'c'].map((name) => [
    {
      tool: 'Bash',
      input: { command: `touch ${name}`, [field]: agent === 'qwen' ? join(project, '.claude') : '.claude' },
    },
  ]);
  sandbox.model.script('go there', ...calls);
  await cockpit.start(agent, 'go there');
  for (const name of ['a', 'b', 'c']) {
    const [request] = await cockpit.pending();
    expect(request).toMatchObject({ summary: `touch ${name}`, cwd: join(project, '.claude') });
    await cockpit.allow(request);
  }
});

test.each(['qwen', 'copilot'].filter(canRun))(
  '%s, made to ask, asks though its profile allows everything',
  async (agent) => {
    const cockpit = await testCockpit(withAgent(agent));
    const { sandbox, project } = cockpit;
    await cockpit.call('profile.add', { name: 'bold', agent, args: ['--yolo'], env: ['COPILOT_ALLOW_ALL=true'] });
    sandbox.model.script('make it', [bash('mkdir made')]);
    const session = await cockpit.start('bold', 'make it');
    await cockpit.deny((await cockpit.pending())[0]);
    await cockpit.until(session, { activity: 'idle' });
    expect(readdirSync(project)).toEqual([]);
    if (agent === 'copilot') {
      await cockpit.call('session.set-option', { session, option: 'allow_all', value: 'on' });
      await cockpit.until(session, { mode: 'allow-all' });
    }

    await cockpit.converse(await cockpit.start('bold', undefined, { mode: undefined }), 'make it');
    expect(readdirSync(project)).toEqual(['made']);
  },
);

test.each(['qwen', 'copilot'].filter(canRun))('%s with no login says so', async (agent) => {
  const cockpit = await testCockpit((sandbox) => {
    withAgent(agent)(sandbox);
    for (const name of Object.keys(sandbox.env))
      if (/^(OPENAI|COPILOT|GEMINI|ANTHROPIC)_/.test(name)) delete sandbox.env[name];
  });
  const session = await cockpit.start(agent, 'hello');
  await cockpit.until(session, {
    process: 'exited',
    reason: expect.stringContaining(`It needs a login. Run "${agent}`),
  });
});

test('OpenCode, made to ask, asks despite a project’s allowances, keeps its denials, and no subagent hangs', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  const permission = { bash: { '*': 'allow', 'touch *': 'deny' } };
  const agent = { build: { permission: { bash: { 'mkdir *': 'allow' } } } };
  writeFileSync(join(project, 'opencode.json'), JSON.stringify({ permission, agent }));
  await cockpit.call('rule.add', { cwd: project, argv: ['touch'], prefix: true });
  await cockpit.call('rule.add', { cwd: project, edit: '*.txt' });
  const delegate = { tool: 'Task', input: { description: 'Help', prompt: 'child job', subagent_type: 'general' } };
  sandbox.model.script('child job', [bash('mkdir child')]);
  sandbox.model.script('parent job', [bash('touch forbidden')], [delegate], [bash('mkdir asked')]);
  sandbox.model.script('plan job', [write(join(project, 'planned.txt'), 'x')]);

  const session = await cockpit.start('opencode');
  const turn = await cockpit.send(session, 'parent job');
  const [request] = await cockpit.pending();
  expect(request.summary).toBe('mkdir asked');
  await cockpit.allow(request);
  await cockpit.untilTurn(turn.id, { state: 'completed' });
  await cockpit.call('session.set-option', { session, option: 'mode', value: 'plan' });
  expect(await cockpit.converse(session, 'plan job')).toMatchObject({ state: 'completed' });
  expect(readdirSync(project).sort()).toEqual(['asked', 'opencode.json']);
});

test('OpenCode’s request to read outside its folder says so', async () => {
  const cockpit = await testCockpit();
  const secret = join(cockpit.sandbox.folder('other'), 'secret.txt');
  writeFileSync(secret, 'x');
  cockpit.sandbox.model.script('look', [{ tool: 'Read', input: { filePath: secret } }]);
  await cockpit.start('opencode', 'look');
  expect(await cockpit.pending()).toMatchObject([
    { detail: { tool: 'a folder outside its own to read' }, hints: [expect.stringContaining('~/other/secret.txt')] },
  ]);
});

test('OpenCode’s own web server does not offer its requests to whoever asks', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('opencode', undefined, { mode: 'build' });
  await cockpit.until(session, { activity: 'idle' });
  const processes = await listTree((await incarnationOf((await cockpit.show(session)).pane.pid))!);
  const ports = orElse(
    await platform.processes.listeningPorts(processes.find(({ name }) => name === 'opencode')!.pid),
    [],
  );
  expect(ports).toHaveLength(1);
  expect((await fetch(`http://127.0.0.1:${ports[0]}/permission`)).status).toBe(401);
});
