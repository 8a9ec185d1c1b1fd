import { EventEmitter } from 'node:events';
import type { SessionId } from '../../../shared/contract/ids';
import { isRunning } from '../../../shared/features/sessions/model';
import { latestIn } from '../../../shared/features/transcripts/latest';
import { serial, SerialByKey } from '../../../shared/lib/serial';
import { adapterOf } from '../../agents/registry';
import { PAGE_BYTES, readConversation } from '../../agents/registry/logs';
import { applyObservation } from '../../core/sessions/rules';
import type { SessionStore } from '../../core/sessions/session-store';
import type { Sessions } from '../../core/sessions/sessions';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { inBackground } from '../../foundation/log/log';
import type { Copies, Copy } from './copies';

// A session's row is stored and sent each time that it changes, which is too much for every line.
const SUMMARY_DELAY_MS = 400;
const SUMMARISED_BYTES = 4 * PAGE_BYTES;

interface Followed {
  summary: ClockTimer;
  isSummaryDue: boolean;
  summarisedTo: number;
  /** The agent's file that grew last. */
  log?: string;
  /** How many views show each line as it comes. */
  views: number;
}

/** Keeps the copies up with the agents' logs, and the sessions' meters and latest words up with the copies. */
export class Follower {
  readonly changes = new EventEmitter<{ grown: [SessionId] }>().setMaxListeners(0);
  readonly #oneAtATime = serial();
  readonly #queues = new SerialByKey<SessionId>();
  /** The sessions that run, are shown or have a summary due. */
  readonly #followed = new Map<SessionId, Followed>();
  /** A row outlasts its files by a moment, in which they must not be written again. */
  readonly #deleting = new Set<SessionId>();
  #isClosed = false;

  constructor(
    private readonly copies: Copies,
    private readonly sessions: Sessions,
    private readonly store: SessionStore,
    private readonly events: EventLog,
    private readonly clock: Clock,
  ) {
    sessions.events.on('deleting', (id, work) => {
      this.#deleting.add(id);
      work.push(this.#queues.run(id, () => copies.delete(id)));
    });
  }

  start(): void {
    this.sessions.events.on('log', (id, path) => inBackground('copy a log', this.#onLog(id, path)));
    // What was imported, or has just ended, has no watcher to tell of its log.
    this.events.subscribe(({ event }) => {
      if (event.type === 'session.removed') this.#onRemoved(event.id);
      if (event.type === 'session.saved' && !isRunning(event.session)) this.#catchUp(event.session.id);
    });
    for (const { id, launch } of this.store.current([])) if (adapterOf(launch).conversations) this.#catchUp(id);
  }

  close(): void {
    this.#isClosed = true;
  }

  /** The copy, brought up to date. */
  update(id: SessionId, thread = '', grown?: string): Promise<Copy | undefined> {
    return this.#queues.run(id, async () => {
      const session = this.#deleting.has(id) ? undefined : this.store.find(id);
      return session && this.copies.update(session, thread, grown);
    });
  }

  /** Has each line copied as it comes, until the function that it returns is called. */
  keepCurrent(id: SessionId): () => void {
    const followed = this.#of(id);
    followed.views += 1;
    if (followed.isSummaryDue && followed.log) inBackground('copy a log', this.#onLog(id, followed.log));
    return () => {
      followed.views -= 1;
      this.#forgetIfDone(id);
    };
  }

  #of(id: SessionId): Followed {
    const followed = this.#followed.get(id) ?? {
      summary: this.clock.timer('summarise a log', () => this.#summarise(id).finally(() => this.#forgetIfDone(id))),
      isSummaryDue: false,
      summarisedTo: 0,
      views: 0,
    };
    this.#followed.set(id, followed);
    return followed;
  }

  #forgetIfDone(id: SessionId): void {
    const followed = this.#followed.get(id);
    if (!followed || followed.isSummaryDue || followed.views > 0 || this.sessions.find(id)) return;
    followed.summary.dispose();
    this.#followed.delete(id);
  }

  #onRemoved(id: SessionId): void {
    this.#deleting.delete(id);
    this.#forgetIfDone(id);
  }

  /** One session at a time, since an import can bring a thousand. */
  #catchUp(id: SessionId): void {
    const work = this.#oneAtATime(async () => {
      if (this.#isClosed) return;
      const before = this.copies.find(id)?.size ?? 0;
      if (((await this.update(id))?.size ?? 0) === before) return;
      this.changes.emit('grown', id);
      await this.#summarise(id);
    });
    inBackground(
      'copy a log',
      work.finally(() => this.#forgetIfDone(id)),
    );
  }

  async #onLog(id: SessionId, path: string): Promise<void> {
    const before = this.#of(id);
    // A copy costs two disk syncs, so with nobody looking it waits for the summary, which makes one anyway.
    const canWait = before.isSummaryDue && before.views === 0 && before.log === path;
    before.log = path;
    // An ACP holder's transcript is read in place, and grows by the word.
    if (!canWait && !this.store.find(id)?.launch.transcript) await this.update(id, '', path);
    this.changes.emit('grown', id);
    // It may have ended, and been forgotten, during the copy.
    const followed = this.#of(id);
    if (!followed.isSummaryDue) followed.summary.start(SUMMARY_DELAY_MS);
    followed.isSummaryDue = true;
  }

  async #summarise(id: SessionId): Promise<void> {
    const followed = this.#of(id);
    followed.isSummaryDue = false;
    const copy = await this.update(id, '', followed.log ?? this.copies.find(id)?.source ?? undefined);
    if (!copy) return;
    // For a view that opened during this copy.
    if (this.#followed.get(id)?.views) this.changes.emit('grown', id);
    const start = Math.max(followed.summarisedTo, copy.size - SUMMARISED_BYTES);
    const { conversation, next } = await readConversation(copy, start);
    followed.summarisedTo = next;
    const { items, meters, openFrom } = conversation;
    const session = this.store.find(id);
    if (session) {
      const summary = applyObservation(session, { meters, latest: latestIn(items, session.cwd) });
      this.events.commit(() => this.store.update(id, summary), { isProgress: true });
    }
    const started = items.flatMap((item) => (item.type === 'tool' && item.call.subagent) || []);
    // One in the background works on after its call, so each is copied again when a turn ends.
    const earlier = openFrom > 0 ? this.copies.threadsOf(id) : [];
    for (const thread of new Set([...started, ...earlier]))
      await this.update(id, thread, this.copies.find(id, thread)?.source ?? undefined);
  }
}
