import { once } from 'node:events';
import { CockpitError } from '../../shared/errors';
import { SCROLLBACK_LINES } from '../../shared/limits';
import { type Environment, run, startApart } from '../system/run';
import type { TmuxAddress } from './control-connection';
import type { TmuxCommand } from './quote';

export const SESSION_NAME = 'wheelhouse';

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

/** Starts the server unless it runs. It has its own process session, and so outlives the app. */
export async function ensurePrivateServer({ program, socket }: TmuxAddress, environment: Environment): Promise<void> {
  try {
    await run(program, ['-N', '-S', socket, 'has-session', '-t', `=${SESSION_NAME}`]);
    return;
  } catch {
    // No server, or one without our session.
  }
  // The first window stays, dead and with no process, so that the session exists when it has no terminals.
  const start = ['set', '-g', 'remain-on-exit', 'on', ';', 'new-session', '-d', '-s', SESSION_NAME, 'sh', '-c', ':'];
  const client = startApart(program, ['-u', '-f', '/dev/null', '-S', socket, ...start], {
    cwd: '/',
    // Panes inherit the server's environment, and this one may outlast many logins.
    env: { PATH: environment.PATH, SHELL: environment.SHELL, LANG: environment.LANG },
  });
  const [code] = (await once(client, 'exit')) as [number | null];
  if (code !== 0) throw new CockpitError('TMUX_FAILED', `tmux could not start a server at ${socket} (exit ${code}).`);
}
