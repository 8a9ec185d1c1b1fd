import { dirname } from 'node:path';
import * as z from 'zod';
import { CockpitError } from '../../../shared/errors';
import { inBackground } from '../../system/log';
import { coalesced, serial } from '../../system/serial';
import { Timer } from '../../system/timer';
import { watchFolder } from '../../system/watch';
import { BUSY, comparable, DIALOG, DRAFT, pasteTurn, visibleEnd } from '../paste-turn';
import type { AgentRequest, RequestWatcher } from '../requests';
import { StartUp } from '../start-up';
import { TurnLog } from '../turn-log';
import {
  type AgentWatcher,
  type Observation,
  PERMISSION_DIALOG,
  type TurnChannel,
  type WatchedSession,
} from '../watcher';
import { findRollout, locksFolder, threadNames } from './files';
import { CodexIdentity } from './identity';
import { CodexPlans, PLAN } from './plans';
import { loadedThreads, readThread, type Thread } from './protocol';
import { CodexRequests } from './requests';
import { RolloutReader } from './rollout-reader';
import { Rpc, type ServerCall } from './rpc';
import { composer, menuOnScreen, parseTitle } from './screen';

const RETRY_MS = 300;
const RETRIES = 40;
const CHANGES_OF_STATE = ['thread/started', 'thread/status/changed', 'thread/name/updated', 'thread/closed'];

/** Watches Codex through its app-server, or where it has none through its rollout file and title. */
export class CodexWatcher implements AgentWatcher {
  readonly identity: CodexIdentity;
  readonly #requests: CodexRequests;
  readonly #plans: CodexPlans;
  readonly #startUp: StartUp;
  readonly #stopWatching: (() => void)[];
  readonly #connecting = serial();
  readonly #later = new Timer('read Codex’s state', () => this.refresh());
  #rpc: Rpc | null = null;
  #subscribedTo: string | null = null;
  #log: TurnLog<RolloutReader> | undefined;
  #retries = 0;
  #disposed = false;

