import { newSocket, type DataFolder } from '../../foundation/files/data-folder';
import { platform } from '../../platform/platform';
import { shellQuote } from '../../platform/run';
import { Unsupported } from '../../platform/unsupported';
import type { LaunchPlan, LaunchRequest } from '../adapter';
import { addFlags, takeFlags, withModel } from '../flags';
import { mcpCommand } from '../mcp-command';
import { MCP_SERVER_NAME, MCP_VARIABLES } from '../mcp-server';
import { asFlags, fieldsOverriding, isPermission, keyOf, profileFile, splitArguments } from './arguments';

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

const line = (words: string[]): string => words.map(shellQuote).join(' ');
/** A shell script that starts each server in turn, then runs `main`, and leaves nothing behind. */
function withServers(servers: { socket: string; argv: string[] }[], logFile: string, main: string[]): string {
  const log = shellQuote(logFile);
  const cleanUp = `kill $servers 2>/dev/null; rm -f ${line(servers.map(({ socket }) => socket))} ${log}`;
  return [
    `(umask 077; : >${log})`,
    'servers=',
    `trap ${shellQuote(cleanUp)} EXIT`,
    'trap exit HUP TERM',
    ...servers.flatMap(({ socket, argv }) => [
      `${line(argv)} </dev/null >>${log} 2>&1 &`,
      'servers="$servers $!"',
      `until [ -e ${shellQuote(socket)} ]; do kill -0 $! 2>/dev/null || { cat ${log}; exit 1; }; sleep 0.05; done`,
    ]),
    line(main),
  ].join('\n');
}

/**
 * A private app-server lives in the pane with its terminal program, so it outlives the app and ends with the session.
 * Only the server is given the permissions, because a terminal program that has any refuses to resume a thread.
 */
export async function plan(request: LaunchRequest): Promise<LaunchPlan> {
  const { command, cwd, resume, fork, options, configHome, folder } = request;
  const [program = '', ...extra] = command;
  const given = await splitArguments(withModel(extra, options.model, { '-m': 'value', '--model': 'value' }), request);
  const settings = [...given.settings, ...toolSettings(folder)];
  const thread = resume ? ['resume', resume] : fork ? ['fork', fork.nativeId] : [];
  const { rest: args } = takeFlags(given.rest, {
    '--no-daemon': 'switch',
    ...(thread.length > 0 && { '--worktree': 'switch' }),
  });
  const has = (...names: string[]): boolean =>
    names.some((name) => takeFlags(args, { [name]: 'optional value' }).taken.length > 0);

  const { posix: sh } = platform.shell;
  // A script starts our server, and Codex takes neither flag together with one.
  if (sh instanceof Unsupported || has('--worktree', '--remote')) {
    const ours = [...(has('--remote') ? [] : ['--no-daemon']), ...asFlags(settings)];
    return { nativeId: resume, argv: [program, ...thread, ...addFlags(args, ours)] };
  }

  const socket = newSocket(folder);
  const servers = [{ socket, argv: [program, 'app-server', '--listen', `unix://${socket}`, ...asFlags(settings)] }];
  const keys = settings.map(keyOf);
  const profile = profileFile(args, configHome) ?? '';
  const remote = profile || fieldsOverriding(keys).length > 0 ? newSocket(folder) : socket;
  if (remote !== socket)
    servers.push({ socket: remote, argv: [folder.launcher, 'codex-proxy', remote, socket, profile, ...keys] });
  // A thread that began in a worktree of Codex's own is resumed there.
  const hasOwnFolder = has('--cd', '-C') || given.rest.includes('--worktree');
  const ours = [
    // On a server of ours, Codex asks whether to trust the folder only when it is named.
    ...(hasOwnFolder ? [] : ['--cd', cwd]),
    '--remote',
    `unix://${remote}`,
    ...asFlags([...given.settings.filter((setting) => !isPermission(setting)), TITLE_SETTING]),
  ];
  const script = withServers(servers, `${socket}.log`, [program, ...thread, ...addFlags(args, ours)]);
  return { nativeId: resume, socket, argv: [sh, '-c', script] };
}
