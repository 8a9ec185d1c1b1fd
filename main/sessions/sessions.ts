import { randomUUID } from 'node:crypto';
import { delimiter } from 'node:path';
import type { ParsedInputOf } from '../../shared/commands';
import { CockpitError } from '../../shared/errors';
import { isRunning } from '../../shared/model/session';
import { adapterFor, resolveMode } from '../agents/registry';
import type { EventLog } from '../events/event-log';
import { isSameProcess, lineage } from '../identity/processes';
import type { DataFolder } from '../system/data-folder';
import { inBackground } from '../system/log';
import type { Environment } from '../system/run';
import { newToken, sha256 } from '../system/secrets';
import type { Terminal, TerminalHost } from '../terminals/terminal';
import { canonicalFolder } from '../workspaces/folders';
import type { Workspaces } from '../workspaces/workspaces';
import { LiveSession } from './live-session';
import { applyEnd, applyObservation } from './rules';
import type { SessionRow } from './session-row';
import type { SessionStore } from './session-store';

// One argument of a program is at most 128 KiB on Linux.
const MAX_PROMPT_BYTES = 100_000;

export interface SessionsContext {
  store: SessionStore;
  events: EventLog;
  workspaces: Workspaces;
  terminals: TerminalHost;
  environment: Environment;
  folder: DataFolder;
}

/** Whether a pane found under a session's name is the one that it was given. A finished process has no start time. */
function isOwnTerminal({ terminal: stored }: SessionRow, { incarnation: found }: Terminal): boolean {
  if (!stored) return true;
  if (!stored.pane || !found.pane || !isSameProcess(stored.pane.server, found.pane.server)) return false;
  return stored.root.pid === found.root.pid && ['', stored.root.start].includes(found.root.start);
}

/** Starts sessions, and knows which ones have a terminal. */
export class Sessions {
  readonly #live = new Map<string, LiveSession>();
  readonly #starting = new Map<string, Promise<unknown>>();

  constructor(private readonly context: SessionsContext) {
    const { store, workspaces } = context;
    workspaces.onChange = () => store.regroup((cwd) => workspaces.containing(cwd)?.id ?? null);
  }

