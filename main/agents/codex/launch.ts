import { newSocket, type DataFolder } from '../../foundation/files/data-folder';
import { platform } from '../../platform/platform';
import type { LaunchPlan, LaunchRequest } from '../adapter';
import { addFlags, takeFlags, withModel } from '../flags';
import { mcpCommand } from '../mcp-command';
import { MCP_SERVER_NAME, MCP_VARIABLES } from '../mcp-server';
import { ownProgram } from '../own-program';
import { asFlags, clashesWith, isPermission, keyOf, profileFile, providerSettings, splitArguments } from './arguments';
import { planLimits } from './limits';
import { perlHolder } from './perl-holder';
import type { HolderSettings } from './server-address';

const START_TIMEOUT_SECONDS = 60;
// A call waits for as long as the app is closed.
const TOOL_TIMEOUT_SECONDS = 7 * 24 * 60 * 60;

/** Our own tools need no card: the cockpit checks each call. */
function toolSettings(folder: DataFolder): string[] {
  const settings = {
    ...mcpCommand(folder),
    env_vars: MCP_VARIABLES,
    // For an optional server Codex waits only a second, and then begins its first turn without the tools.
    required: true,
    startup_timeout_sec: START_TIMEOUT_SECONDS,
    tool_timeout_sec: TOOL_TIMEOUT_SECONDS,
    default_tools_approval_mode: 'approve',
  };
  return Object.entries(settings).map(
    ([name, value]) => `mcp_servers.${MCP_SERVER_NAME}.${name}=${JSON.stringify(value)}`,
  );
}

const TITLE_SETTING = 'tui.terminal_title=["activity","thread-id"]';

/**
 * A private app-server lives in the pane with its terminal program, so it outlives the app and ends with the session.
 * Only the server is given the permissions, because a terminal program that has any refuses to resume a thread.
 */
export async function plan(request: LaunchRequest): Promise<LaunchPlan> {
  const { command, cwd, resume, fork, options, configHome, folder } = request;
  const [program = '', ...extra] = command;
  const given = await splitArguments(withModel(extra, options.model, { '-m': 'value', '--model': 'value' }), request);
  const guard = request.limits?.tools ? planLimits(request.limits.tools, folder) : undefined;
  const imposed = guard?.settings ?? [];
  const chosen = [...given.settings.filter((each) => !clashesWith(imposed.map(keyOf), keyOf(each))), ...imposed];
  const settings = [...chosen, ...toolSettings(folder)];
  const thread = resume ? ['resume', resume] : fork ? ['fork', fork.nativeId] : [];
  const { rest: args } = takeFlags(given.rest, {
    '--no-daemon': 'switch',
    ...(thread.length > 0 && { '--worktree': 'switch' }),
  });
  const has = (...names: string[]): boolean =>
    names.some((name) => takeFlags(args, { [name]: 'optional value' }).taken.length > 0);

  // Codex takes neither flag together with a server of ours.
  if (has('--worktree', '--remote')) {
    const ours = [...(has('--remote') ? [] : ['--no-daemon']), ...asFlags(settings)];
    return { nativeId: resume, argv: [program, ...thread, ...addFlags(args, ours)] };
  }

  const profile = profileFile(args, configHome) ?? '';
  // A thread that began in a worktree of Codex's own is resumed there.
  const hasOwnFolder = has('--cd', '-C') || given.rest.includes('--worktree');
  const ours = [
    // On a server of ours, Codex asks whether to trust the folder only when it is named.
    ...(hasOwnFolder ? [] : ['--cd', cwd]),
    ...asFlags([...chosen.filter((setting) => !isPermission(setting)), TITLE_SETTING]),
  ];
  const holder: HolderSettings = {
    socket: newSocket(folder),
    usesPorts: !platform.sockets.areFiles,
    server: [program, 'app-server', ...asFlags([...(await providerSettings(profile)), ...settings])],
    terminal: [program, ...thread, ...addFlags(args, ours)],
    proxy: { socket: newSocket(folder), profileFile: profile, keys: settings.map(keyOf) },
    needsGuard: guard !== undefined,
  };
  const { argv, environment } = (await perlHolder(holder, request)) ?? ownProgram('codex-holder', holder, request);
  return { nativeId: resume, socket: holder.socket, argv, environment: { ...environment, ...guard?.environment } };
}
