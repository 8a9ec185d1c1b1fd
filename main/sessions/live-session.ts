import { CockpitError } from '../../shared/errors';
import type { HookCall } from '../../shared/model/hook';
import type { AgentAdapter, AgentWatcher, Binding, Launch, Observation, WatchedSession } from '../agents/adapter';
import { isFromBinding } from '../agents/hooks/hook-origin';
import { endProcessTree } from '../identity/process-tree';
import { inBackground } from '../system/log';
import { serial } from '../system/serial';
import { Broadcast } from '../terminals/broadcast';
import { HAS_KEEPER, STAY_SIGNAL } from '../terminals/keeper';
import { LAST_SCREEN_HISTORY_LINES, type Terminal, type TerminalEnd } from '../terminals/terminal';
import { applyEnd, applyObservation } from './rules';
import type { SessionRow } from './session-row';
import type { SessionStore } from './session-store';

const STOP_GRACE_MS = 3_000;

/** A session whose terminal exists: it watches the agent, and records how it ends. */
export class LiveSession implements WatchedSession {
  readonly id: string;
  readonly launch: Launch;
  readonly watcher: AgentWatcher;
  readonly broadcast: Broadcast;
  /** Resolves once its end is on record. */
  readonly ended: Promise<void>;
  binding: Binding | null;
  readonly #hooksInOrder = serial();
  #watching = true;
  #keepSavedScreen = false;

  constructor(
    row: SessionRow,
    readonly terminal: Terminal,
    private readonly adapter: AgentAdapter,
    private readonly store: SessionStore,
  ) {
    this.id = row.id;
    this.launch = row.launch;
    this.binding = row.binding;
    this.broadcast = new Broadcast(terminal);
    this.watcher = adapter.watch(this);
    this.ended = terminal.ended.then((end) => this.#recordEnd(end));
  }

  get isLive(): boolean {
    return this.#watching;
  }

  report(observation: Observation): void {
    if (!this.#watching) return;
    const before = this.store.select(this.id);
    const after = this.store.update(this.id, applyObservation(before, observation));
    this.binding = after.binding;
    // If the terminal is lost later, as in a reboot, this is the screen that remains.
    if (after.agentActivity === 'idle' && before.agentActivity !== 'idle')
      inBackground('save a screen', this.#saveScreen());
  }

  /** Checks that a hook is the bound agent's own, and lets it count. */
  acceptHook(hook: HookCall): Promise<Binding> {
    return this.#hooksInOrder(async () => {
      await this.watcher.refresh(hook);
      const { binding } = this;
      if (!binding || !(await isFromBinding(hook, binding))) {
        throw new CockpitError(
          'HOOK_UNBOUND',
          'This hook is not from the process and conversation that the session holds.',
        );
      }
      this.watcher.onHook?.(hook);
      return binding;
    });
  }

  /** The operator's own keys, which need no proof of identity. */
  async type(keys: string, encoding: 'utf8' | 'latin1'): Promise<void> {
    await this.terminal.write(Buffer.from(keys, encoding));
    if (!this.#watching) return;
    this.watcher.onKeys?.(keys);
    if (keys.endsWith('\r')) this.store.update(this.id, { lastActivityAt: Date.now() });
  }

  async stop(cause: string): Promise<void> {
    this.store.update(this.id, { stopCause: cause });
    // A full-screen agent clears its screen as it leaves.
    this.#keepSavedScreen = await this.#saveScreen().then(
      () => true,
      () => false,
    );
    const tree = { root: this.terminal.incarnation.root, marker: `WHEELHOUSE_SESSION_ID=${this.id}` };
    const holdRoot = HAS_KEEPER ? STAY_SIGNAL : undefined;
    const options = { signals: this.adapter.stopSignals, graceMs: STOP_GRACE_MS, holdRoot } as const;
    const survivors = await endProcessTree(tree, options);
    if (survivors.length > 0) {
      const names = survivors.map(({ name, pid }) => `${name} (pid ${pid})`).join(', ');
      throw new CockpitError('STOP_FAILED', `These processes could not be ended: ${names}.`);
    }
    await this.ended;
  }

  /** Stops watching, and leaves the process as it is. */
  detach(): void {
    this.#watching = false;
    this.watcher.dispose();
    this.broadcast.dispose();
  }

  async #saveScreen(): Promise<void> {
    const text = await this.terminal.read({ historyLines: LAST_SCREEN_HISTORY_LINES, styled: true });
    if (this.#watching) this.store.saveScreen(this.id, text);
  }

  #recordEnd(end: TerminalEnd): void {
    if (!this.#watching) return;
    this.detach();
    if (end.kind === 'exited' && !this.#keepSavedScreen) this.store.saveScreen(this.id, end.screen);
    this.store.update(this.id, applyEnd(this.store.select(this.id), end));
    if (end.kind === 'exited') inBackground('free a terminal', this.terminal.remove());
  }
}
