import { appendFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { MCP_SERVER, readIfThere } from '../support/sandbox';
import { bash, write } from '../support/scripted-model';

test('the same rules answer Claude Code and Codex, and such a request is never pending', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  mkdirSync(join(project, 'src'));
  await cockpit.call('rule.add', { cwd: project, argv: ['mkdir'], prefix: true });
  await cockpit.call('rule.add', { cwd: project, edit: 'src/' });
  const states = new Set<string>();
  await cockpit.follow((event) => event.type === 'approval.saved' && states.add(event.approval.state));
  sandbox.model.script('as claude', [bash('mkdir one')], [write(join(project, 'src/a.ts'), 'a')]);
  sandbox.model.script('as codex', [bash('mkdir two')]);
  for (const agent of ['claude', 'codex'])
    expect(await cockpit.converse(await cockpit.start(agent), `as ${agent}`)).toMatchObject({ state: 'completed' });

  await expect
    .poll(() => cockpit.call('approval.history', {}))
    .toMatchObject(Array(3).fill({ state: 'delivered', decidedBy: 'rule' }));
  expect([...states]).toEqual(['decided', 'delivered']);
  for (const name of ['one', 'two', 'src/a.ts']) expect(existsSync(join(project, name))).toBe(true);
});

test('rules answer real agents’ fetches, MCP tools, outside reads and background commands', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project, call } = cockpit;
  const folder = sandbox.folder('manual');
  const file = join(folder, 'page.txt');
  writeFileSync(file, 'x');
  const notes = { command: process.execPath, args: [MCP_SERVER, join(project, 'note')] };
  const toml = `[mcp_servers.notes]\ncommand = ${JSON.stringify(notes.command)}\nargs = ${JSON.stringify(notes.args)}\n`;
  appendFileSync(join(sandbox.home, '.codex/config.toml'), toml);
  await call('profile.add', {
    name: 'noting',
    agent: 'claude',
    args: [`--mcp-config=${JSON.stringify({ mcpServers: { notes } })}`],
  });
  const url = `${sandbox.model.url}/page`;
  const { host } = new URL(url);
  for (const match of [{ fetch: host }, { mcp: 'notes/save' }, { read: folder }, { argv: ['mkdir later'] }])
    await call('rule.add', { cwd: project, ...match });

  const calls = {
    noting: [
      { tool: 'WebFetch', input: { url, prompt: 'Sum it up' } },
      { tool: 'Read', input: { file_path: file } },
      { tool: 'mcp__notes__save', input: { text: 'first' } },
      { tool: 'Bash', input: { command: 'mkdir later', run_in_background: true } },
    ],
    codex: [{ tool: 'mcp__notes.save', input: { text: 'second' } }],
    opencode: [
      { tool: 'WebFetch', input: { url, format: 'text' } },
      { tool: 'Read', input: { filePath: file } },
    ],
  };
  const [fetches, reads, saves] = [`Fetches from ${host}`, `Reads in ${folder}`, 'The tool save of notes'];
  const expected = { noting: [fetches, reads, saves, 'mkdir later'], codex: [saves], opencode: [fetches, reads] };
  for (const [agent, blocks] of Object.entries(calls)) {
    sandbox.model.script(`as ${agent}`, ...blocks.map((block) => [block]));
    const session = await cockpit.start(agent, `as ${agent}`);
    await expect
      .poll(async () =>
        (await call('approval.history', { session }))
          .reverse()
          .map(({ rule, whyAsked }) => rule?.text ?? whyAsked?.reason),
      )
      .toEqual(expected[agent as keyof typeof expected]);
  }
  await expect.poll(() => [readIfThere(project, 'note'), existsSync(join(project, 'later'))]).toEqual(['second', true]);
});

test('after a cd, Claude Code’s next command is judged in the folder that it really runs in', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project, call } = cockpit;
  mkdirSync(join(project, 'src'));
  await call('rule.add', { cwd: project, argv: ['mkdir'], prefix: true });
  sandbox.model.script('move', [bash('cd src && mkdir one'), bash('mkdir two')], [bash('cd .. && mkdir three')]);
  await cockpit.converse(await cockpit.start('claude'), 'move');
  const history = (await call('approval.history', {})).reverse();
  expect(history.map(({ cwd }) => cwd)).toEqual([project, join(project, 'src'), join(project, 'src')]);
  for (const name of ['src/one', 'src/two', 'three']) expect(existsSync(join(project, name)), name).toBe(true);
});

test('an agent can neither add a rule nor read the history', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start(
    'shell',
    '"$WHEELHOUSE_CLI" rule add --cwd . -- rm; "$WHEELHOUSE_CLI" approval export',
  );
  await cockpit.untilShown(session, /may call rule\.add[^]*may call approval\.export/);
  expect(await cockpit.call('rule.list', {})).toEqual([]);
});
