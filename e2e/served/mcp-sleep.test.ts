import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { pidOf } from '../support/processes';
import { bash } from '../support/scripted-model';

const TOOLS = { claude: 'mcp__wheelhouse__status', codex: 'mcp__wheelhouse.status', opencode: 'wheelhouse_status' };

test('an agent’s MCP server gives up its process while it is unused, and wakes for a call', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project, call } = cockpit;
  await call('rule.add', { cwd: project, argv: ['mkdir', 'made'] });
  const sessions: Record<string, string> = {};
  for (const agent of Object.keys(TOOLS)) {
    sessions[agent] = await cockpit.start(agent);
    await cockpit.converse(sessions[agent], 'hello');
  }
  for (const session of Object.values(sessions)) {
    await expect.poll(() => pidOf(cockpit, session, 'bs=1')).toBeDefined();
    await expect(pidOf(cockpit, session, 'mcp.mjs')).rejects.toThrow('No mcp.mjs');
  }

  sandbox.model.script('make it', [bash('mkdir made')]);
  await cockpit.converse(sessions.claude, 'make it');
  expect(await call('approval.history', {})).toMatchObject([{ channel: 'mod', decidedBy: 'rule' }]);
  expect(existsSync(join(project, 'made'))).toBe(true);
  await expect(pidOf(cockpit, sessions.claude, 'mcp.mjs')).rejects.toThrow('No mcp.mjs');
  for (const [agent, tool] of Object.entries(TOOLS)) {
    sandbox.model.script(`look, ${agent}`, [{ tool, input: {} }]);
    expect(await cockpit.converse(sessions[agent], `look, ${agent}`)).toMatchObject({ state: 'completed' });
    expect(sandbox.model.lastHeard()).toContain('tmuxSocket');
  }

  // A server that has woken is no work of the agent's.
  await call('preferences.set', { reapIdleMinutes: 0.01 });
  for (const session of Object.values(sessions)) await cockpit.until(session, { process: 'reaped' });
  expect(await sandbox.isRunning('mcp.mjs')).toBe(false);
});
