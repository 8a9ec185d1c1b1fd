import { toFailure } from '../../../shared/protocol/errors';
import type { DataFolder } from '../../foundation/files/data-folder';
import type { Environment } from '../../platform/run';
import type { TerminalHost } from '../terminal';
import { findTmux } from '../tmux/find-tmux';
import { reachPrivateServer } from '../tmux/private-server';
import { TmuxHost } from '../tmux/tmux-host';

export interface Terminals {
  host: TerminalHost;
  /** Where our tmux server listens, if the host has one. */
  tmuxSocket: string | null;
}

/** A server that dies as it is attached to is replaced, as at any other time. */
async function startTmux(program: string, folder: DataFolder, environment: Environment): Promise<Terminals> {
  const start = (): Promise<TmuxHost> => TmuxHost.start(program, folder, environment);
  const host = await start().catch((error: Error) =>
    toFailure(error).code === 'TMUX_GONE' ? start() : Promise.reject(error),
  );
  return { host, tmuxSocket: folder.tmuxSocket };
}

export async function startTerminals(folder: DataFolder, environment: Environment): Promise<Terminals> {
  const installed = await findTmux(environment);
  if ('program' in installed) return startTmux(installed.program, folder, environment);
  // Agents that an earlier run left in tmux are not abandoned just because tmux left the PATH.
  if (await reachPrivateServer(folder)) return startTmux('tmux', folder, environment);
  const { PtyHost } = await import('../pty/pty-host');
  return { host: new PtyHost(installed.problem), tmuxSocket: null };
}

/** For a cockpit that may change nothing. */
export const NO_TERMINALS: Terminals = {
  tmuxSocket: null,
  host: {
    durability: { durable: false, reason: 'A read-only cockpit opens no terminal.' },
    recovered: new Map(),
    open: () => Promise.reject(new Error('A read-only cockpit opens no terminal.')),
    setColours: () => Promise.resolve(),
    close: () => Promise.resolve(),
  },
};
