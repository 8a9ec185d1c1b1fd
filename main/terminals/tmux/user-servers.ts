import { readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';
import { CockpitError } from '../../../shared/protocol/errors';
import { nullIfMissing } from '../../foundation/files/files';
import { run, type Environment, type RunError } from '../../platform/run';
import { orElse } from '../../platform/unsupported';
import { tmuxTimeout, type TmuxAddress } from './control-connection';
import { isSupportedVersion } from './find-tmux';
import { programOf, serverListeningAt } from './server-process';

export interface UserPane {
  id: string;
  pid: number;
  /** The id of a tmux session that holds it. */
  session: string;
  place: string;
  title: string;
}

/** The sockets in the folder where tmux keeps them by default. */
export async function defaultSockets(environment: Environment): Promise<string[]> {
  const folder = join(environment.TMUX_TMPDIR || '/tmp', `tmux-${process.getuid?.()}`);
  const entries = (await readdir(folder, { withFileTypes: true }).catch(nullIfMissing)) ?? [];
  return entries.filter((entry) => entry.isSocket()).map((entry) => join(folder, entry.name));
}

/** Reads a server of the user's. Nothing in it is changed, and none is started. */
export async function readUserServer(
  given: string,
  environment: Environment,
): Promise<{ address: TmuxAddress; panes: UserPane[] }> {
  const socket = await realpath(given).catch(() => given);
  const installed = (): Promise<string | null> =>
    which(environment.WHEELHOUSE_TMUX || 'tmux', { path: environment.PATH, nothrow: true });
  const program = programOf(orElse(await serverListeningAt(socket), null)) ?? (await installed());
  if (!program) throw new CockpitError('NO_TMUX', 'tmux is not installed.');
  // tmux keeps tabs and line ends out of session names and titles.
  const format = [
    '#{version}',
    '#{pane_id}',
    '#{pane_pid}',
    '#{session_id}',
    '#{session_name}:#{window_index}.#{pane_index}',
    '#{pane_title}',
  ];
  const listing = await run(program, ['-u', '-N', '-S', socket, 'list-panes', '-a', '-F', format.join('\t')], {
    timeoutMs: 3_000,
  }).catch((error: RunError) => {
    if (error.killed) throw tmuxTimeout(socket);
    throw error.code === 1 ? new CockpitError('TMUX_GONE', `No tmux server answers at ${socket}.`) : error;
  });

  const panes = new Map<string, UserPane>();
  for (const line of listing.split('\n').filter(Boolean)) {
    const [version = '', id = '', pid, session = '', place = '', title = ''] = line.split('\t');
    if (!isSupportedVersion(version))
      throw new CockpitError('TMUX_TOO_OLD', `The tmux at ${socket} is ${version}; adopting needs 3.3a or later.`);
    if (!panes.has(id)) panes.set(id, { id, pid: Number(pid), session, place, title });
  }
  return { address: { program, socket }, panes: [...panes.values()] };
}
