import { EventEmitter } from 'node:events';
import * as z from 'zod';
import type { Host } from '../../../shared/features/hosts/model';
import { coalesced } from '../../../shared/lib/serial';
import { commands, type CommandName, type InputOf, type OutputOf } from '../../../shared/protocol/commands';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import { CockpitEvent, isLocalEvent } from '../../../shared/protocol/events';
import type { Call, PushedMessage } from '../../../shared/protocol/messages';
import { KEPT_ARCHIVED_SESSIONS, Snapshot } from '../../../shared/protocol/replica';
import { Timer } from '../../foundation/clock/timer';
import { inBackground, log } from '../../foundation/log/log';
import type { Environment } from '../../platform/run';
import { Connection } from './connection';
import { hostIsOlder, isLasting, unreadable, versionMismatch } from './failures';
import { qualify } from './qualify';
import { BACKGROUND_KINDS, type Background, type Replica } from './replica';
import type { Destination } from './ssh';

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 30_000;
// A link that fails sooner than this after connecting goes on backing off.
const STEADY_MS = 10_000;

/** The other details of a refusal name folders, panes and sessions, which would be taken for this machine's. */
const HarmlessDetails = z.object({ revision: z.number(), losses: z.unknown() }).partial();

export interface LinkContext {
  environment: Environment;
  /** This cockpit's own. */
  cockpitId(): string;
  /** Throws if that cockpit is this one, or is linked under another name. */
  checkUnique(link: Link, cockpit: string): void;
}

/** The connection was lost while a call was on its way. The call may or may not have arrived. */
export class CutOff extends CockpitError {}

type CallOptions = Pick<Call, 'key' | 'device'>;

interface LinkEvents {
  state: [];
  /** The replica has started over. */
  replaced: [];
  event: [CockpitEvent];
  /** For a view. */
  pushed: [Extract<PushedMessage, { view: string }>];
}

/** Keeps one host connected and its replica current. Nothing waits for it while it is not. */
export class Link extends EventEmitter<LinkEvents> {
  state: Host['state'] = 'offline';
  problem: CockpitError | null = null;
  #connection: Connection | null = null;
  #connections = 0;
  #failures = 0;
  #closed = false;
  readonly #retry = new Timer('connect to a host', () => this.connect());
  readonly #refresh = new Map(BACKGROUND_KINDS.map((kind) => [kind, coalesced(() => this.#fetch(kind))]));

  constructor(
    readonly destination: Destination,
    readonly replica: Replica,
    private readonly context: LinkContext,
  ) {
    super();
    this.setMaxListeners(0);
  }

