// What is read from the agents' own records: subagents, decisions, and changes that no watch reports.
import { appendFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { readIfThere, ROOT } from '../support/sandbox';
import { bash, type Reply } from '../support/scripted-model';

const JOB = 'the helper’s job';
const DELEGATE = {
  claude: { tool: 'Agent', input: { description: 'Helper', prompt: JOB, subagent_type: 'general-purpose' } },
  codex: { tool: 'multi_agent_v1.spawn_agent', input: { message: JOB } },
};

test.each(['claude', 'codex'] as const)('a %s turn ends after its subagent, and counts its tokens', async (agent) => {
  const cockpit = await testCockpit();
  const { model } = cockpit.sandbox;
  model.script('hand it on', [DELEGATE[agent]], ['I have handed it on.']);
  model.script(JOB, [bash('touch helped')], ['Helped.']);
  model.script('<task-notification>', ['The helper is done.']);
  const session = await cockpit.start(agent);
  const { id } = await cockpit.send(session, 'hand it on');
  const [request] = await cockpit.pending();
  await cockpit.untilTurn(id, { state: 'waiting', result: { message: 'I have handed it on.' } });
  await cockpit.kill();
  await cockpit.reopen();
  await cockpit.allow(request);
  await cockpit.untilTurn(id, { state: 'completed', result: { tokens: { input: 4 * 1200, output: 4 * 42 } } });
  await cockpit.until(session, { activity: 'idle' });
});

test.each(['claude', 'codex'] as const)('cancelling a %s turn stops the subagent that it waits for', async (agent) => {
  const cockpit = await testCockpit();
  const { model } = cockpit.sandbox;
  model.script('hand it on', [DELEGATE[agent]], ['I have handed it on.']);
  model.script(JOB, 'hang');
  const session = await cockpit.start(agent);
  const { id } = await cockpit.send(session, 'hand it on');
  await expect.poll(() => model.answered(JOB)).toBe(1);
  await cockpit.untilShown(session, agent === 'codex' ? /Worked for/ : 'Waiting for 1 background agent');
  await cockpit.untilTurn(id, { state: 'working', result: { message: 'I have handed it on.' } });
  await cockpit.until(session, { activity: 'working' });
  await cockpit.call('turn.cancel', { turn: id });
  await cockpit.untilTurn(id, { state: 'cancelled' });
  await cockpit.until(session, { activity: 'idle' });
});

test.each(['ask', 'build'])('in mode %s, an OpenCode subagent is denied what it would ask for', async (mode) => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  const [inside, outside] = [join(project, 'notes'), join(sandbox.folder('other'), 'notes')];
  writeFileSync(inside, 'said-inside');
  writeFileSync(outside, 'said-outside');
  const read = (filePath: string) => [{ tool: 'Read', input: { filePath } }];
  const delegate = { tool: 'Task', input: { description: 'Help', prompt: JOB, subagent_type: 'general' } };
  let heard: unknown;
  sandbox.model.script('hand it on', [delegate]);
  sandbox.model.script(JOB, read(inside), read(outside), () => {
    heard = sandbox.model.lastHeard().match(/said-\w+/g);
    return ['Helped.'];
  });
  const { id } = await cockpit.send(await cockpit.start('opencode', undefined, { mode }), 'hand it on');
  await cockpit.untilTurn(id, { state: 'completed' });
  expect(heard).toEqual(['said-inside']);
});

test('input for a running Codex command is recorded as it was decided', async () => {
  const cockpit = await testCockpit();
  const { model } = cockpit.sandbox;
  const reader = { cmd: 'cat > typed', tty: true, sandbox_permissions: 'require_escalated', justification: 'Read' };
  const type = (chars: string) => (): Reply => {
    const session_id = Number(/session ID (\d+)/.exec(model.lastHeard())![1]);
    return [{ tool: 'write_stdin', input: { session_id, chars, yield_time_ms: 300 } }];
  };
  const start = { tool: 'exec_command', input: { ...reader, yield_time_ms: 300 } };
  model.script('feed it', [start], type('denied\n'), type('allowed\n'));
  await cockpit.start('codex', 'feed it');
  const asked = async (text: string) => {
    await expect
      .poll(() => cockpit.call('approval.list', {}))
      .toMatchObject([{ summary: expect.stringContaining(text) }]);
    return (await cockpit.pending())[0];
  };
  await cockpit.allow(await asked('cat > typed'));
  const denied = await cockpit.deny(await asked('denied'));
  const allowed = await cockpit.allow(await asked('allowed'));
  await cockpit.untilSettled(denied.id, { state: 'delivered', outcome: 'Denied' });
  await cockpit.untilSettled(allowed.id, { state: 'delivered', outcome: 'Allowed' });
  await expect.poll(() => readIfThere(cockpit.project, 'typed')).toBe('allowed\n');
});

test.each([
  ['codex', 'folders', ''],
  ['gemini', 'folders', ''],
  ['codex', 'files too', '1'],
])('a %s turn asks and completes when the watches of %s are silent', async (agent, _which, TEST_SILENT_FILES) => {
  const NODE_OPTIONS = `--import=${join(ROOT, 'e2e/support/silent-folders.mjs')}`;
  const cockpit = await testCockpit(({ env, home }) => {
    Object.assign(env, { NODE_OPTIONS, TEST_SILENT_FILES });
    // Only the cockpit is to have it.
    appendFileSync(join(home, '.bash_profile'), 'unset NODE_OPTIONS\n');
  });
  cockpit.sandbox.model.script('make the marker', [bash('touch made')], ['The marker is made.']);
  const session = await cockpit.start(agent);
  const { id } = await cockpit.send(session, 'make the marker');
  await cockpit.allow((await cockpit.pending())[0]);
  await cockpit.untilTurn(id, { state: 'completed', result: { message: 'The marker is made.' } });
});

test.each([
  ['claude', '.claude/projects'],
  ['claude', '.claude/sessions'],
  ['codex', '.codex/sessions'],
])('a resume of %s says that it could not read %s, and takes nothing for gone', async (agent, name) => {
  const cockpit = await testCockpit();
  const session = await cockpit.start(agent);
  await cockpit.converse(session, 'hello');
  await cockpit.call('session.stop', { session });
  const folder = join(cockpit.sandbox.home, name);
  renameSync(folder, `${folder}.away`);
  // A link to itself cannot be read even by root.
  symlinkSync(folder, folder);
  await expect(cockpit.call('session.resume', { session })).rejects.toThrow(/ELOOP/);
});
