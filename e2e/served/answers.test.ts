import { appendFileSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { failsWith, testCockpit } from '../support/cockpit';
import { MCP_SERVER, readIfThere } from '../support/sandbox';
import { bash, write } from '../support/scripted-model';

describe.each(['claude', 'codex'])('%s', (agent) => {
  test('a denial carries guidance, or ends the turn', async () => {
    const cockpit = await testCockpit();
    const { model } = cockpit.sandbox;
    model.script('guide me', [bash('touch guided')]);
    model.script('stop me', [bash('touch stopped')], 'hang');
    const session = await cockpit.start(agent);

    const guided = await cockpit.send(session, 'guide me');
    await cockpit.deny((await cockpit.pending())[0], { reason: 'Use marmalade instead' });
    await cockpit.untilTurn(guided.id, { state: 'completed' });
    expect(model.lastHeard()).toContain('Use marmalade instead');

    const stopped = await cockpit.send(session, 'stop me');
    const [request] = await cockpit.pending();
    await cockpit.deny(request, { stop: true });
    await cockpit.untilTurn(stopped.id, { state: 'interrupted' });
    await cockpit.untilSettled(request.id, { state: 'delivered', stop: true });
    expect(readdirSync(cockpit.project)).toEqual([]);
  });

  test('an MCP tool is a card with its server and input', async () => {
    const cockpit = await testCockpit();
    const { sandbox, project } = cockpit;
    const notes = { command: process.execPath, args: [MCP_SERVER, join(project, 'note')] };
    const toml = `[mcp_servers.notes]\ncommand = ${JSON.stringify(notes.command)}\nargs = ${JSON.stringify(notes.args)}\n`;
    appendFileSync(join(sandbox.home, '.codex/config.toml'), toml);
    const args = agent === 'claude' ? [`--mcp-config=${JSON.stringify({ mcpServers: { notes } })}`] : [];
    await cockpit.call('profile.add', { name: 'noting', agent, args });
    const tool = agent === 'claude' ? 'mcp__notes__save' : 'mcp__notes.save';
    sandbox.model.script('take notes', [{ tool, input: { text: 'no' } }], [{ tool, input: { text: 'yes' } }]);
    await cockpit.start('noting', 'take notes');

    const [first] = await cockpit.pending();
    expect(first.detail).toEqual({ kind: 'tool', server: 'notes', tool: 'save', input: { text: 'no' } });
    await cockpit.deny(first);
    await cockpit.untilSettled(first.id, { state: 'delivered', outcome: 'Denied' });
    const [second] = await cockpit.pending();
    await cockpit.allow(second);
    await cockpit.untilSettled(second.id, { state: 'delivered', outcome: 'Allowed' });
    await expect.poll(() => readIfThere(project, 'note')).toBe('yes');
  });
});

test('Claude Code runs an edited command in place of its own, and Codex refuses one', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  sandbox.model.script('make a file', [bash('touch theirs')]);
  await cockpit.start('codex', 'make a file');
  const [codex] = await cockpit.pending();
  const edit = ({ id, fingerprint }: typeof codex) =>
    sandbox.cli('approval', 'allow', id, '--fingerprint', fingerprint, '--command', 'touch mine');
  expect(await edit(codex)).toMatchObject(failsWith('NOT_SUPPORTED'));

  await cockpit.start('claude', 'make a file');
  const [, claude] = await cockpit.pending(2);
  await edit(claude);
  await cockpit.untilSettled(claude.id, {
    state: 'delivered',
    editedCommand: 'touch mine',
    input: { command: 'touch theirs' },
  });
  await expect.poll(() => readdirSync(project)).toEqual(['mine']);
});

test('Claude Code’s offer to change its mode is passed on only when exactly that is chosen', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  sandbox.model.script('write three', ...['a', 'b', 'c'].map((name) => [write(join(project, name), name)]));
  const session = await cockpit.start('claude', 'write three');
  const [first] = await cockpit.pending();
  await expect(cockpit.allow(first, { grant: 'bypassPermissions' })).rejects.toMatchObject({ code: 'NOT_SUPPORTED' });
  await cockpit.allow(first);
  await cockpit.untilSettled(first.id, { state: 'delivered' });

  const [second] = await cockpit.pending();
  expect(second.grants).toEqual([{ id: 'acceptEdits', label: 'Switch its mode to “Accepts edits”' }]);
  await cockpit.allow(second, { grant: 'acceptEdits' });
  await cockpit.until(session, { activity: 'idle', mode: 'acceptEdits' });
  expect(readdirSync(project)).toEqual(['a', 'b', 'c']);
});

test('Claude Code takes several choices and free text as answers', async () => {
  const cockpit = await testCockpit();
  const ask = (question: string, multiSelect: boolean) => ({
    question,
    multiSelect,
    header: 'Pick',
    options: ['Red', 'Blue', 'Green'].map((label) => ({ label, description: label })),
  });
  cockpit.sandbox.model.script('ask me', [
    { tool: 'AskUserQuestion', input: { questions: [ask('Which?', true), ask('And?', false)] } },
  ]);
  const session = await cockpit.start('claude', 'ask me');
  const [{ id, fingerprint }] = await cockpit.pending();
  await cockpit.call('approval.answer', { id, fingerprint, answer: ['Red, Green', 'Mauve, please'] });
  await cockpit.untilSettled(id, { state: 'delivered' });
  await cockpit.until(session, { activity: 'idle' });
  expect(cockpit.sandbox.model.lastHeard()).toMatch(/Red, Green.*Mauve, please/);
});

test('Codex’s plan is sent back with guidance, survives a crash, and is approved', async () => {
  const cockpit = await testCockpit();
  const { model } = cockpit.sandbox;
  model.script('plan it', ['<proposed_plan>\n# First try\n</proposed_plan>']);
  model.script('be bolder', ['<proposed_plan>\n# Second try\n</proposed_plan>']);
  model.script('Implement the plan.', [bash('touch built')]);
  const session = await cockpit.start('codex');
  await cockpit.enterPlanMode(session);
  await cockpit.enter(session, 'plan it');

  const [first] = await cockpit.pending();
  expect(first.detail).toEqual({ kind: 'plan', text: '# First try\n' });
  await cockpit.deny(first, { reason: 'be bolder' });
  await cockpit.untilSettled(first.id, { state: 'delivered', outcome: 'Denied' });
  const [second] = await cockpit.pending();
  await cockpit.kill();
  await cockpit.reopen();
  expect(await cockpit.pending()).toMatchObject([{ id: second.id, summary: 'Plan: Second try' }]);
  await cockpit.allow(second);
  await cockpit.untilSettled(second.id, { state: 'delivered', outcome: 'Allowed' });
  await cockpit.allow((await cockpit.pending())[0]);
  await expect.poll(() => existsSync(join(cockpit.project, 'built'))).toBe(true);
});

test.each([
  ['not JSON', '{"hook_event_name":', 'A hook failed'],
  ['over 16 MB', JSON.stringify({ tool_input: { command: 'x'.repeat(17 * 1024 * 1024) } }), 'larger than 16 MB'],
])('a hook that is %s is refused and logged, and prints no decision', async (_name, input, logged) => {
  const { sandbox, call } = await testCockpit();
  expect(await sandbox.run(['hook'], { input })).toMatchObject({ code: 1, stdout: '' });
  expect(readIfThere(sandbox.data, 'logs/wheelhouse.log')).toContain(logged);
  expect(await call('approval.list', { all: true })).toEqual([]);
});
