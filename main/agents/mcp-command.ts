import type { DataFolder } from '../foundation/files/data-folder';
import { platform } from '../platform/platform';

export const mcpCommand = (
  { launcher }: Pick<DataFolder, 'launcher'>,
  ...flags: string[]
): { command: string; args: string[] } => platform.shell.launcherCommand(launcher, ['mcp', ...flags]);