  constructor(private readonly session: WatchedSession) {
    const { terminal, launch } = session;
    this.identity = new CodexIdentity({
      ...launch,
      get confirmed() {
        return session.launch.confirmed;
      },
      top: session.top,
      title: async () => (await terminal.inspect()).title,
      connect: (socket) => this.#connect(socket),
    });
    this.#requests = new CodexRequests(session, async (itemId) => {
      await this.#log?.catchUp();
      return this.#log?.reader.decisions.get(itemId);
    });
    this.#plans = new CodexPlans(session, {
      latestPlan: async () => {
        await this.#log?.catchUp();
        return this.#log?.reader.plan ?? null;
      },
      hasServer: () => !this.identity.embedded,
      startTurn: (text) => this.#startTurn(text),
    });
    this.#startUp = new StartUp(session, menuOnScreen);
    let lastTitle = '';
    const onTitle = async (): Promise<void> => {
      // Its spinner changes the title all the time, and says nothing new.
      const title = JSON.stringify(parseTitle((await terminal.inspect()).title));
      if (title !== lastTitle) this.#expectChange();
      lastTitle = title;
    };
    this.#stopWatching = [
      terminal.watchState(() => inBackground('read a title', onTitle())),
      launch.socket
        ? watchFolder(dirname(launch.socket), () => this.#rpc ?? this.#expectChange())
        : watchFolder(locksFolder(launch.configHome), () => this.#expectChange()),
    ];
    this.#expectChange();
  }

  readonly refresh = coalesced(async () => {
    const { identity } = await this.session.verify();
    const id = this.session.binding?.nativeId;
    // A new thread reaches the title a moment after the server, and its rollout file later still.
    const settled = id !== undefined && (await this.#observe(id)) && identity.outcome === 'verified';
    if (!settled && this.#retries++ < RETRIES) this.#later.start(RETRY_MS);
  });

  readonly turns: TurnChannel = {
    obstacle: async () => {
      const { activity } = await this.#readState(this.session.binding?.nativeId ?? '');
      if (activity !== 'idle') return activity === 'working' ? BUSY : DIALOG;
      // Over the server a message goes past the composer, and leaves a draft as it is.
      if (!this.identity.embedded) return null;
      const box = composer(await this.session.terminal.read({ styled: true }));
      return { absent: DIALOG, draft: DRAFT, empty: null }[box];
    },
    write: async ({ id, text }, beforeFirstByte) => {
      if (this.identity.embedded) {
        const recipe = {
          obstacle: () => this.turns.obstacle(),
          // The spaces keep a leading "/" or "!" from being a command, and Enter from picking a completion.
          pieces: [` ${text} `],
          hasArrived: (screen: string) =>
            [visibleEnd(text), 'chars]'].some(
              (end) => comparable(screen).includes(end) && composer(screen) !== 'absent',
            ),
          mayPressEnter: async () =>
            composer(await this.session.terminal.read({ styled: true })) === 'draft' &&
            !parseTitle((await this.session.terminal.inspect()).title).needsAction,
        };
        return pasteTurn(this.session, recipe, beforeFirstByte);
      }
      await this.#startTurn(text, id, beforeFirstByte);
    },
    interrupt: async ({ key: turnId }) => {
      if (this.identity.embedded) {
        // When it is idle, Esc would begin a rewind instead.
        return this.session.typeAutomatically(async (send) =>
          this.#log?.reader.isBusy ? send({ keys: '\x1b' }) : undefined,
        );
      }
      const [rpc, threadId] = this.#channel();
      await rpc.call('turn/interrupt', { threadId, turnId }, z.unknown());
    },
  };

  onKeys(): void {
    this.#startUp.look();
    if (this.#log?.reader.plan?.decision === null) this.#plans.look();
  }

  watchRequest(request: AgentRequest, onChange: () => void): RequestWatcher {
    return (request.tool === PLAN ? this.#plans : this.#requests).watch(request, onChange);
  }

  async hasUnsavedState(): Promise<boolean> {
    if (composer(await this.session.terminal.read({ styled: true })) !== 'empty') return true;
    return !this.#rpc || (await loadedThreads(this.#rpc)).some(({ status }) => status.type === 'active');
  }

  /** On a shared server a thread runs on without its terminal, and the server may be that terminal's child. */
  async prepareToStop(): Promise<'shared' | 'own'> {
    if (this.session.launch.socket || this.identity.embedded) return 'own';
    await this.#log?.catchUp();
    const turnId = this.#log?.reader.openTurn;
    if (turnId && (await this.session.verify()).identity.outcome === 'verified')
      await this.turns.interrupt({ key: turnId, text: '' });
    return 'shared';
  }

  dispose(): void {
    this.#disposed = true;
    for (const stop of this.#stopWatching) stop();
    for (const part of [this.#later, this.#startUp, this.#requests, this.#plans, this.#log]) part?.dispose();
    this.#rpc?.close();
  }

  #expectChange(): void {
    this.#retries = 0;
    if (!this.#disposed) inBackground('read Codex’s state', this.refresh());
  }

  #channel(): [Rpc, string] {
    if (this.#rpc && this.session.binding) return [this.#rpc, this.session.binding.nativeId];
    throw new CockpitError('AGENT_NOT_READY', 'Its app-server does not answer');
  }

  async #startTurn(text: string, clientUserMessageId?: string, beforeFirstByte?: () => void): Promise<void> {
    const [rpc, threadId] = this.#channel();
    beforeFirstByte?.();
    await rpc.call('turn/start', { threadId, clientUserMessageId, input: [{ type: 'text', text }] }, z.unknown());
  }

  #connect(socket: string): Promise<Rpc | null> {
    return this.#connecting(async () => {
      if (this.#rpc || this.#disposed) return this.#rpc;
      const rpc = (this.#rpc = await Rpc.connect(socket, (call, from) => this.#onCall(call, from)));
      rpc?.closed.addEventListener('abort', () => {
        this.#rpc = this.#subscribedTo = null;
        this.#expectChange();
      });
      if (this.#disposed) rpc?.close();
      return this.#rpc;
    });
  }

  #onCall(call: ServerCall, rpc: Rpc): void {
    if (CHANGES_OF_STATE.includes(call.method)) this.#expectChange();
    inBackground('take a message from Codex', this.#requests.onCall(call, rpc));
  }

  async #readState(id: string): Promise<Observation & { thread?: Thread }> {
    if (this.identity.embedded) {
      const [{ title }] = await Promise.all([this.session.terminal.inspect(), this.#log?.catchUp()]);
      if (parseTitle(title).needsAction)
        return { activity: 'waiting', dialog: 'It asks for permission, or has a question' };
      return { activity: this.#log?.reader.isBusy ? 'working' : 'idle' };
    }
    const thread = this.#rpc ? await readThread(this.#rpc, id).catch(() => undefined) : undefined;
    if (!thread || thread.status.type === 'notLoaded') return { activity: 'unknown' };
    const { type, activeFlags } = thread.status;
    if (activeFlags.length === 0) return { thread, activity: type === 'active' ? 'working' : 'idle' };
    return {
      thread,
      activity: 'waiting',
      dialog: activeFlags.includes('waitingOnApproval') ? PERMISSION_DIALOG : 'It has a question for you',
      expectsCard: true,
    };
  }

  /** Reports the thread's state. False when there is more to pick up in a moment. */
  async #observe(id: string): Promise<boolean> {
    const { session } = this;
    const { configHome } = session.launch;
    if (!this.#log?.path.endsWith(`-${id}.jsonl`)) {
      await this.#log?.catchUp();
      this.#log?.dispose();
      this.#log = undefined;
    }
    const { thread, ...state } = await this.#readState(id);
    const path = this.#log ? null : (thread?.path ?? (await findRollout(configHome, id)));
    if (this.#disposed) return true;
    if (path) {
      const reader = new RolloutReader();
      let wasBusy = false;
      let lastPlan = '';
      this.#log = new TurnLog(path, reader, session, () => {
        session.report({ mode: reader.mode });
        if (this.identity.embedded && reader.isBusy !== wasBusy) this.#expectChange();
        wasBusy = reader.isBusy;
        const plan = JSON.stringify([reader.plan?.id, reader.plan?.decision, reader.isBusy]);
        if (reader.plan && plan !== lastPlan) this.#plans.look();
        lastPlan = plan;
      });
      await this.#log.catchUp();
    }

    // Requests come only to subscribers, and a thread can be subscribed to only once it has had a turn.
    if (this.#rpc && thread && this.#subscribedTo !== id) {
      const subscribed = await this.#rpc
        .call('thread/resume', { threadId: id, excludeTurns: true }, z.unknown())
        .catch(() => null);
      if (subscribed) {
        if (this.#subscribedTo)
          inBackground(
            'leave a thread',
            this.#rpc.call('thread/unsubscribe', { threadId: this.#subscribedTo }, z.unknown()),
          );
        this.#subscribedTo = id;
        this.#requests.onSubscribed();
      }
    }

    const name = thread ? thread.name : (await threadNames(configHome)).get(id);
    session.report({ ...state, ...(name && { title: { text: name, source: 'agent' } }) });
    return state.activity === 'idle' || !thread || this.#subscribedTo === id;
  }
}
