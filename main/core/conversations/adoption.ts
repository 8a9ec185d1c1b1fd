import { isRunning } from '../../../shared/features/sessions/model';
import { serial } from '../../../shared/lib/serial';
import { CockpitError } from '../../../shared/protocol/errors';
import { isInUserTmux, type Launch } from '../../agents/launch';
import { adapterOf } from '../../agents/registry';
import { canonicalFolder } from '../../foundation/files/canonical-folder';
import { isSameProcess } from '../../platform/processes';
import type { Terminal } from '../../terminals/terminal';
import type { AdoptedPanes } from '../../terminals/tmux/adopted-panes';
import type { Launcher } from '../sessions/launcher';
import type { LiveSession } from '../sessions/live-session';
import { freshProcess } from '../sessions/rules';
import type { SessionRow } from '../sessions/session-row';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import type { Discovery, DiscoveredPane } from './discovery';

/** Brings agents that the user started into the rail, and lets go of them again. */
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
      const discovered = await this.#find(paneId, socket);
      const { found, root } = discovered;
      if (found.sessionId) return this.store.update(found.sessionId, { archivedAt: null });
      return this.#record(discovered, {}, async () => {
        const terminal = await this.adoptedPanes.adopt(found.socket, paneId);
        if (isSameProcess(terminal.incarnation.root, root)) return terminal;
        await terminal.remove();
        throw new CockpitError('PANE_NOT_FOUND', `Pane ${paneId} changed while it was being adopted. Look again.`);
      });
    });
  }

  /** Makes a session of the agent that has a shell's keyboard. False if there is none yet. */
  adoptTyped(shell: LiveSession): Promise<boolean> {
    return this.#oneAtATime(async () => {
      const discovered = shell.isLive ? await this.discovery.inShell(shell) : null;
      if (!discovered) return false;
      const { sessionId, identity } = discovered.found;
      if (sessionId) return true;
      // Until then it may be a command that holds no conversation, such as `claude update`.
      if (identity.outcome !== 'verified' && identity.candidates.length === 0) return false;
      await this.#record(discovered, { inShell: shell.id }, () => Promise.resolve(shell.terminal));
      return true;
    });
  }

  async #record(
    { found, choice, process, configHome }: DiscoveredPane,
    place: Pick<Launch, 'inShell'>,
    takeTerminal: () => Promise<Terminal>,
  ): Promise<SessionRow> {
    const cwd = await canonicalFolder(found.cwd);
    const { nativeId } = found.identity;
    const resuming = adapterOf(choice).conversations?.resuming;
    const blank = resuming?.restartsBlank && nativeId !== null && !(await resuming.find(nativeId, configHome));
    const terminal = await takeTerminal();
    const launch: Launch = {
      ...choice,
      ...place,
      mode: null,
      nativeId,
      configHome,
      socket: null,
      adopted: process,
      confirmed: null,
      ...(blank && { blank }),
    };
    // A typed agent's turns count from the Enter that started it, since its first may have begun before it was noticed.
    const startedAt = place.inShell ? this.store.select(place.inShell).lastActivityAt : this.store.clock.now();
    const fields = { launch, cwd, startedAt, terminal: terminal.incarnation };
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
  }

  async release(row: SessionRow): Promise<SessionRow> {
    const session = await this.sessions.requireLive(row.id);
    if (!isInUserTmux(session.launch))
      throw new CockpitError(
        'NOT_ADOPTED',
        'That session is not in your own tmux, so it can only be stopped or archived.',
      );
    await session.screen.save();
    await session.lifetime.release({ kind: 'released' });
    return this.store.select(row.id);
  }

  /** Takes the operator's word for which candidate a session holds. */
  async confirm(id: string, nativeId: string): Promise<SessionRow> {
    const session = await this.sessions.requireLive(id);
    const among = (await session.verify()).identity.candidates.map((candidate) => candidate.nativeId);
    const refusal = new CockpitError(
      'NOT_A_CANDIDATE',
      `Nothing shows that the session is in that conversation. See: wheelhouse session verify ${id}`,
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
