import { EventEmitter } from 'node:events';
import type { SessionId } from '../../../shared/contract/ids';
import { isRunning } from '../../../shared/features/sessions/model';
import { serial, SerialByKey } from '../../../shared/lib/serial';
import { adapterOf } from '../../agents/registry';
import { applyObservation } from '../../core/sessions/rules';
import type { SessionStore } from '../../core/sessions/session-store';
import type { Sessions } from '../../core/sessions/sessions';
import type { Clock } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { inBackground } from '../../foundation/log/log';
import type { Copies, Copy } from './copies';
import { readSummary } from './summary';

// A session's row is stored and sent each time that it changes, which is too much for every line.
const SUMMARY_DELAY_MS = 400;

/** Keeps the copies up with the agents' logs, and the sessions' meters and latest words up with the copies. */
export class Follower {
  readonly changes = new EventEmitter<{ grown: [SessionId] }>().setMaxListeners(0);
  readonly #oneAtATime = serial();
  readonly #queues = new SerialByKey<SessionId>();
  /** A queue apart from the copies', so that a view need not wait for a whole summary. */
  readonly #summaries = new SerialByKey<SessionId>();
  /** For each session whose summary is due, the agent's file that grew last. */
  readonly #due = new Map<SessionId, string>();
  /** How many views show each line as it comes. */
  readonly #views = new Map<SessionId, number>();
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
      if (event.type === 'session.removed') this.#deleting.delete(event.id);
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
    this.#countViews(id, 1);
    const log = this.#due.get(id);
    if (log) inBackground('copy a log', this.#onLog(id, log));
    return () => this.#countViews(id, -1);
  }

  #countViews(id: SessionId, change: number): void {
    const count = (this.#views.get(id) ?? 0) + change;
    if (count > 0) this.#views.set(id, count);
    else this.#views.delete(id);
  }

  /** One session at a time, since an import can bring a thousand. */
  #catchUp(id: SessionId): void {
    const work = this.#oneAtATime(async () => {
      const copy = this.#isClosed ? undefined : await this.update(id);
      if (!copy || copy.size === copy.summarisedTo) return;
      this.changes.emit('grown', id);
      await this.#summaries.run(id, () => this.#summarise(id, copy.source ?? undefined));
    });
    inBackground('copy a log', work);
  }

  async #onLog(id: SessionId, path: string): Promise<void> {
    // A copy costs two disk syncs, so with nobody looking it waits for the summary, which makes one anyway.
    const canWait = this.#due.get(id) === path && !this.#views.has(id);
    if (!this.#due.has(id)) this.#summariseSoon(id);
    this.#due.set(id, path);
    // An ACP holder's transcript is read in place, and grows by the word.
    if (!canWait && !this.store.find(id)?.launch.transcript) await this.update(id, '', path);
    this.changes.emit('grown', id);
  }

  #summariseSoon(id: SessionId): void {
    const timer = this.clock.timer('summarise a log', () => {
      const log = this.#due.get(id);
      this.#due.delete(id);
      timer.dispose();
      return this.#summaries.run(id, () => this.#summarise(id, log));
    });
    timer.start(SUMMARY_DELAY_MS);
  }

  async #summarise(id: SessionId, log: string | undefined): Promise<void> {
    const copy = await this.update(id, '', log);
    const cwd = this.store.find(id)?.cwd;
    if (!copy || cwd === undefined) return;
    // For a view that opened during this copy.
    if (this.#views.has(id)) this.changes.emit('grown', id);
    const { meters, latest, subagents, endsTurn, next } = await readSummary(copy, copy.summarisedTo, cwd);
    const session = this.store.find(id);
    if (!session) return;
    const changes = applyObservation(session, { meters, latest });
    this.events.commit(() => this.store.update(id, changes), { isProgress: true });

    // One in the background works on after its call, so each is copied again when a turn ends.
    const earlier = endsTurn ? this.copies.threadsOf(id) : [];
    for (const thread of new Set([...subagents, ...earlier]))
      await this.update(id, thread, this.copies.find(id, thread)?.source ?? undefined);

    // Last, so that a crash leaves no subagent uncopied. In the queue, since a copy under way saves its whole row.
    const moveOn = (): void => this.copies.noteSummarised(id, next);
    await this.#queues.run(id, () => this.events.commit(moveOn, { isProgress: true }));
  }
}
