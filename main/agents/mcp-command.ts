import type { DataFolder } from '../foundation/files/data-folder';
import { platform } from '../platform/platform';
import { AGENT_FLAG, MCP_VARIABLES } from './mcp-server';

export const mcpCommand = ({ launcher }: Pick<DataFolder, 'launcher'>): { command: string; args: string[] } =>
  platform.shell.launcherCommand(launcher, ['mcp', AGENT_FLAG]);

/** For an agent that fills in `${NAME}` from its own variables. */
export const mcpEntry = (folder: Pick<DataFolder, 'launcher'>): object => ({
  ...mcpCommand(folder),
  env: Object.fromEntries(MCP_VARIABLES.map((name) => [name, `\${${name}}`])),
});
