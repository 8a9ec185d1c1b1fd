import type { EventEmitter } from 'node:events';
import type { SessionId } from '../../../shared/contract/ids';
import type { HookCall } from '../../../shared/features/agents/hook';
import type { TerminalSize } from '../../../shared/features/terminals/feature';
import { coalesced, serial } from '../../../shared/lib/serial';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import type { AgentAdapter } from '../../agents/adapter';
import { isFromBinding } from '../../agents/hooks/hook-origin';
import { notVerified, verifyIdentity, type Binding, type Finding } from '../../agents/identity/verify';
import { isInUserTmux, type Launch } from '../../agents/launch';
import { adapterOf } from '../../agents/registry';
import type { AgentRequest, IncomingRequest, RequestWatcher } from '../../agents/requests';
import { readTurnsFrom } from '../../agents/turn-log';
import type { AgentWatcher, Observation, RecordedTurn, WatchedSession } from '../../agents/watcher';
import { inBackground } from '../../foundation/log/log';
import type { Incarnation } from '../../platform/process-info';
import { isAlive } from '../../platform/processes';
import { Broadcast } from '../../terminals/broadcast';
import { describeTerminal, type GuardedInput, type Terminal } from '../../terminals/terminal';
import { Backlog } from './backlog';
import { findConfigHome } from './config-home';
import { DialogDelay } from './dialog-delay';
import { Keyboard } from './keyboard';
import { Lifetime } from './lifetime';
import { applyObservation } from './rules';
import { ScreenRecorder } from './screen-recorder';
import type { SessionRow } from './session-row';
import type { SessionStore } from './session-store';
import { Sizing } from './sizing';

const CTRL_Z = '\x1a';

const NOT_OBSERVED: AgentWatcher = { refresh: () => Promise.resolve(), dispose: () => undefined };

/** What running sessions tell the features above them. */
export type SessionEvents = EventEmitter<{
  request: [session: LiveSession, incoming: IncomingRequest];
  turn: [sessionId: SessionId, turn: RecordedTurn];
  log: [sessionId: SessionId, path: string];
  /** Its files are to be deleted, which those who have any add to `work`. */
  deleting: [sessionId: SessionId, work: Promise<unknown>[]];
  /** An agent may have been typed in this terminal. With `work`, the look for it is added there and waited for. */
  mayRunAgent: [session: LiveSession, work: Promise<unknown>[] | null];
  /** A new session's first message, inside the transaction that makes the session. */
  prompt: [sessionId: SessionId, text: string];
}>;

/** A session whose terminal exists: it watches the agent, verifies its identity and guards what is typed for it. */
export class LiveSession implements WatchedSession {
  readonly id: SessionId;
  readonly cwd: string;
  readonly startedAt: number;
  readonly adapter: AgentAdapter;
  readonly broadcast: Broadcast;
  readonly dialogDelay: DialogDelay;
  readonly sizing: Sizing;
  readonly screen: ScreenRecorder;
  readonly lifetime: Lifetime;
  readonly backlog = new Backlog();
  watcher = NOT_OBSERVED;
  launch: Launch;
  binding: Binding | null;
  recordsCursor: string | null;
  readonly #hooksInOrder = serial();
  readonly #keyboard: Keyboard;
  #stopWatchingPane: (() => void) | undefined;
  #watching = true;

  constructor(
    row: SessionRow,
    readonly terminal: Terminal,
    private readonly store: SessionStore,
    private readonly events: SessionEvents,
    /** The shell that the agent was typed in. Its terminal, views and keyboard serve both. */
    readonly shell?: LiveSession,
  ) {
    ({
      id: this.id,
      cwd: this.cwd,
      startedAt: this.startedAt,
      launch: this.launch,
      binding: this.binding,
      recordsCursor: this.recordsCursor,
    } = row);
    this.adapter = adapterOf(row.launch);
    this.#keyboard = shell ? shell.#keyboard : new Keyboard();
    this.broadcast = shell?.broadcast ?? new Broadcast(terminal);
    this.sizing = shell?.sizing ?? new Sizing(terminal, () => this.broadcast.hasViews);
    this.screen = new ScreenRecorder(row.id, terminal, store.screens, this.adapter.conversations !== undefined);
    this.lifetime = new Lifetime(this, store);
    this.dialogDelay = new DialogDelay(row.dialog, {
      refresh: () => this.watcher.refresh(),
      report: (observation) => this.report(observation),
    });
  }

