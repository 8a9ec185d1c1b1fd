import { isRunning } from '../../../shared/features/sessions/model';
import { serial } from '../../../shared/lib/serial';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Launch } from '../../agents/launch';
import { adapterOf } from '../../agents/registry';
import { canonicalFolder } from '../../foundation/files/canonical-folder';
import { isSameProcess } from '../../platform/processes';
import type { AdoptedPanes } from '../../terminals/tmux/adopted-panes';
import type { Launcher } from '../sessions/launcher';
import { freshProcess } from '../sessions/rules';
import type { SessionRow } from '../sessions/session-row';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import type { Discovery, DiscoveredPane } from './discovery';

/** Brings agents in the user's own tmux into the rail, and lets go of them again. */
export class Adoption {
  // So that two clicks make one session.
  readonly #oneAtATime = serial();

  constructor(
    private readonly discovery: Discovery,
    private readonly adoptedPanes: AdoptedPanes,
    private readonly launcher: Launcher,
    private readonly sessions: Sessions,
    private readonly store: SessionStore,
  ) {}

  adopt(paneId: string, socket?: string): Promise<SessionRow> {
    return this.#oneAtATime(async () => {
      const { found, choice, process, root, configHome } = await this.#find(paneId, socket);
      if (found.sessionId) return this.store.update(found.sessionId, { archivedAt: null });
      const cwd = await canonicalFolder(found.cwd);
      const { nativeId } = found.identity;
      const resuming = adapterOf(choice).conversations?.resuming;
      const blank = resuming?.restartsBlank && nativeId !== null && !(await resuming.find(nativeId, configHome));
      const terminal = await this.adoptedPanes.adopt(found.socket, paneId);
      if (!isSameProcess(terminal.incarnation.root, root)) {
        await terminal.remove();
        throw new CockpitError('PANE_NOT_FOUND', `Pane ${paneId} changed while it was being adopted. Look again.`);
      }

      const launch: Launch = {
        ...choice,
        mode: null,
        nativeId,
        configHome,
        socket: null,
        adopted: process,
        confirmed: null,
        ...(blank && { blank }),
      };
      const fields = { launch, cwd, terminal: terminal.incarnation };
      // A conversation that was a session before goes on in that one, with its history.
      const earlier =
        nativeId === null
          ? undefined
          : this.store.byConversation(nativeId).find((row) => !isRunning(row) && row.cwd === cwd);
      const { id } = earlier
        ? this.store.update(earlier.id, { ...freshProcess(this.store.clock.now()), ...fields, archivedAt: null })
        : this.launcher.record(fields);
      const session = await this.sessions.attach(id, Promise.resolve(terminal));
      await session.watcher.refresh();
      return this.store.select(id);
    });
  }

  async release(row: SessionRow): Promise<SessionRow> {
    const session = await this.sessions.requireLive(row.id);
    if (!session.launch.adopted)
      throw new CockpitError('NOT_ADOPTED', 'Wheelhouse started that session, so it can only be stopped or archived.');
    await session.saveScreen();
    await session.release({ kind: 'released' });
    return this.store.select(row.id);
  }

  /** Takes the operator's word for which candidate a session holds. */
  async confirm(id: string, nativeId: string): Promise<SessionRow> {
    const session = await this.sessions.requireLive(id);
    const among = (await session.verify()).identity.candidates.map((candidate) => candidate.nativeId);
    const refusal = new CockpitError(
      'NOT_A_CANDIDATE',
      `The evidence does not allow that conversation. See: wheelhouse session verify ${id}`,
    );
    if (!among.includes(nativeId)) throw refusal;
    session.launch = this.store.update(id, { launch: { ...session.launch, confirmed: { nativeId, among } } }).launch;
    await session.watcher.refresh();
    if (session.binding?.nativeId !== nativeId || this.store.select(id).identity?.outcome !== 'verified') throw refusal;
    return this.store.select(id);
  }

  async #find(paneId: string, socket?: string): Promise<DiscoveredPane> {
    const [discovered, ...others] = (await this.discovery.search(socket)).filter(
      ({ found }) => found.paneId === paneId,
    );
    if (!discovered)
      throw new CockpitError(
        'PANE_NOT_FOUND',
        `No agent was found in a pane ${paneId}. See: wheelhouse session discover`,
      );
    if (others.length === 0) return discovered;
    const sockets = [discovered, ...others].map(({ found }) => found.socket).join(', ');
    throw new CockpitError(
      'PANE_AMBIGUOUS',
      `Several tmux servers have an agent in pane ${paneId}. Choose with --socket: ${sockets}`,
    );
  }
}
