import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { mcpCommand } from '../../main/agents/mcp-command';
import { readIfThere } from '../support/sandbox';
import { canRun, withAgent } from '../support/more-agents';
import { testTeam } from '../support/team';

test('the tools are the commands that an agent may call, and a call outwaits a closed app', async () => {
  const { sandbox, puppet, create, steer, task, kill, reopen } = await testTeam();
  const worker = await puppet();
  const { id } = await create();
  await steer('assign', id, { session: worker.id });
  const env = { HOME: sandbox.home, WHEELHOUSE_TOKEN: worker.token };
  const launcher = join(sandbox.data, 'bin/wheelhouse');
  async function connect(program: { command: string; args: string[] }) {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StdioClientTransport({ ...program, env }));
    onTestFinished(() => client.close());
    return client;
  }
  const client = await connect({ command: launcher, args: ['mcp'] });

  const { tools } = await client.listTools();
  const { commands } = await worker.call('capabilities', {});
  expect(tools.map(({ name }) => name)).toEqual(
    commands.filter((name) => !name.startsWith('hook')).map((name) => name.replace(/\W/g, '_')),
  );
  expect(tools.find(({ name }) => name === 'task_report')!.inputSchema.required).toEqual(['task', 'state']);
  expect(await client.callTool({ name: 'task_close', arguments: { task: id } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('FORBIDDEN') }],
  });

  await kill();
  const reported = client.callTool({ name: 'task_report', arguments: { task: id, state: 'ack' } });
  expect((await (await connect(mcpCommand({ launcher }))).listTools()).tools).toEqual(tools);
  await reopen();
  expect((await reported).isError).toBeFalsy();
  expect((await task(id)).timeline.map(({ kind }) => kind)).toEqual(['create', 'assign', 'ack']);
});

test.each(
  [
    ['gemini', 'mcp_wheelhouse_task_report', '.gemini/settings.json'],
    ['opencode', 'wheelhouse_task_report', '.config/opencode/opencode.json'],
    ['qwen', 'mcp__wheelhouse__task_report', '.qwen/settings.json'],
    ['copilot', 'wheelhouse-task_report', '.copilot/mcp-config.json'],
    ['pi', 'mcp__wheelhouse__task_report', '.pi/agent/mcp.json'],
    ['codex', 'mcp__wheelhouse.task_report', '.codex/config.toml'],
    ['claude', 'mcp__wheelhouse__task_report', '.claude/settings.json'],
  ].filter(([agent]) => canRun(agent)),
)('%s has the tools though they start slowly, and its settings do not name them', async (agent, tool, settings) => {
  const { sandbox, repo, start, create, steer, task, call, allow } = await testTeam(withAgent(agent));
  const launcher = join(sandbox.data, 'bin/wheelhouse');
  writeFileSync(launcher, readFileSync(launcher, 'utf8').replace('\n', '\nif [ "$1" = mcp ]; then sleep 8; fi\n'));
  const { id } = await create();
  sandbox.model.script('You are assigned', [{ tool, input: { task: id, state: 'blocked', summary: 'By the tool' } }]);
  await steer('assign', id, { session: await start(agent, undefined, { cwd: repo.path }) });
  await expect
    .poll(
      async () => {
        // An ACP agent decides for itself whether to ask about a tool.
        if (!['claude', 'codex', 'pi'].includes(agent))
          for (const card of await call('approval.list', {})) await allow(card);
        return (await task(id)).attempt;
      },
      { timeout: 90_000 },
    )
    .toMatchObject({ state: 'blocked', note: 'By the tool' });
  expect(readIfThere(sandbox.home, settings) ?? '').not.toContain('wheelhouse');
});
