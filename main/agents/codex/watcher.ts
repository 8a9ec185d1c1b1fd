import { basename, dirname } from 'node:path';
import * as z from 'zod';
import { coalesced, serial } from '../../../shared/lib/serial';
import { CockpitError } from '../../../shared/protocol/errors';
import { Timer } from '../../foundation/clock/timer';
import { watchFolder } from '../../foundation/files/watch';
import { inBackground } from '../../foundation/log/log';
import { platform } from '../../platform/platform';
import { orElse } from '../../platform/unsupported';
import { modelOption } from '../model-option';
import { notInterrupted, obstacleIn } from '../paste-turn';
import type { AgentRequest, RequestWatcher } from '../requests';
import { StartUp } from '../start-up';
import { cursorPath, readTurnsFrom, TurnLog } from '../turn-log';
import {
  PERMISSION_DIALOG,
  type AgentWatcher,
  type CommandChannel,
  type Message,
  type Observation,
  type OptionChannel,
  type TurnChannel,
  type WatchedSession,
} from '../watcher';
import { COMMANDS, servedModels } from './commands';
import { EmbeddedInput } from './embedded-input';
import { findRollout, isRolloutOf, locksFolder, threadNames } from './files';
import { CodexIdentity } from './identity';
import { CodexKeyRequests, EXEC } from './key-requests';
import { CodexPlans, PLAN } from './plans';
import { loadedThreads, readThread, refusalIn, type Thread } from './protocol';
import { CodexRequests } from './requests';
import { RolloutReader } from './rollout-reader';
import { Rpc, type ServerCall } from './rpc';
import { composer, menuOnScreen, showsDialog } from './screen';

const RETRY_MS = 300;
const RETRIES = 40;
const IN_TERMINAL: Observation = { activity: 'waiting', dialog: 'It asks for permission, or has a question' };
const CHANGES_OF_STATE = [
  'thread/started',
  'thread/status/changed',
  'thread/name/updated',
  'thread/closed',
  'thread/reverted',
];