  /** Until this, it is only a terminal for the operator's own use. */
  observe(): void {
    const { terminal } = this;
    this.watcher = this.adapter.watch(this);
    // A pane of the user's outlives its agent, whose exit shows only as another program in the foreground.
    if (isInUserTmux(this.launch))
      this.#stopWatchingPane = terminal.watchState(() => inBackground('verify a session', this.verify()));
    inBackground('record the end of a session', this.lifetime.follow());
  }

  get top(): Incarnation {
    return this.launch.adopted ?? this.terminal.incarnation.root;
  }

  get model(): string | undefined {
    return this.store.select(this.id).meters.model;
  }

  get isLive(): boolean {
    return this.#watching;
  }

  isDialogDue(observation: Observation): boolean {
    return this.dialogDelay.isOverFor(observation);
  }

  report(observation: Observation): void {
    if (!this.#watching) return;
    const shown = this.dialogDelay.filter(observation);
    this.backlog.record(() => this.#saveObservation(shown));
  }

  reportTurn(turn: RecordedTurn): void {
    if (this.#watching) this.backlog.record(() => this.events.emit('turn', this.id, turn));
  }

  reportLog(path: string): void {
    if (this.#watching) this.events.emit('log', this.id, path);
  }

  ask(incoming: IncomingRequest): void {
    if (this.#watching) this.events.emit('request', this, incoming);
  }

  readonly learnConfigHome = coalesced(async (): Promise<void> => {
    if (this.binding || this.launch.adopted) return;
    // It is looked for again with each check, until the agent is bound.
    const configHome = await findConfigHome(this.adapter, this.top).catch(() => null);
    if (configHome === null || configHome === this.launch.configHome || !this.#watching) return;
    this.launch = this.store.update(this.id, { launch: { ...this.launch, configHome } }).launch;
    this.watcher.dispose();
    this.watcher = this.adapter.watch(this);
    inBackground('read an agent’s state', this.watcher.refresh());
  });

  readonly verify = coalesced(async (): Promise<Finding> => {
    if (!this.binding) await this.learnConfigHome();
    const { terminal, binding, watcher } = this;
    if (!watcher.identity || !this.#watching) {
      return {
        identity: notVerified('unavailable', this.#watching ? 'It holds no conversation.' : 'It is not running.'),
        evidence: [],
        binding: null,
      };
    }
    const finding = await verifyIdentity(
      { root: terminal.incarnation.root, binding, checkTerminal: () => describeTerminal(terminal) },
      watcher.identity,
    ).catch((error: unknown) => `It could not be checked. ${toFailure(error).message}`);
    // A failure to look refuses this one action. It is no news of the session, so it is not stored.
    if (typeof finding === 'string')
      return { identity: notVerified('unconfirmed', finding, binding?.nativeId), evidence: [], binding: null };
    if (finding.identity.outcome !== 'verified') await this.lifetime.checkAdopted();
    // What the last conversation did before the switch, perhaps while the app was closed, is read before it is left.
    if (binding && finding.binding && finding.binding.nativeId !== binding.nativeId) {
      for (const turn of await readTurnsFrom(this, this.adapter.conversations?.newTurnReader?.()))
        this.reportTurn(turn);
    }
    if (this.#watching)
      this.binding = this.store.update(this.id, {
        identity: finding.identity,
        binding: finding.binding ?? undefined,
      }).binding;
    return finding;
  });

  typeAutomatically<Result>(write: (send: (input: GuardedInput) => Promise<void>) => Promise<Result>): Promise<Result> {
    return this.#typeGuarded(write, () => this.requireVerified());
  }

  async requireVerified(): Promise<void> {
    const { identity } = await this.verify();
    if (identity.outcome !== 'verified')
      throw new CockpitError('IDENTITY_UNVERIFIED', `Nothing was typed. ${identity.reason}`, { identity });
  }

  withRoom<Result>(least: TerminalSize, work: () => Promise<Result>): Promise<Result> {
    return this.sizing.atLeast(least, work);
  }

  /** For the operator's answer to a start-up dialog. With no conversation yet, the process that we started is the proof. */
  typeAtStartUp(write: (send: (input: GuardedInput) => Promise<void>) => Promise<void>): Promise<void> {
    return this.#typeGuarded(write, async () => {
      await this.verify();
      if (this.binding || this.launch.adopted || !(await isAlive(this.top)))
        throw new CockpitError(
          'ANSWER_IN_TERMINAL',
          'Nothing was typed, since the agent has finished starting. Look at its terminal.',
        );
    });
  }

  watchRequest(request: AgentRequest, onChange: () => void): RequestWatcher | undefined {
    return request.channel === 'trust' || request.channel === 'cockpit'
      ? undefined
      : this.watcher.watchRequest?.(request, onChange);
  }

  /** Checks that a hook is the bound agent's own, and lets it count. */
  acceptHook(hook: HookCall): Promise<void> {
    return this.#hooksInOrder(async () => {
      await this.watcher.refresh(hook);
      if (!this.binding || !(await isFromBinding(hook, this.binding))) {
        throw new CockpitError(
          'HOOK_UNBOUND',
          'This hook is not from the process and conversation that the session holds.',
        );
      }
      this.watcher.onHook?.(hook);
    });
  }

  /** The operator's own keys, which need no proof of identity. */
  async type(keys: string, encoding: 'utf8' | 'latin1'): Promise<void> {
    if (this.launch.transcript)
      throw new CockpitError('NOT_SUPPORTED', 'That agent takes no keys. Give it a message with: wheelhouse send');
    // An agent that we launched has no shell behind it to bring it back.
    if (keys === CTRL_Z && this.adapter.conversations && !this.launch.adopted) return;
    await this.#keyboard.pass(() => {
      // This may be the Enter after /exit, on which a full-screen agent clears its screen. The read is queued first.
      if (keys === '\r' && this.adapter.conversations) inBackground('save a screen', this.screen.capture());
      return this.terminal.write(Buffer.from(keys, encoding));
    });
    if (!this.#watching || this.watcher === NOT_OBSERVED) return;
    this.watcher.onKeys?.(keys);
    if (keys.includes('\r')) this.events.emit('mayRunAgent', this.shell ?? this, null);
    // The keys have arrived, so a full disk must not make it look as if they had not.
    const note = (): unknown => this.store.update(this.id, { lastActivityAt: this.store.clock.now() });
    if (keys.endsWith('\r')) inBackground('note a session’s activity', new Promise((done) => done(note())));
  }

  paste(text: string): Promise<void> {
    return this.#keyboard.pass(() => this.terminal.guarded({ paste: text }));
  }

  /** Lists, once, what runs in it before any work: whatever starts later keeps it from being stopped as idle. */
  readonly noteOwnProcesses = coalesced(async (): Promise<void> => {
    if (!this.#watching || this.store.select(this.id).ownProcesses !== null) return;
    const ownProcesses = (await this.lifetime.listProcesses()).map(({ pid, start }) => ({ pid, start }));
    if (this.#watching) this.store.update(this.id, { ownProcesses });
  });

  /** Stops watching, and leaves the process as it is. */
  detach(): void {
    if (!this.#watching) return;
    this.#watching = false;
    this.#stopWatchingPane?.();
    this.screen.dispose();
    this.dialogDelay.dispose();
    this.watcher.dispose();
    if (!this.shell) this.broadcast.dispose();
  }

  #typeGuarded<Result>(
    write: (send: (input: GuardedInput) => Promise<void>) => Promise<Result>,
    prove: () => Promise<void>,
  ): Promise<Result> {
    return this.#keyboard.take(async () => {
      // Read before the proof, so that tmux can refuse the write if another program has the keyboard by then.
      const { foreground, takesInput } = await this.terminal.inspect();
      await prove();
      if (!takesInput)
        throw new CockpitError(
          'TERMINAL_NOT_READY',
          'Its pane is in copy mode, takes no input, or copies keys to other panes',
        );
      return write((input) => this.terminal.guarded(input, foreground));
    });
  }

  #saveObservation(observation: Observation): void {
    const before = this.store.select(this.id);
    const after = this.store.update(this.id, applyObservation(before, observation));
    this.recordsCursor = after.recordsCursor;
    // A parked request is read beside the screen that asked it.
    if (after.agentActivity === 'waiting' && before.agentActivity !== 'waiting') this.screen.saveSoon();
    if (after.agentActivity !== 'idle' || before.agentActivity === 'idle') return;
    this.screen.saveSoon(0);
    if (after.ownProcesses === null) inBackground('list a session’s processes', this.noteOwnProcesses());
  }
}