  /** Finds out what became of the sessions that were running when the app last ran. */
  async restore(): Promise<void> {
    const { store, terminals } = this.context;
    for (const row of store.running()) {
      const terminal = terminals.recovered.get(row.id);
      if (terminal && isOwnTerminal(row, terminal)) {
        this.#watch(
          store.update(row.id, { process: 'live', terminal: row.terminal ?? terminal.incarnation }),
          terminal,
        );
      } else {
        const cause =
          row.terminal?.pane === null ? 'Ended with Wheelhouse' : 'Its terminal vanished while Wheelhouse was closed';
        store.update(row.id, applyEnd(row, { kind: 'lost', cause }));
      }
    }
    for (const [id, terminal] of terminals.recovered) {
      // Left over when the app died between recording an end and freeing the terminal.
      if (!this.#live.has(id) && terminal.incarnation.root.start === '')
        inBackground('free a terminal', terminal.remove());
    }
    await Promise.all([...this.#live.values()].map((session) => session.watcher.refresh()));
  }

  async start({
    agent,
    cwd: givenCwd,
    title,
    mode: givenMode,
    prompt,
  }: ParsedInputOf<'session.new'>): Promise<SessionRow> {
    const { store, events, workspaces, terminals, environment, folder } = this.context;
    const adapter = adapterFor(agent);
    const mode = resolveMode(adapter, givenMode);
    if (prompt && (prompt.includes('\0') || Buffer.byteLength(prompt) > MAX_PROMPT_BYTES)) {
      throw new CockpitError('INVALID_INPUT', 'A first message is at most 100 KB, with no NUL character.');
    }
    const cwd = await canonicalFolder(givenCwd);
    const program = await adapter.locate(environment, folder);
    if (!program) {
      const problem = `${adapter.label} was not found on your login shell’s PATH.`;
      throw new CockpitError('AGENT_NOT_FOUND', `${problem} ${adapter.installHint ?? ''}`.trim());
    }
    const { argv, ...planned } = await adapter.plan({ program, mode, prompt: prompt ?? null, environment, folder });

    const id = randomUUID();
    const token = newToken();
    const existing = workspaces.containing(cwd);
    // The row comes first: if the app dies next, the terminal is found again by this id.
    const workspace = events.commit(() => {
      const home = existing ?? workspaces.insert(cwd);
      const row = store.insert({
        id,
        workspaceId: home.id,
        agent,
        cwd,
        title: title ?? store.unusedTitle(adapter.label, home.id),
        titleSource: title ? 'operator' : 'default',
        launch: { program, mode, ...planned },
        tokenHash: sha256(token),
        process: 'starting',
        mode,
        createdAt: Date.now(),
        lastActivityAt: Date.now(),
      });
      if (prompt) store.update(id, applyObservation(row, { title: { text: prompt, source: 'prompt' } }));
      return home;
    });

    const own = { WHEELHOUSE_HOME: folder.home, WHEELHOUSE_SESSION_ID: id, WHEELHOUSE_TOKEN: token };
    const path = [environment.PATH, folder.bin].join(delimiter);
    const opening = terminals
      .open({ name: id, argv, cwd, environment: { ...environment, ...own, PATH: path } })
      .then((terminal) => this.#watch(store.update(id, { process: 'live', terminal: terminal.incarnation }), terminal));
    this.#starting.set(id, opening);
    try {
      await opening;
    } catch (error) {
      store.delete(id);
      if (!existing) await workspaces.remove(workspace.id);
      throw error;
    } finally {
      this.#starting.delete(id);
    }
    if (!existing) await workspaces.followBranch(workspace.id);
    return store.select(id);
  }

  /** Undefined once it has ended. */
  find(id: string): LiveSession | undefined {
    const session = this.#live.get(id);
    return session?.isLive ? session : undefined;
  }

  /** As `find`, but waits for one that is still starting. */
  async whenStarted(id: string): Promise<LiveSession | undefined> {
    await this.#starting.get(id)?.catch(() => undefined);
    return this.find(id);
  }

  async requireLive(id: string): Promise<LiveSession> {
    const session = await this.whenStarted(id);
    if (!session) throw new CockpitError('SESSION_ENDED', 'That session has ended.');
    return session;
  }

  /** The id of the session that a process runs in, if any. */
  async holding(pid: number): Promise<string | undefined> {
    const ancestors = await lineage(pid);
    const holds = ({ terminal }: LiveSession): boolean =>
      ancestors.some((ancestor) => isSameProcess(ancestor, terminal.incarnation.root));
    return [...this.#live.values()].find(holds)?.id;
  }

  async stop(id: string, cause = 'Stopped by you'): Promise<SessionRow> {
    await (await this.whenStarted(id))?.stop(cause);
    return this.context.store.select(id);
  }

  delete(row: SessionRow): void {
    if (isRunning(row)) throw new CockpitError('SESSION_LIVE', 'That session is still running. Stop it first.');
    this.context.store.delete(row.id);
  }

  /** Sessions in tmux run on; the others cannot, and are stopped in good order. */
  async close(): Promise<void> {
    const sessions = [...this.#live.values()];
    const held = sessions.filter((session) => !session.terminal.incarnation.pane);
    await Promise.allSettled(held.map((session) => session.stop('Ended with Wheelhouse')));
    for (const session of sessions) session.detach();
  }

  #watch(row: SessionRow, terminal: Terminal): void {
    const session = new LiveSession(row, terminal, adapterFor(row.agent), this.context.store);
    this.#live.set(row.id, session);
    inBackground(
      'record the end of a session',
      session.ended.finally(() => this.#live.delete(row.id)),
    );
  }
}
