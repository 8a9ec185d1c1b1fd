// Claude Code's `--max-turns` does nothing in a terminal, and its `--tools` leaves MCP tools alone. Our guard does both.
import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '../../foundation/files/files';
import { platform } from '../../platform/platform';
import type { AgentAdapter, LaunchPlan, LaunchRequest } from '../adapter';
import { takeFlags } from '../flags';
import type { Missing } from '../launch';
import { guardVariable, isMcpTool, isOurTool, namesOtherServer, type Limits } from '../limits';
import { missingIn } from './restrictions';

const COUNTED_EVENTS = ['UserPromptSubmit', 'PostToolBatch', 'Stop', 'SubagentStop'];

export const whyNotLimited: AgentAdapter['whyNotLimited'] = async ({ tools }, place) => {
  const { args, environment } = place;
  const missing = await missingIn(args, place);
  if (missing.tools && tools?.some(isOurTool)) return `${missing.tools} keeps Wheelhouse’s tools from it.`;
  const cause =
    takeFlags(args, { '--bare': 'switch', '--safe-mode': 'switch' }).taken[0]?.name ??
    ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'].find((name) => !/^(0|false|)$/.test(environment[name] ?? '')) ??
    missing.hooks;
  return cause ? `That takes a hook, and ${cause} turns hooks off.` : null;
};

async function writeGuardPlugin({ folder }: LaunchRequest, countsTurns: boolean): Promise<string> {
  const guard = [{ hooks: [{ type: 'command', ...platform.shell.hookCommand(folder.launcher, ['guard']) }] }];
  const events = ['PreToolUse', ...(countsTurns ? COUNTED_EVENTS : [])];
  const manifest = {
    name: 'wheelhouse-limits',
    description: 'Holds this session to its limits.',
    hooks: Object.fromEntries(events.map((event) => [event, guard])),
  };
  const plugin = join(folder.bin, countsTurns ? 'claude-turn-guard' : 'claude-tool-guard');
  await mkdir(join(plugin, '.claude-plugin'), { recursive: true, mode: 0o700 });
  await replaceFile(join(plugin, '.claude-plugin', 'plugin.json'), JSON.stringify(manifest));
  return plugin;
}

/** Keeps from the model most of what the guard would refuse. */
function hidingFlags(tools: string[], args: string[], missing: Missing): string[] {
  // Ours would add to a profile's own list.
  const hasOwnList = takeFlags(args, { '--tools': 'value' }).taken.length > 0;
  return [
    ...(hasOwnList ? [] : [`--tools=${tools.filter((name) => !isMcpTool(name)).join()}`]),
    // Claude Code refuses the flag where an administrator lists the servers.
    ...(namesOtherServer(tools) || missing.tools ? [] : ['--strict-mcp-config']),
  ];
}

export async function planLimits(
  limits: Limits,
  args: string[],
  missing: Missing,
  request: LaunchRequest,
): Promise<Pick<LaunchPlan, 'environment' | 'turnCount'> & { flags: string[] }> {
  const { tools, maxTurns } = limits;
  const turnCount =
    maxTurns === null ? undefined : (request.previous?.turnCount ?? join(request.folder.turnCounts, randomUUID()));
  return {
    turnCount,
    flags: [
      `--plugin-dir=${await writeGuardPlugin(request, maxTurns !== null)}`,
      ...(tools ? hidingFlags(tools, args, missing) : []),
    ],
    // ToolSearch only loads the descriptions of other tools.
    environment: guardVariable({ ...limits, turnCount, alsoAllowed: ['ToolSearch'] }),
  };
}
