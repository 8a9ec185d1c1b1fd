import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { flockHolder } from '../../identity/open-files';
import { readArguments } from '../../identity/processes';
import type { DataFolder } from '../../system/data-folder';
import { shellQuote } from '../../system/run';
import type { AgentAdapter, LaunchPlan, LaunchRequest } from '../adapter';
import { MCP_SERVER_NAME, MCP_VARIABLES, mcpCommand } from '../mcp-server';
import { findRollout, listPast, lockFile } from './files';
import { CodexIdentity, isTerminalProgram } from './identity';
import { modeArguments, MODES } from './modes';
import { RolloutReader } from './rollout-reader';
import { Rpc } from './rpc';
import { CodexWatcher } from './watcher';

/** The server runs the thread, so settings given for the terminal program have to reach it too. */
const settingsIn = (args: string[]): string[] =>
  args.filter((word, index) => [word, args[index - 1]].some((each) => each === '-c' || each === '--config'));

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
  return Object.entries(settings).flatMap(([name, value]) => [
    '-c',
    `mcp_servers.${MCP_SERVER_NAME}.${name}=${JSON.stringify(value)}`,
  ]);
}

/**
 * A private app-server lives in the pane with its terminal program, so it outlives the app and ends with the session.
 * A resumed thread takes its mode from the server, and a new one from the terminal program, which then refuses to resume.
 */
function plan({ command: [program = '', ...extra], cwd, mode, resume, folder }: LaunchRequest): LaunchPlan {
  const thread = resume ? ['resume', resume] : [];
  if (process.platform === 'win32')
    return {
      nativeId: resume,
      argv: [program, ...thread, '--no-daemon', ...toolSettings(folder), ...modeArguments(mode), ...extra],
    };
  const socket = join(folder.sockets, randomBytes(3).toString('hex'));
  const line = (...words: string[]): string => words.map(shellQuote).join(' ');
  const [path, log] = [shellQuote(socket), shellQuote(`${socket}.log`)];
  const script = [
    `(umask 077; : >${log})`,
    `${line(program, 'app-server', '--listen', `unix://${socket}`, ...toolSettings(folder), ...settingsIn(extra), ...modeArguments(mode))} </dev/null >${log} 2>&1 &`,
    'server=$!',
    `trap ${shellQuote(`kill $server 2>/dev/null; rm -f ${path} ${log}`)} EXIT`,
    'trap exit HUP TERM',
    `until [ -e ${path} ]; do kill -0 $server 2>/dev/null || { cat ${log}; exit 1; }; sleep 0.05; done`,
    // On a server of ours, Codex asks whether to trust the folder only when it is named.
    line(
      program,
      ...thread,
      '--cd',
      cwd,
      '--remote',
      `unix://${socket}`,
      '-c',
      'tui.terminal_title=["activity","thread-id"]',
      ...(resume ? [] : modeArguments(mode)),
      ...extra,
    ),
  ];
  return { nativeId: resume, socket, argv: ['/bin/sh', '-c', script.join('\n')] };
}

export const codex: AgentAdapter = {
  name: 'codex',
  label: 'Codex',
  description: 'OpenAI’s coding agent, with your own login and settings.',
  icon: 'hexagon',
  installHint: 'Install it with: npm install -g @openai/codex',
  modes: MODES,
  askMode: 'read-only',
  markers: /^CODEX_(THREAD_ID|SESSION_ID|CI|SANDBOX\w*|MANAGED_\w+)$/,
  configHome: { variable: 'CODEX_HOME', folder: '.codex' },
  stopSignals: ['SIGTERM'],
  projectSettings: ['.codex', '.agents', 'AGENTS.md', 'AGENTS.override.md'],
  program: () => 'codex',
  plan,
  isSharedServer: async ({ name, pid }) => name === 'codex' && (await readArguments(pid)).includes('--managed-daemon'),
  watch: (session) => new CodexWatcher(session),
  trustOption: /^ *(›)? +\d\. Trust and continue$/m,

  conversations: {
    refuseText: () => null,
    recognises: isTerminalProgram,
    identify({ agent, configHome, title }) {
      let rpc: Rpc | null = null;
      const connect = async (socket: string): Promise<Rpc | null> =>
        (rpc ??= await Rpc.connect(socket, () => undefined));
      const identity = new CodexIdentity({
        top: agent,
        configHome,
        socket: null,
        confirmed: null,
        title: () => Promise.resolve(title),
        connect,
      });
      return Object.assign(identity, { dispose: () => rpc?.close() });
    },
    resuming: {
      exists: async (nativeId, configHome) => (await findRollout(configHome, nativeId)) !== null,
      holders: async (nativeId, configHome) =>
        [await flockHolder(lockFile(configHome, nativeId))].filter((pid) => pid !== null),
    },
    newTurnReader: () => new RolloutReader(),
    listPast,
  },
};
