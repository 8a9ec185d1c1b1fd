import { toFailure } from '../../../shared/protocol/errors';
import type { DataFolder } from '../../foundation/files/data-folder';
import type { StartingShell } from '../../foundation/shell/user-shell';
import type { Runtime } from '../../platform/contract';
import type { Environment } from '../../platform/run';
import { HolderHost } from '../holder/holder-host';
import type { TerminalHost } from '../terminal';
import { findTmux } from '../tmux/find-tmux';
import { reachPrivateServer } from '../tmux/private-server';
import { TmuxHost } from '../tmux/tmux-host';

export interface Terminals {
  host: TerminalHost;
  /** Where our tmux server listens, if the host has one. */
  tmuxSocket: string | null;
  /** Why it has none. */
  withoutTmux: string | null;
}

/** A server that dies as it is attached to is replaced, as at any other time. */
function startTmux(program: Promise<string>, folder: DataFolder, environment: Environment): Promise<TmuxHost> {
  const start = (): Promise<TmuxHost> => TmuxHost.start(program, folder, environment);
  return start().catch((error: Error) => (toFailure(error).code === 'TMUX_GONE' ? start() : Promise.reject(error)));
}

/** New terminals open in tmux. Those that holders kept from before it was installed stay where they are. */
function combine(tmux: TmuxHost, holders: HolderHost): TerminalHost {
  const all = [...holders.recovered, ...tmux.recovered];
  return {
    open: (spec) => tmux.open(spec),
    // Of two with one name, the living one comes last, and so stays.
    recovered: new Map([...all, ...all.filter(([, { incarnation }]) => incarnation.root.start !== '')]),
    setColours: async (colours) => void (await Promise.all([tmux.setColours(colours), holders.setColours(colours)])),
    close: async () => void (await Promise.all([tmux.close(), holders.close()])),
  };
}

/** A server that is already running is attached to without waiting for the shell, on whose PATH tmux is looked for. */
export async function startTerminals(folder: DataFolder, shell: StartingShell, runtime: Runtime): Promise<Terminals> {
  const search = shell.answered.then(() => findTmux(shell.environment));
  const program = search.then(
    (found) => ('program' in found ? found.program : 'tmux'),
    () => 'tmux',
  );
  // Agents that an earlier run left in tmux are not abandoned just because tmux left the PATH.
  const installed = (await reachPrivateServer(folder)) ? null : await search;
  if (installed && 'problem' in installed)
    return { host: await HolderHost.start(folder, runtime), tmuxSocket: null, withoutTmux: installed.problem };
  const tmux = await startTmux(program, folder, shell.environment);
  return {
    host: combine(tmux, await HolderHost.start(folder, runtime)),
    tmuxSocket: folder.tmuxSocket,
    withoutTmux: null,
  };
}

/** For a cockpit that may change nothing. */
export const NO_TERMINALS: Terminals = {
  tmuxSocket: null,
  withoutTmux: null,
  host: {
    recovered: new Map(),
    open: () => Promise.reject(new Error('A read-only cockpit opens no terminal.')),
    setColours: () => Promise.resolve(),
    close: () => Promise.resolve(),
  },
};