  get name(): string {
    return this.destination.name;
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  describe(): Host {
    const { name, state, problem, replica } = this;
    return {
      name,
      state,
      problem: problem && { code: problem.code, message: problem.message },
      prompt: state === 'connected' ? '' : (this.#connection?.prompt ?? ''),
      version: replica.source?.version ?? null,
      userHome: replica.source?.userHome ?? null,
      staleSince: state === 'connected' ? null : replica.at,
      connections: this.#connections,
    };
  }

  /** Does nothing while it is connected or on its way. */
  connect(): void {
    if (this.#connection || this.#closed) return;
    this.#retry.cancel();
    const connection: Connection = new Connection(this.destination, this.context.environment, () =>
      this.#setState(connection.isAsking ? 'prompting' : 'connecting'),
    );
    this.#connection = connection;
    this.#setState('connecting');
    inBackground('keep a host connected', this.#run(connection));
  }

  type(keys: string): void {
    if (!this.#connection) throw this.offline();
    this.#connection.type(keys);
  }

  offline(): CockpitError {
    const why = this.state === 'prompting' ? 'ssh is waiting for an answer.' : (this.problem?.message ?? '');
    return new CockpitError('HOST_OFFLINE', `${this.name} is not connected, so nothing was sent. ${why}`.trim());
  }

  /** Takes the host's own ids, and gives qualified ones. */
  async call<Name extends CommandName>(
    name: Name,
    input: InputOf<Name>,
    options?: CallOptions,
  ): Promise<OutputOf<Name>> {
    const output = await this.callAsIs(name, input, options);
    return qualify(commands[name].output, output, this.name) as OutputOf<Name>;
  }

  /** For what goes on to another cockpit, and is not shown here. */
  callAsIs<Name extends CommandName>(name: Name, input: InputOf<Name>, options?: CallOptions): Promise<OutputOf<Name>> {
    if (this.state !== 'connected' || !this.#connection) return Promise.reject(this.offline());
    return this.#ask(this.#connection, name, input, options);
  }

  notify<Name extends CommandName>(name: Name, input: InputOf<Name>): void {
    if (this.state === 'connected') this.#connection?.client.notify(name, input);
  }

  close(): void {
    this.#closed = true;
    this.#retry.dispose();
    const reason = new CockpitError('HOST_CANCELLED', `The link to ${this.name} was closed.`);
    this.#connection?.close(reason);
    this.#onEnd(reason);
  }

  #setState(state: Host['state']): void {
    this.state = state;
    this.emit('state');
  }

  async #ask<Name extends CommandName>(
    { client, version }: Connection,
    name: Name,
    input: InputOf<Name>,
    options?: CallOptions,
  ): Promise<OutputOf<Name>> {
    try {
      return await client.request(name, { input, ...options });
    } catch (error) {
      if (!(error instanceof CockpitError)) throw unreadable(this.name, version);
      if (error === client.closedBy) throw new CutOff(error.code, error.message);
      if (error.code === 'UNKNOWN_COMMAND') throw hostIsOlder(this.name);
      const details = HarmlessDetails.safeParse(error.details).data;
      throw new CockpitError(error.code, `On ${this.name}: ${error.message}`, details);
    }
  }

  async #run(connection: Connection): Promise<void> {
    let connectedAt = Infinity;
    try {
      await connection.opened;
      await this.#catchUp(connection);
      connectedAt = Date.now();
      this.problem = null;
      this.#connections += 1;
      if (!connection.client.closedBy) this.#setState('connected');
    } catch (error) {
      const { code, message } = toFailure(error);
      connection.close(new CockpitError(code, message));
    }
    const reason = await connection.client.closed;
    if (this.#closed) return;
    if (reason.code !== this.problem?.code) log.warn({ host: this.name, code: reason.code }, 'A host is not connected');
    if (Date.now() - connectedAt > STEADY_MS) this.#failures = 0;
    const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LAST_RETRY_MS);
    if (!isLasting(reason)) this.#retry.start(delay * (0.75 + Math.random() / 4));
    this.#onEnd(reason);
  }

  #onEnd(reason: CockpitError): void {
    if (this.state === 'connected') this.replica.at = Date.now();
    this.#connection = null;
    this.problem = reason;
    this.#setState(isLasting(reason) ? 'blocked' : 'offline');
  }

  async #catchUp(connection: Connection): Promise<void> {
    const greeting = await this.#ask(connection, 'link.greet', { cockpit: this.context.cockpitId() });
    connection.version = greeting.version;
    const mismatch = versionMismatch(this.name, greeting);
    if (mismatch) throw mismatch;
    this.context.checkUnique(this, greeting.cockpit);
    connection.client.listen((message) => this.#receive(message));

    const { source } = this.replica;
    const follow = (after: number): Promise<unknown> => this.#ask(connection, 'events.follow', { after });
    const mayContinue =
      source?.cockpit === greeting.cockpit && source.version === greeting.version && source.seq <= greeting.seq;
    // A cursor that has expired is refused.
    if (!mayContinue || !(await follow(source.seq).catch(() => null))) {
      const [snapshot, archive] = await Promise.all([
        this.#ask(connection, 'snapshot', { archived: false }),
        this.#ask(connection, 'session.archived', { limit: KEPT_ARCHIVED_SESSIONS }),
      ]);
      const whole = { ...snapshot, sessions: [...archive.sessions, ...snapshot.sessions] };
      this.replica.replace({ ...greeting, seq: snapshot.seq }, qualify(Snapshot, whole, this.name));
      this.emit('replaced');
      await follow(snapshot.seq);
    }
    await Promise.all(BACKGROUND_KINDS.map((kind) => this.#fetch(kind)));
  }

  async #fetch(kind: keyof Background): Promise<void> {
    if (!this.#connection) return;
    const name = `${kind}.list` as const;
    const list = await this.#ask(this.#connection, name, {});
    this.replica.setBackground({ [kind]: qualify<unknown>(commands[name].output, list, this.name) });
  }

  #receive(message: PushedMessage): void {
    if ('view' in message) return void this.emit('pushed', message);
    if (message.type !== 'event') return;
    // The next connection goes on from the last event that the replica has.
    if (message.previous !== undefined && message.previous !== this.replica.source?.seq)
      throw new CockpitError('HOST_PROTOCOL', `An event of ${this.name} was missed.`);
    const event = qualify(CockpitEvent, message.event, this.name);
    this.replica.apply(message.seq, event);
    const kind = BACKGROUND_KINDS.find((each) => event.type === `${each}.changed`);
    // Those who hear of it list again at once.
    if (kind)
      void this.#refresh
        .get(kind)?.()
        .then(
          () => this.emit('event', event),
          () => undefined,
        );
    else if (!isLocalEvent(event)) this.emit('event', event);
  }
}
