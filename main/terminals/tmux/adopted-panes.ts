import { serial } from '../../../shared/lib/serial';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Environment } from '../../platform/run';
import type { Terminal } from '../terminal';
import { TmuxPanes } from './tmux-panes';
import { readUserServer } from './user-servers';

/** Terminals that are panes of the user's own tmux. We watch and type, and change no option, size or layout. */
export class AdoptedPanes {
  /** One connection for each tmux session, since a client hears only the session that it is attached to. */
  readonly #connections = new Map<string, TmuxPanes>();
  readonly #oneAtATime = serial();

  constructor(private readonly environment: Environment) {}

  adopt(socket: string, paneId: string): Promise<Terminal> {
    return this.#oneAtATime(async () => {
      const { address, panes } = await readUserServer(socket, this.environment);
      const gone = new CockpitError('PANE_NOT_FOUND', `The tmux at ${socket} has no pane ${paneId}.`);
      const session = panes.find(({ id }) => id === paneId)?.session;
      if (session === undefined) throw gone;
      const key = `${address.socket} ${session}`;
      for (const [each, { isOpen }] of this.#connections) if (!isOpen) this.#connections.delete(each);
      const connection = this.#connections.get(key) ?? (await TmuxPanes.attach(address, session));
      this.#connections.set(key, connection);
      const pane = (await connection.list()).find(({ id }) => id === paneId);
      if (!pane) throw gone;
      return connection.track(pane, { adopted: true });
    });
  }

  close(): void {
    for (const connection of this.#connections.values()) connection.close();
  }
}
