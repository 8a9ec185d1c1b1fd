import { EventEmitter } from 'node:events';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionId } from '../../../shared/contract/ids';
import type { HookCall } from '../../../shared/features/agents/hook';
import { isRunning } from '../../../shared/features/sessions/model';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import { isInUserTmux } from '../../agents/launch';
import type { DataFolder } from '../../foundation/files/data-folder';
import { inBackground } from '../../foundation/log/log';
import type { ProcessInfo } from '../../platform/process-info';
import { isAlive, isSameProcess, lineage } from '../../platform/processes';
import type { Terminal, TerminalEnd, TerminalHost } from '../../terminals/terminal';
import type { AdoptedPanes } from '../../terminals/tmux/adopted-panes';
import type { EndCause } from './end-cause';
import { LiveSession, type SessionEvents } from './live-session';
import { applyEnd, applyRelease } from './rules';
import type { SessionRow } from './session-row';
import type { SessionStore } from './session-store';

const VANISHED: TerminalEnd = { kind: 'lost', cause: 'Its terminal vanished while Wheelhouse was closed' };

/** Whether a terminal found for a session is the one that it was given. A finished process has no start time. */
function isOwnTerminal({ terminal: stored }: SessionRow, { incarnation: found }: Terminal): boolean {
  if (!stored) return true;
  const [keeper, foundKeeper] = [stored, found].map(({ pane, holder }) => pane?.server ?? holder);
  if (!keeper || !foundKeeper || !isSameProcess(keeper, foundKeeper)) return false;
  return stored.root.pid === found.root.pid && ['', stored.root.start].includes(found.root.start);
}

/** Knows which sessions have a terminal. */
export class Sessions {
  readonly events: SessionEvents = new EventEmitter();
  readonly #live = new Map<string, LiveSession>();
  readonly #starting = new Map<string, Promise<unknown>>();

  constructor(
    private readonly store: SessionStore,
    private readonly terminals: TerminalHost,
    private readonly adoptedPanes: AdoptedPanes,
    private readonly folder: DataFolder,
  ) {}

  /** Lets the operator see and type in those of our own terminals that are still there. Their agents are not watched yet. */
  load(): void {
    for (const row of this.#running()) {
      const terminal = this.#recovered(row);
      if (row.process === 'live' && row.terminal && terminal && isOwnTerminal(row, terminal))
        this.#live.set(row.id, this.#open(row, terminal));
    }
  }

