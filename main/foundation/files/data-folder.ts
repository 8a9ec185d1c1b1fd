import { randomBytes } from 'node:crypto';
import { chmodSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { CockpitError } from '../../../shared/protocol/errors';
import { platform } from '../../platform/platform';

export interface DataFolder {
  home: string;
  database: string;
  searchIndex: string;
  /** Pasted images, in a folder for each session. */
  attachments: string;
  writerLock: string;
  operatorToken: string;
  /** For hooks in the user's own agent settings, which run in terminals that we did not start. */
  hookToken: string;
  callbackSecret: string;
  plugins: string;
  transcripts: string;
  statusLines: string;
  turnCounts: string;
  worktrees: string;
  jobLogs: string;
  adapters: string;
  /** The replicas of hosts' records. */
  hosts: string;
  /** Git bundles on their way. */
  bundles: string;
  /** Agents' own sockets. With a name of six characters, their paths are no longer than tmux's. */
  sockets: string;
  /** The records of terminal holders. */
  holders: string;
  /** On Windows, a file that names the pipe. */
  apiSocket: string;
  /** Where our mod for Claude Code asks the rules. */
  modSocket: string;
  tmuxSocket: string;
  tmuxServerRecord: string;
  tmuxCopy: string;
  standInRecord: string;
  launcher: string;
  bin: string;
  log: string;
  spool: string;
  /** What programs have sent to their terminals, until the cockpit has read it. */
  notifications: string;
  /** Where the panes' filter for those takes further panes. Its path is no longer than tmux's. */
  filterSocket: string;
}

export function dataFolder(environment: NodeJS.ProcessEnv = process.env): DataFolder {
  const usual = envPaths('wheelhouse', { suffix: '' }).data;
  const home = resolve(environment.WHEELHOUSE_HOME || usual);
  // node-gyp and make fail under a path with a space, such as macOS's "Application Support".
  const addsSpace = home === usual && home.includes(' ') && !homedir().includes(' ');
  return {
    home,
    database: join(home, 'wheelhouse.db'),
    searchIndex: join(home, 'search.db'),
    attachments: join(home, 'attachments'),
    writerLock: join(home, 'writer.lock'),
    operatorToken: join(home, 'operator.token'),
    hookToken: join(home, 'hook.token'),
    callbackSecret: join(home, 'callback.secret'),
    plugins: join(home, 'plugins'),
    transcripts: join(home, 'transcripts'),
    statusLines: join(home, 'status-lines'),
    turnCounts: join(home, 'turn-counts'),
    worktrees: addsSpace ? join(homedir(), '.wheelhouse', 'worktrees') : join(home, 'worktrees'),
    jobLogs: join(home, 'jobs'),
    adapters: join(home, 'adapters'),
    hosts: join(home, 'hosts'),
    bundles: join(home, 'bundles'),
    sockets: join(home, 'io'),
    holders: join(home, 'holders'),
    apiSocket: join(home, 'api.sock'),
    modSocket: join(home, 'mod.sock'),
    tmuxSocket: join(home, 'tmux.sock'),
    tmuxServerRecord: join(home, 'tmux-server.json'),
    tmuxCopy: join(home, 'tmux-client'),
    standInRecord: join(home, 'stand-in.json'),
    launcher: join(home, 'bin', platform.install.launcherName),
    bin: join(home, 'bin'),
    log: join(home, 'logs', 'wheelhouse.log'),
    spool: join(home, 'spool'),
    notifications: join(home, 'notifications'),
    filterSocket: join(home, 'osc.sock'),
  };
}

export function checkSocketPath(folder: DataFolder): void {
  const limit = platform.sockets.maxPathBytes;
  const length = Buffer.byteLength(folder.tmuxSocket);
  if (length <= limit) return;
  throw new CockpitError(
    'SOCKET_PATH_TOO_LONG',
    `The socket path ${folder.tmuxSocket} is too long: ${length} bytes, and this system allows ${limit}. ` +
      'Set WHEELHOUSE_HOME to a shorter folder.',
  );
}

export function subfoldersOf(folder: DataFolder): string[] {
  const { bin, log, spool, plugins, transcripts, worktrees, jobLogs, adapters, sockets, holders } = folder;
  return [
    bin,
    dirname(log),
    spool,
    plugins,
    transcripts,
    worktrees,
    jobLogs,
    adapters,
    sockets,
    holders,
    folder.notifications,
    folder.turnCounts,
  ];
}

export function prepareDataFolder(folder: DataFolder): void {
  checkSocketPath(folder);
  try {
    for (const path of [folder.home, ...subfoldersOf(folder)]) {
      mkdirSync(path, { recursive: true });
      chmodSync(path, 0o700);
    }
  } catch (error) {
    throw new CockpitError('DATA_FOLDER_UNUSABLE', `Cannot keep data in ${folder.home}: ${(error as Error).message}`);
  }
}

/** A new path for a server of a session's own. On Windows it is a file that says where the server is. */
export const newSocket = (folder: DataFolder): string => join(folder.sockets, randomBytes(3).toString('hex'));
