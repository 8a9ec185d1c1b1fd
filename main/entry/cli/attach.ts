import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { isatty } from 'node:tty';
import { isRunning } from '../../../shared/features/sessions/model';
import { ownId } from '../../../shared/lib/host-ids';
import { CockpitError } from '../../../shared/protocol/errors';
import { selectSession } from '../../core/sessions/selector';
import { locationOf, LocationRow, type SessionLocation } from '../../core/sessions/session-row';
import { withCockpit } from '../../foundation/api/connect';
import type { DataFolder } from '../../foundation/files/data-folder';
import { openStoreForReading } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';
import { platform } from '../../platform/platform';
import { run, type RunError } from '../../platform/run';
import { findHolders } from '../../terminals/holder/holder-host';
import { tmuxTimeout } from '../../terminals/tmux/control-connection';
import { reachPrivateServer } from '../../terminals/tmux/private-server';
import { clientFor } from '../../terminals/tmux/server-record';
import { windowName } from '../../terminals/tmux/tmux-host';
import { attachToHolder } from './attach-holder';

/** Agents outlive the app, so the operator can reach them with no cockpit running. */
async function findSession(folder: DataFolder, selector: string, host: string | undefined): Promise<SessionLocation> {
  try {
    return await withCockpit(folder, (client) => client.at(host).call('session.show', { session: selector }));
  } catch (error) {
    const closed = error instanceof CockpitError && error.code === 'NOT_RUNNING';
    if (!closed || host || process.env.WHEELHOUSE_TOKEN || !existsSync(folder.database)) throw error;
    const db = openStoreForReading(folder.database);
    try {
      return locationOf(selectSession(new Table(db, 'sessions', LocationRow, ['launch', 'terminal']), selector));
    } finally {
      db.close();
    }
  }
}

function hasTerminal(): boolean {
  try {
    return isatty(platform.shell.terminalStreams()[0]);
  } catch {
    return false;
  }
}

/** Shows a session in this terminal. One in tmux gets a tmux session of its own that ends when the operator leaves. */
export async function attach(folder: DataFolder, selector: string, host?: string): Promise<void> {
  const session = await findSession(folder, selector, host);
  if (session.host) {
    const command = `ssh -t ${session.host} wheelhouse session attach ${ownId(session.ref)}`;
    throw new CockpitError('NOT_SUPPORTED', `That session is on ${session.host}. Attach to it there: ${command}`);
  }
  const ended = new CockpitError(
    'SESSION_ENDED',
    `That session has ended. Its last screen: wheelhouse session read ${session.ref}`,
  );
  if (!isRunning(session)) throw ended;
  if (session.adopted)
    throw new CockpitError(
      'NOT_SUPPORTED',
      `That session is in your own tmux: tmux -S ${session.pane?.socket} attach -t ${session.pane?.id}`,
    );
  if (!hasTerminal())
    throw new CockpitError(
      'NOT_A_TERMINAL',
      'Attaching needs a terminal. To print the screen instead: wheelhouse session read SESSION',
    );
  const terminalName = session.inShell ?? session.id;
  if (!session.pane) {
    const held = (await findHolders(folder)).filter(({ record }) => record.name === terminalName && !record.exit);
    for (const { record } of held) if (await attachToHolder(record)) return;
    throw ended;
  }

  const tmux = await clientFor(folder, await reachPrivateServer(folder), process.env.WHEELHOUSE_TMUX || 'tmux');
  const server = ['-u', '-N', '-S', session.pane.socket];
  // By name as well as id, since a later server numbers its panes from the start again.
  const shown = await run(tmux, [
    ...server,
    'display',
    '-p',
    '-t',
    session.pane.id,
    '#{window_id} #{window_name}',
  ]).catch((error: RunError) => (error.killed ? Promise.reject(tmuxTimeout(folder.tmuxSocket)) : ''));
  const [window = '', name] = shown.trim().split(' ');
  if (name !== windowName(terminalName)) throw ended;

  const view = `view-${randomUUID()}`;
  const commands = [
    ['new-session', '-s', view, 'sleep 5'],
    ['set', 'destroy-unattached', 'on'],
    ['link-window', '-k', '-s', window, '-t', `${view}:0`],
    ['set', '-w', '-t', window, 'window-size', 'latest'],
    ['display', '-d', '3000', 'Ctrl-b then d leaves this session running'],
  ];
  const args = [...server, ...commands.flatMap((command) => [...command, ';']).slice(0, -1)];
  const [code] = (await once(
    spawn(tmux, args, { stdio: 'inherit', env: { ...process.env, TMUX: undefined } }),
    'exit',
  )) as [number | null];
  process.exitCode = code ?? 1;
}