  /** Finds out what became of the sessions that were running when the app last ran. */
  async restore(): Promise<void> {
    const { store, terminals } = this;
    for (const row of this.#running()) {
      const pane = isInUserTmux(row.launch) && row.terminal?.pane;
      const ours = this.#recovered(row);
      const found = pane ? await this.adoptedPanes.adopt(pane.socket, pane.id).catch((error: Error) => error) : ours;
      const terminal = found instanceof Error ? undefined : found;
      if (terminal && isOwnTerminal(row, terminal)) {
        const session = this.#watch(row, terminal);
        // The app died while it was stopping this one.
        if (row.stopCause !== null) inBackground('finish a stop', session.lifetime.stop(row.stopCause));
        continue;
      }
      if (pane) await terminal?.remove();
      if (found instanceof Error && row.launch.adopted && (await isAlive(row.launch.adopted))) {
        store.update(row.id, applyRelease({ kind: 'tmux-unreachable', detail: toFailure(found).message }, true));
        continue;
      }
      store.update(row.id, applyEnd(row, VANISHED));
    }
    for (const [id, terminal] of terminals.recovered) {
      // Left over when the app died between recording an end and freeing the terminal.
      if (!this.#live.has(id) && terminal.incarnation.root.start === '')
        inBackground('free a terminal', terminal.remove());
    }
    await Promise.allSettled(this.all().flatMap((session) => [session.verify(), session.watcher.refresh()]));
  }

  /** Gives a `starting` session the terminal that is being opened for it. */
  async attach(id: SessionId, opening: Promise<Terminal>): Promise<LiveSession> {
    // Lets go of those that have ended.
    this.all();
    const attached = opening.then(async (terminal) => {
      try {
        return this.#watch(this.store.select(id), terminal);
      } catch (error) {
        if (!this.store.find(id)?.launch.inShell) await terminal.remove();
        throw error;
      }
    });
    this.#starting.set(id, attached);
    return attached.finally(() => this.#starting.delete(id));
  }

  all(): LiveSession[] {
    for (const [id, session] of this.#live) if (!session.isLive) this.#live.delete(id);
    return [...this.#live.values()];
  }

  /** Undefined once it has ended. */
  find(id: SessionId): LiveSession | undefined {
    const session = this.#live.get(id);
    return session?.isLive ? session : undefined;
  }

  /** As `find`, but waits for one that is still starting. */
  async whenStarted(id: SessionId): Promise<LiveSession | undefined> {
    await this.#starting.get(id)?.catch(() => undefined);
    return this.find(id);
  }

  async requireLive(id: SessionId): Promise<LiveSession> {
    const session = await this.whenStarted(id);
    if (!session) throw new CockpitError('SESSION_ENDED', 'That session has ended.');
    return session;
  }

  /** The innermost session that a process runs in, given its lineage. In a pane of the user's, only the agent counts. */
  holding(lineage: ProcessInfo[]): LiveSession | undefined {
    const all = this.all();
    return lineage.flatMap((each) => all.find(({ top }) => isSameProcess(each, top)) ?? [])[0];
  }

  /** An agent that was typed in a shell has the shell's token. This gives that agent's session if the process is its. */
  async typedAgentOf(shellId: SessionId, pid: number): Promise<LiveSession | undefined> {
    if (!this.all().some(({ shell }) => shell?.id === shellId)) return undefined;
    const holder = this.holding(await lineage(pid));
    return holder?.shell?.id === shellId ? holder : undefined;
  }

  /** The session that a hook with this one's token is for. Undefined for an agent in a shell that is no session. */
  async forHook(id: SessionId, hook: HookCall): Promise<LiveSession | undefined> {
    const session = await this.requireLive(id);
    if (!session.adapter.isShell) return session;
    const work: Promise<unknown>[] = [];
    this.events.emit('mayRunAgent', session, work);
    await Promise.all(work);
    return this.typedAgentOf(id, hook.pid);
  }

  async stop(id: SessionId, cause: EndCause = { kind: 'stopped' }): Promise<SessionRow> {
    const session = await this.whenStarted(id);
    await session?.lifetime.stop(
      cause,
      this.all().find(({ shell }) => shell === session),
    );
    return this.store.select(id);
  }

  async delete(row: SessionRow): Promise<void> {
    if (isRunning(row)) throw new CockpitError('SESSION_LIVE', 'That session is still running. Stop it first.');
    // The files first: after a crash in between, nothing would lead to them.
    const work: Promise<unknown>[] = [];
    this.events.emit('deleting', row.id, work);
    await Promise.all(work);
    const { transcript, statusFolder, turnCount } = row.launch;
    for (const path of [transcript, statusFolder, turnCount, join(this.folder.attachments, row.id)])
      if (path) await rm(path, { force: true, recursive: true });
    this.store.delete(row);
  }

  /** The sessions run on. */
  async close(): Promise<void> {
    const sessions = this.all();
    await Promise.allSettled(sessions.map((session) => session.screen.save()));
    for (const session of sessions) session.detach();
    this.adoptedPanes.close();
  }

  /** As the store has them. A shell comes before the agents that were typed in it. */
  #running(): SessionRow[] {
    const isTyped = ({ launch }: SessionRow): number => Number(launch.inShell !== undefined);
    return this.store.running().sort((a, b) => isTyped(a) - isTyped(b));
  }

  #recovered({ id, launch: { inShell } }: SessionRow): Terminal | undefined {
    return inShell ? this.find(inShell)?.terminal : this.terminals.recovered.get(id);
  }

  #open(row: SessionRow, terminal: Terminal): LiveSession {
    return new LiveSession(row, terminal, this.store, this.events, this.#live.get(row.launch.inShell ?? ''));
  }

  #watch(stored: SessionRow, terminal: Terminal): LiveSession {
    const { id, process, terminal: known } = stored;
    const row =
      process === 'live' && known
        ? stored
        : this.store.update(id, { process: 'live', terminal: known ?? terminal.incarnation });
    const loaded = this.find(id);
    const session = loaded?.terminal === terminal ? loaded : this.#open(row, terminal);
    this.#live.set(id, session);
    session.observe();
    if (process !== 'live') this.events.emit('mayRunAgent', session, null);
    return session;
  }
}
