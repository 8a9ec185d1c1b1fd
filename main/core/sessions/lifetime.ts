import { setTimeout as delay } from 'node:timers/promises';
import type { SessionId } from '../../../shared/contract/ids';
import { CockpitError } from '../../../shared/protocol/errors';
import type { AgentAdapter } from '../../agents/adapter';
import type { AgentWatcher, WatchedSession } from '../../agents/watcher';
import { inBackground } from '../../foundation/log/log';
import type { ProcessInfo } from '../../platform/process-info';
import { endProcessTree, members, type ProcessTree } from '../../platform/process-tree';
import { isAlive } from '../../platform/processes';
import type { TerminalEnd } from '../../terminals/terminal';
import { LINGER_SIGNAL } from '../../terminals/wrapper';
import type { Backlog } from './backlog';
import type { EndCause } from './end-cause';
import { applyEnd, applyRelease } from './rules';
import type { ScreenRecorder } from './screen-recorder';
import type { SessionStore } from './session-store';

const STOP_GRACE_MS = 3_000;
// An agent whose pane was closed has exited by then; one whose pane was moved has not.
const HANG_UP_MS = 2_000;

interface RunningSession extends Pick<WatchedSession, 'terminal' | 'launch' | 'top'> {
  readonly id: SessionId;
  readonly isLive: boolean;
  readonly adapter: AgentAdapter;
  readonly watcher: AgentWatcher;
  readonly screen: ScreenRecorder;
  readonly backlog: Backlog;
  readonly shell?: RunningSession;
  detach(): void;
}

/** Stops a live session's processes, or sees them end, and records how the session ended. */
export class Lifetime {
  #stopping: Promise<void> | null = null;
  /** Of the latest stop that was asked for. */
  #cause: EndCause | null = null;
  #terminalEnd: TerminalEnd | null = null;

  constructor(
    private readonly session: RunningSession,
    private readonly store: SessionStore,
  ) {}

  listProcesses(): Promise<ProcessInfo[]> {
    return members(this.#tree, [this.session.top]);
  }

  /** A second stop joins the one that is under way. `typedAgent` is an agent that runs in this session's shell. */
  async stop(cause: EndCause, typedAgent?: RunningSession): Promise<void> {
    if (!this.session.isLive) return;
    this.#cause = cause;
    if (this.#stopping) this.#noteCause(cause, typedAgent);
    await (this.#stopping ??= this.#stop(typedAgent).finally(() => (this.#stopping = null)));
  }

  /** Lets go of an adopted agent, which runs on. */
  async release(cause: EndCause): Promise<void> {
    const { session } = this;
    if (!session.isLive) return;
    session.detach();
    this.store.update(session.id, applyRelease(cause, false));
    await session.terminal.remove();
  }

  /** Waits for the terminal to end, and records that. */
  async follow(): Promise<void> {
    const { session } = this;
    const end = await session.terminal.ended;
    const { adopted } = session.launch;
    if (adopted && !session.shell && end.kind === 'lost') {
      await delay(HANG_UP_MS);
      if (await isAlive(adopted)) return this.release({ kind: 'pane-moved' });
    }
    this.#terminalEnd = end;
    // An ended session can be resumed, and a stop that still ran would take the new processes for its own.
    while (this.#stopping) await this.#stopping.catch(() => undefined);
    this.#recordEnd(end);
  }

  /** An adopted agent's terminal outlives it, so its exit has to be looked for. */
  async checkAdopted(): Promise<void> {
    const { launch, screen } = this.session;
    if (!launch.adopted || (await isAlive(launch.adopted))) return;
    this.#recordEnd({ kind: 'exited', code: null, screen: await screen.read().catch(() => '') });
  }

  get #tree(): ProcessTree {
    const { id, top, launch, terminal } = this.session;
    if (launch.adopted) return { root: top };
    return { root: top, marker: `WHEELHOUSE_SESSION_ID=${id}`, holder: terminal.incarnation.holder };
  }

  async #stop(typedAgent?: RunningSession): Promise<void> {
    const { watcher, screen, launch, terminal } = this.session;
    try {
      const rootOnly = (await watcher.prepareToStop?.()) === 'shared';
      // It ends with its shell. Stopped first, it would let the shell go on to the next command of its line.
      await typedAgent?.watcher.prepareToStop?.().catch(() => undefined);
      this.#noteCause(this.#cause, typedAgent);
      await screen.save().catch(() => undefined);
      screen.isPaused = true;
      await this.#endProcesses(rootOnly);
    } catch (error) {
      // A child that could not be ended does not undo the stop of the rest.
      if (this.#terminalEnd) this.#recordEnd(this.#terminalEnd);
      else screen.isPaused = false;
      this.#noteCause(null, typedAgent);
      throw error;
    }
    // Its processes are gone, so it has ended even when its terminal cannot say how.
    const terminalAnswers = (): Promise<boolean> => terminal.inspect().then(Boolean, () => false);
    const end = !launch.adopted && (await terminalAnswers()) && (await terminal.ended);
    this.#recordEnd(end || this.#terminalEnd || { kind: 'exited', code: null, screen: '' });
  }

  async #endProcesses(rootOnly: boolean): Promise<void> {
    const { adapter, launch } = this.session;
    const survivors = await endProcessTree(
      { ...this.#tree, rootOnly },
      { signals: adapter.stopSignals, graceMs: STOP_GRACE_MS, holdRoot: launch.adopted ? undefined : LINGER_SIGNAL },
    );
    if (survivors.length === 0) return;
    const names = survivors.map(({ name, pid }) => `${name} (pid ${pid})`).join(', ');
    throw new CockpitError('STOP_FAILED', `These processes could not be ended: ${names}.`);
  }

  #noteCause(stopCause: EndCause | null, typedAgent?: RunningSession): void {
    for (const each of [this.session, typedAgent]) if (each?.isLive) this.store.update(each.id, { stopCause });
  }

  #recordEnd(end: TerminalEnd): void {
    const { session, store } = this;
    if (!session.isLive) return;
    session.detach();
    session.backlog.record(() => {
      session.screen.saveEnd(end);
      store.update(session.id, applyEnd(store.select(session.id), end));
      if (!session.shell && (end.kind === 'exited' || session.launch.adopted))
        inBackground('free a terminal', session.terminal.remove());
    });
  }
}
