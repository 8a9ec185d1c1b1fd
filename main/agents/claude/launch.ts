import { randomUUID } from 'node:crypto';
import { delimiter, isAbsolute, join } from 'node:path';
import * as z from 'zod';
import type { DataFolder } from '../../foundation/files/data-folder';
import { parseJson, readJsonFile } from '../../foundation/files/files';
import { platform } from '../../platform/platform';
import type { Environment } from '../../platform/run';
import { Unsupported } from '../../platform/unsupported';
import type { AgentAdapter, LaunchPlan, LaunchRequest } from '../adapter';
import { addFlags, takeFlags, withModel, type Flags } from '../flags';
import { mcpCommand } from '../mcp-command';
import { MCP_SERVER_NAME } from '../mcp-server';
import { findTranscript } from './conversations';
import { writeHookPlugin } from './hook-settings';
import { planLimits } from './limits';
import { writeModPlugin } from './mod-plugin';
import { missingIn } from './restrictions';
import { statusLineSetting } from './status-line';

const BYPASS = '--dangerously-skip-permissions';
const ALLOW_BYPASS = '--allow-dangerously-skip-permissions';
const MODE_FLAGS: Flags = { '--permission-mode': 'value', [BYPASS]: 'switch' };
const SETTINGS_FLAGS: Flags = { '--settings': 'value', '--setting-sources': 'value', '--bare': 'switch' };
const CONVERSATION_FLAGS: Flags = {
  '--session-id': 'value',
  '--resume': 'optional value',
  '-r': 'optional value',
  '--from-pr': 'optional value',
  '--continue': 'switch',
  '-c': 'switch',
  '--fork-session': 'switch',
};

/** Hooks and older versions call the manual mode "default". */
export const modeNamed = (name: string | undefined): string | undefined => (name === 'default' ? 'manual' : name);

const Settings = z.object({ permissions: z.object({ defaultMode: z.string() }) });

export async function modeInArguments(args: string[]): Promise<string | null> {
  const { taken } = takeFlags(args, MODE_FLAGS);
  if (taken.some(({ name }) => name === BYPASS)) return 'bypassPermissions';
  const given = takeFlags(args, { '--settings': 'value' }).taken.at(-1)?.value ?? '';
  // A relative path means another file in each folder.
  const settings = isAbsolute(given) ? await readJsonFile(given, Settings) : parseJson(given, Settings);
  return modeNamed(taken.at(-1)?.value ?? settings?.permissions.defaultMode) ?? null;
}

/** A chosen mode replaces the profile's, since the flag that bypasses permissions would outrank it. */
const withMode = (args: string[], mode: string | null): string[] =>
  mode === null ? args : addFlags(takeFlags(args, MODE_FLAGS).rest, ['--permission-mode', mode]);

async function withConversation(
  args: string[],
  { resume, fork, previous, configHome }: LaunchRequest,
): Promise<Pick<LaunchPlan, 'nativeId' | 'blank' | 'forkOf'> & { args: string[] }> {
  const { taken, rest } = takeFlags(args, CONVERSATION_FLAGS);
  // The profile chooses the conversation, and the session file then says which it is.
  if (resume === null && !fork && taken.some(({ name }) => name !== '--fork-session')) return { args };
  const nativeId = resume ?? randomUUID();
  // A conversation with no prompt yet has left nothing to resume, and starts again under the same id.
  const blank = resume === null || (await findTranscript(configHome, resume)) === null;
  const forkOf = fork?.nativeId ?? (blank && previous?.nativeId === resume ? previous.forkOf : undefined);
  // A resumed conversation goes back to its worktree by itself, and the flag would make another.
  const kept =
    blank && !forkOf ? rest : takeFlags(rest, { '--worktree': 'optional value', '-w': 'optional value' }).rest;
  const flags = [
    ...(forkOf ? ['--resume', forkOf, '--fork-session'] : []),
    blank ? '--session-id' : '--resume',
    nativeId,
  ];
  return { nativeId, blank, forkOf, args: addFlags(kept, flags) };
}

const toolFlags = (folder: DataFolder): string[] => [
  `--mcp-config=${JSON.stringify({ mcpServers: { [MCP_SERVER_NAME]: mcpCommand(folder) } })}`,
  // Our own tools need no card: the cockpit checks each call.
  `--allowedTools=mcp__${MCP_SERVER_NAME}`,
];

export async function plan(request: LaunchRequest): Promise<LaunchPlan> {
  const { command, mode, options, previous, cwd, configHome, folder } = request;
  const [program = '', ...extra] = command;
  if (request.background) return { nativeId: request.resume, argv: [program, 'attach', request.background] };
  const { args, ...conversation } = await withConversation(withModel(withMode(extra, mode), options.model), request);
  // With a profile's own choice of settings, we could neither add ours nor tell which status line is the user's.
  const isLeftAlone = takeFlags(args, SETTINGS_FLAGS).taken.length > 0;
  const missing = await missingIn(args, request);
  const hasStatusLine = !isLeftAlone && !missing.hooks && !(platform.shell.posix instanceof Unsupported);
  const statusFolder = hasStatusLine ? (previous?.statusFolder ?? join(folder.statusLines, randomUUID())) : undefined;
  // A wrapper or shell function may add the flag that bypasses permissions, which would outrank the chosen mode.
  const forbidsBypass = mode !== null && mode !== 'bypassPermissions' && !args.includes(ALLOW_BYPASS);
  const guard = request.limits && (await planLimits(request.limits, args, missing, request));
  const settings = {
    // Otherwise a change to the project's settings could turn the guard off while it runs.
    ...(guard && { disableAllHooks: false }),
    ...(statusFolder && (await statusLineSetting(statusFolder, cwd, configHome))),
    ...(forbidsBypass && { permissions: { disableBypassPermissionsMode: 'disable' } }),
  };
  // All but --settings add to the same flag in a profile.
  const additions = [
    ...(missing.hooks ? [] : [`--plugin-dir=${await writeHookPlugin(folder)}`]),
    ...(missing.hooks || !platform.sockets.areFiles ? [] : [`--plugin-dir=${await writeModPlugin(folder)}`]),
    ...(missing.tools ? [] : toolFlags(folder)),
    ...(guard?.flags ?? []),
    ...(isLeftAlone ? [] : [`--settings=${JSON.stringify(settings)}`]),
  ];
  return {
    ...conversation,
    missing,
    statusFolder,
    turnCount: guard?.turnCount,
    argv: [program, ...addFlags(args, additions)],
    // The agent view moves the conversation to a daemon, where this terminal no longer proves which one it shows.
    environment: { CLAUDE_CODE_DISABLE_AGENT_VIEW: '1', ...guard?.environment },
  };
}

export const shellVariables: AgentAdapter['shellVariables'] = async (shell): Promise<Environment> => {
  if ((await missingIn([], shell)).hooks) return {};
  const plugins = [shell.environment.CLAUDE_CODE_PLUGIN_DIRS, await writeHookPlugin(shell.folder, { isTyped: true })];
  return { CLAUDE_CODE_PLUGIN_DIRS: plugins.filter(Boolean).join(delimiter) };
};