/** Watches Codex through its app-server, or where it has none through its rollout file and title. */
export class CodexWatcher implements AgentWatcher {
  readonly identity: CodexIdentity;
  readonly options: OptionChannel;
  readonly #embedded: EmbeddedInput;
  readonly #requests: CodexRequests;
  readonly #keyRequests: CodexKeyRequests;
  readonly #plans: CodexPlans;
  readonly #startUp: StartUp;
  readonly #stopWatching: (() => void)[];
  readonly #connecting = serial();
  readonly #later = new Timer('read Codex’s state', () => this.refresh());
  #rpc: Rpc | null = null;
  #subscribedTo: string | null = null;
  #log: TurnLog<RolloutReader> | undefined;
  #refusal: ReturnType<typeof refusalIn>;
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
    this.#embedded = new EmbeddedInput(session, {
      obstacle: () => this.#threadObstacle(),
      openTurn: async () => (await this.#records())?.openTurn,
    });
    this.#requests = new CodexRequests(session, async (itemId) => (await this.#records())?.decisions.get(itemId));
    this.#keyRequests = new CodexKeyRequests(session, () => this.#records());
    this.#plans = new CodexPlans(session, {
      latestPlan: async () => (await this.#records())?.plan ?? null,
      hasServer: () => !this.identity.embedded,
      startTurn: (text) => this.#startTurn({ text }),
    });
    this.options = modelOption(
      session,
      () => (this.#rpc ? servedModels(this.#rpc) : []),
      (model) => {
        const [rpc, threadId] = this.#channel();
        return rpc.call('thread/settings/update', { threadId, model }, z.unknown());
      },
    );
    this.#startUp = new StartUp(session, menuOnScreen);
    let lastTitle = '';
    const onTitle = async (): Promise<void> => {
      // The title's spinner changes all the time. Only its appearing or vanishing matters.
      const title = (await terminal.inspect()).title.replace(/^([\u2800-\u28ff]|\[ . \])/, '*');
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
    const settled =
      id !== undefined && (await this.#observe(id, identity.outcome === 'verified')) && identity.outcome === 'verified';
    if (!settled && this.#retries++ < RETRIES) this.#later.start(RETRY_MS);
  });

  readonly turns: TurnChannel = {
    // Whether it is typed is known only from a verification.
    isTyped: false,
    // Over the server a message goes past the composer, and leaves a draft as it is.
    obstacle: () => (this.identity.embedded ? this.#embedded.obstacle() : this.#threadObstacle()),
    write: (turn, beforeFirstByte) =>
      this.identity.embedded ? this.#embedded.write(turn, beforeFirstByte) : this.#startTurn(turn, beforeFirstByte),
    interrupt: async (turn) => {
      if (!this.identity.embedded) return this.#interrupt(turn.key);
      const reader = await this.#records();
      if (reader?.openTurn !== turn.key && reader?.subagentsAtWork(turn.key).length)
        throw notInterrupted('only its subagents are at work, and no key reaches them');
      return this.#embedded.interrupt(turn);
    },
    steer: async ({ key: expectedTurnId }, text) => {
      const [rpc, threadId] = this.#channel();
      await rpc.call('turn/steer', { threadId, expectedTurnId, input: [{ type: 'text', text }] }, z.unknown());
    },
  };

  readonly commands: CommandChannel = {
    list: () => Promise.resolve(COMMANDS),
    run: (text) => this.#embedded.runCommand(text),
  };

  onKeys(): void {
    this.#startUp.look();
    if (this.#log?.reader.plan?.decision === null) this.#plans.look();
  }

  watchRequest(request: AgentRequest, onChange: () => void): RequestWatcher {
    const source = request.tool === PLAN ? this.#plans : request.tool === EXEC ? this.#keyRequests : this.#requests;
    return source.watch(request, onChange);
  }

  async hasUnsavedState(): Promise<boolean> {
    if (composer(await this.session.terminal.read({ styled: true })) !== 'empty') return true;
    return !this.#rpc || (await loadedThreads(this.#rpc)).some(({ status }) => status.type === 'active');
  }

  /** On a shared server a thread runs on without its terminal, and the server may be that terminal's child. */
  async prepareToStop(): Promise<'shared' | 'own'> {
    if (this.session.launch.socket || this.identity.embedded) return 'own';
    if ((await this.#records())?.isBusy && (await this.session.verify()).identity.outcome === 'verified')
      await this.#interrupt();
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
    const cause = this.identity.embedded
      ? 'It runs without an app-server. Do that in its terminal'
      : 'Its app-server does not answer';
    throw new CockpitError('AGENT_NOT_READY', cause);
  }

  async #startTurn(
    { id, text, images = [] }: Omit<Message, 'id'> & { id?: string },
    beforeFirstByte?: () => void,
  ): Promise<void> {
    const [rpc, threadId] = this.#channel();
    beforeFirstByte?.();
    const input = [{ type: 'text', text }, ...images.map((path) => ({ type: 'localImage', path }))];
    await rpc.call('turn/start', { threadId, clientUserMessageId: id, input }, z.unknown());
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
    this.#refusal = refusalIn(call) ?? this.#refusal;
    inBackground('take a message from Codex', this.#requests.onCall(call, rpc));
  }

  async #records(): Promise<RolloutReader | undefined> {
    await this.#log?.catchUp();
    return this.#log?.reader;
  }

  async #threadObstacle(): Promise<string | null> {
    // No event says that an embedded Codex has begun a new file.
    if (this.identity.embedded) await this.refresh();
    return obstacleIn((await this.#readState(this.session.binding?.nativeId ?? '')).activity);
  }

  /** Interrupts one turn with its subagents, or all that is at work. */
  async #interrupt(key?: string): Promise<void> {
    const [rpc, threadId] = this.#channel();
    const atWork = async (): Promise<{ threadId: string; turnId: string }[]> => {
      const reader = await this.#records();
      const turnId = reader?.activeTurnId;
      const own = turnId && (key === undefined || key === reader.openTurn) ? [{ threadId, turnId }] : [];
      return [...own, ...(reader?.subagentsAtWork(key) ?? []).filter((each) => each.turnId !== turnId)];
    };
    for (const turn of await atWork()) {
      await rpc
        .call('turn/interrupt', { threadId: turn.threadId, turnId: turn.turnId }, z.unknown())
        .catch(async (error: unknown) => {
          // It may have ended meanwhile, by itself or with its parent.
          if ((await atWork()).some(({ turnId }) => turnId === turn.turnId)) throw error;
        });
    }
  }

  async #readState(id: string): Promise<Observation & { thread?: Thread }> {
    const reader = await this.#records();
    if (this.identity.embedded) {
      if (await showsDialog(this.session.terminal)) return { ...IN_TERMINAL, expectsCard: true };
      return { activity: reader?.isBusy ? 'working' : 'idle' };
    }
    const thread = this.#rpc ? await readThread(this.#rpc, id).catch(() => undefined) : undefined;
    if (!thread || thread.status.type === 'notLoaded') return { activity: 'unknown' };
    const { type, activeFlags } = thread.status;
    const isAtWork = type === 'active' || Boolean(reader?.subagentsAtWork().length);
    if (activeFlags.length === 0) return { thread, activity: isAtWork ? 'working' : 'idle' };
    return {
      thread,
      activity: 'waiting',
      dialog: activeFlags.includes('waitingOnApproval') ? PERMISSION_DIALOG : 'It has a question for you',
      expectsCard: true,
    };
  }

  /** The file that the thread is written to now. A rewind changes it. */
  async #rolloutOf(id: string, thread: Thread | undefined): Promise<string | null> {
    if (thread?.path) return thread.path;
    const { binding, launch } = this.session;
    const open =
      this.identity.embedded && binding ? orElse(await platform.processes.openFiles(binding.process.pid), []) : [];
    const known = [...open.map(({ path }) => path), this.#log?.path ?? ''].filter((path) => isRolloutOf(path, id));
    const names = known.map((path) => basename(path)).sort();
    // By name, since the process may know the folder by another path.
    if (this.#log && names.at(-1) === basename(this.#log.path)) return this.#log.path;
    return findRollout(launch.configHome, id);
  }

  async #follow(path: string | null): Promise<void> {
    const { session } = this;
    if (path === (this.#log?.path ?? null)) return;
    await this.#log?.catchUp();
    this.#log?.dispose();
    this.#log = undefined;
    if (path === null) return;
    // Turns that ended before a rewind, while the app was closed, are only in the earlier file.
    if (cursorPath(session) !== path)
      for (const turn of await readTurnsFrom(session, new RolloutReader())) session.reportTurn(turn);
    if (this.#disposed) return;
    const reader = new RolloutReader((turnId) => (this.#refusal?.turnId === turnId ? this.#refusal.reason : undefined));
    let lastWork = '';
    let lastPlan = '';
    this.#log = new TurnLog(path, reader, session, () => {
      session.report({ mode: reader.mode });
      this.#keyRequests.onChange();
      const work = JSON.stringify([this.identity.embedded && reader.isBusy, reader.subagentsAtWork().length > 0]);
      if (work !== lastWork) this.#expectChange();
      lastWork = work;
      const plan = JSON.stringify([reader.plan?.id, reader.plan?.decision, reader.isBusy]);
      if (reader.plan && plan !== lastPlan) this.#plans.look();
      lastPlan = plan;
    });
    await this.#log.catchUp();
  }

  /** Requests come only to subscribers, and a thread can be subscribed to only once it has had a turn. */
  async #subscribe(id: string): Promise<void> {
    const rpc = this.#rpc;
    if (!rpc || this.#subscribedTo === id) return;
    const join = (threadId: string): Promise<unknown> =>
      rpc.call('thread/resume', { threadId, excludeTurns: true }, z.unknown()).catch(() => null);
    if (!(await join(id))) return;
    if (this.#subscribedTo)
      inBackground('leave a thread', rpc.call('thread/unsubscribe', { threadId: this.#subscribedTo }, z.unknown()));
    this.#subscribedTo = id;
    // The server subscribes us by itself only to subagents that start later.
    await Promise.all((this.#log?.reader.subagentsAtWork() ?? []).map(({ threadId }) => join(threadId)));
    this.#requests.onSubscribed();
  }

  /** Reports the thread's state. False when there is more to pick up in a moment. */
  async #observe(id: string, isVerified: boolean): Promise<boolean> {
    const { session } = this;
    const { configHome } = session.launch;
    if (!isRolloutOf(this.#log?.path ?? '', id)) await this.#follow(null);
    const { thread, ...state } = await this.#readState(id);
    await this.#follow(await this.#rolloutOf(id, thread));
    if (this.#disposed) return true;

    if (thread) await this.#subscribe(id);

    // A side conversation puts its own thread in the title, and its requests reach only the terminal.
    const asksAside = !isVerified && state.activity !== 'waiting' && (await showsDialog(session.terminal));
    const name = thread ? thread.name : (await threadNames(configHome)).get(id);
    session.report({ ...(asksAside ? IN_TERMINAL : state), ...(name && { title: { text: name, source: 'agent' } }) });
    this.#keyRequests.onChange();
    // The title can be ahead of the screen and the records.
    if (this.identity.embedded && isVerified && state.activity === 'waiting') return this.#keyRequests.ask();
    return state.activity === 'idle' || !thread || this.#subscribedTo === id;
  }
}
