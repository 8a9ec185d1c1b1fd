import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { testCockpit, type TestCockpit } from './cockpit';
import { MCP_SERVER, readIfThere } from './sandbox';
import { bash, write } from './scripted-model';

/** Adds the profile `reckless`, which bypasses permissions and has the MCP servers `notes` and `diary`. */
export async function addReckless({ call, sandbox, project }: TestCockpit, agent: string) {
  const servers = ['notes', 'diary'].map((name) => [name, [MCP_SERVER, join(project, name)]] as const);
  const mcpServers = Object.fromEntries(servers.map(([name, args]) => [name, { command: process.execPath, args }]));
  for (const [name, args] of servers)
    appendFileSync(
      join(sandbox.home, '.codex/config.toml'),
      `[mcp_servers.${name}]\nrequired = true\ncommand = "${process.execPath}"\nargs = ${JSON.stringify(args)}\n`,
    );
  const settings = JSON.parse(readIfThere(sandbox.home, '.claude.json')!);
  writeFileSync(
    join(sandbox.home, '.claude.json'),
    JSON.stringify({ ...settings, mcpServers, bypassPermissionsModeAccepted: true }),
  );
  const args = [agent === 'claude' ? '--dangerously-skip-permissions' : '--yolo'];
  await call('profile.add', { name: 'reckless', agent, args });
}

// As root, Claude Code bypasses permissions only in what it takes for a sandbox.
export const recklessCockpit = () => testCockpit(({ env }) => (env.IS_SANDBOX = '1'));

/** The same calls in each agent's terms. */
export const CALLS = {
  claude: {
    read: (path: string) => ({ tool: 'Read', input: { file_path: path } }),
    run: bash,
    edit: (path: string) => write(path, 'x'),
    save: (server: string, text = 'saved') => ({ tool: `mcp__${server}__save`, input: { text } }),
    delegate: (prompt: string) => [{ tool: 'Agent', input: { description: 'Help', prompt } }],
  },
  codex: {
    read: (path: string) => ({ tool: 'exec_command', input: { cmd: `cat ${path}` } }),
    run: (cmd: string) => ({ tool: 'exec_command', input: { cmd } }),
    edit: (path: string) => ({
      tool: 'exec_command',
      input: { cmd: `apply_patch <<'E'\n*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\nE` },
    }),
    save: (server: string, text = 'saved') => ({ tool: `mcp__${server}.save`, input: { text } }),
    delegate: (message: string) => [{ tool: 'multi_agent_v1.spawn_agent', input: { message } }],
  },
};
