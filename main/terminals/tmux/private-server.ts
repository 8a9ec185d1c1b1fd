import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { SCROLLBACK_LINES } from '../../../shared/contract/limits';
import { CockpitError } from '../../../shared/protocol/errors';
import type { DataFolder } from '../../foundation/files/data-folder';
import { readJsonFile } from '../../foundation/files/files';
import { Incarnation } from '../../platform/process-info';
import { isAlive } from '../../platform/processes';
import { run, type Environment, type RunError } from '../../platform/run';
import { startDetached } from '../../platform/start';
import { orElse } from '../../platform/unsupported';
import { tmuxTimeout, type TmuxAddress } from './control-connection';
import type { TmuxCommand } from './quote';
import { serverListeningAt } from './server-process';

export const SESSION_NAME = 'wheelhouse';
const SOCKET_TIMEOUT_MS = 10_000;

/** For our own server only. */
export const SERVER_OPTIONS: TmuxCommand[] = Object.entries({
  'remain-on-exit': 'on',
  'remain-on-exit-format': '',
  'history-limit': String(SCROLLBACK_LINES),
  'default-size': '120x32',
  // With `latest`, a new window takes the size of any outside client, even one that shows another window.
  'window-size': 'largest',
  'automatic-rename': 'off',
  'allow-rename': 'off',
  'escape-time': '10',
  'focus-events': 'on',
  status: 'off',
}).map(([name, value]) => ['set', '-g', name, value]);

/** Our server, if it runs. A socket that a cleaner has removed is made again, so that it can be reached. */
export async function reachPrivateServer({ tmuxSocket, tmuxServerRecord }: DataFolder): Promise<Incarnation | null> {
  const recorded = await readJsonFile(tmuxServerRecord, Incarnation);
  // Where sockets cannot be traced, `ensurePrivateServer` still finds an unrecorded server by asking it.
  const server = recorded && (await isAlive(recorded)) ? recorded : orElse(await serverListeningAt(tmuxSocket), null);
  if (!server || existsSync(tmuxSocket)) return server;
  process.kill(server.pid, 'SIGUSR1');
  for (const end = performance.now() + SOCKET_TIMEOUT_MS; !existsSync(tmuxSocket); await delay(20)) {
    if (!(await isAlive(server))) return null;
    if (performance.now() > end) throw tmuxTimeout(tmuxSocket);
  }
  return server;
}

/** False when no server runs there, or one without our session. It throws when that cannot be told. */
export function hasOurSession({ program, socket }: TmuxAddress): Promise<boolean> {
  return run(program, ['-N', '-S', socket, 'has-session', '-t', `=${SESSION_NAME}`]).then(
    () => true,
    (error: RunError) =>
      error.code === 1 && !error.killed ? false : Promise.reject(error.killed ? tmuxTimeout(socket) : error),
  );
}

/** Starts the server unless it runs. It has its own process session, and so outlives the app. */
export async function ensurePrivateServer({ program, socket }: TmuxAddress, environment: Environment): Promise<void> {
  if (await hasOurSession({ program, socket })) return;
  // The first window stays, dead and with no process, so that the session exists when it has no terminals.
  const start = ['set', '-g', 'remain-on-exit', 'on', ';', 'new-session', '-d', '-s', SESSION_NAME, 'sh', '-c', ':'];
  const client = startDetached(program, ['-u', '-f', '/dev/null', '-S', socket, ...start], {
    cwd: '/',
    // Panes inherit the server's environment, and this one may outlast many logins.
    env: { PATH: environment.PATH, SHELL: environment.SHELL, LANG: environment.LANG },
  });
  const [code] = (await once(client, 'exit')) as [number | null];
  if (code !== 0) throw new CockpitError('TMUX_FAILED', `tmux could not start a server at ${socket} (exit ${code}).`);
}
