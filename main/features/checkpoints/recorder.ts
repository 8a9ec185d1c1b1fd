import type { SessionId } from '../../../shared/contract/ids';
import { SerialByKey } from '../../../shared/lib/serial';
import type { Clock } from '../../foundation/clock/clock';
import { noteFailure } from '../../foundation/log/log';
import { justBeforeNow } from './file-times';
import type { Location, Span, Tables } from './tables';
import type { Timeline } from './timeline';

/** About how long an agent takes from an Allow until its command runs. */
const COMMAND_START_MS = 100;

export type NewSpan = Pick<Span, 'id' | 'sessionId' | 'kind'> & {
  /** Absolute paths; null when it may write any file. */
  files: string[] | null;
};

export interface RecorderContext {
  tables: Tables;
  clock: Clock;
  timelineAt: (location: Location) => Timeline;
  /** Null where no checkpoints are taken. */
  locate: (sessionId: SessionId) => Promise<Location | null>;
  /** The paths within a checkout of these files. */
  pathsIn: (root: string, files: string[]) => Promise<string[]>;
}

/** A moment after which the agent may write. Until it is set, it has not come. */
export interface Deadline {
  at: number;
}

export interface OpenOptions {
  /** The agent is held back for this long at most. The deadline is set when it is let go. */
  waitMs?: number;
  /** Takes no checkpoint where they have been taking longer than that. */
  isOptional?: boolean;
  /** Keeps the span even if the agent wrote before the files were read. */
  mayBeLate?: boolean;
  /** Lets the agent go at once if the last checkpoint still holds all the files that it may write. */
  mayGoEarly?: boolean;
  /** The spans that end at the same checkpoint. */
  ending?: Promise<string[]>;
}

/** Opens and closes spans, each at a checkpoint. A session's are taken in the order in which they were asked for. */
export class Recorder {
  readonly #queues = new SerialByKey<SessionId>();
  readonly #locations = new Map<SessionId, Location | null>();
  readonly #waits = new Set<() => void>();
  #isClosed = false;

  constructor(private readonly context: RecorderContext) {}

  /** Resolves when all that was asked for a session so far is done. */
  settled(sessionId: SessionId): Promise<void> {
    return this.#inOrder(sessionId, () => undefined);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const finish of this.#waits) finish();
    await this.#queues.settled();
  }

  /** Whether the session is known to work where no checkpoints are taken. */
  isOutsideCheckout(sessionId: SessionId): boolean {
    return this.#locations.get(sessionId) === null;
  }

  /** Forgets its checkout, which is looked up again before the next checkpoint. */
  relocate(sessionId: SessionId): void {
    void this.#inOrder(sessionId, () => this.#locations.delete(sessionId));
  }

  /** Opens a span at a checkpoint that stands for the time before `deadline`. Resolves when the agent may go on. */
  async open(span: NewSpan, deadline: Deadline, options: OpenOptions = {}): Promise<void> {
    const { waitMs } = options;
    const read = new Promise<void>((onRead) => {
      void this.#inCheckout(span.sessionId, (timeline) =>
        this.#open(timeline, span, deadline, options, onRead),
      ).finally(onRead);
    });
    if (waitMs === undefined) return read;
    await this.atMost(waitMs, read);
    deadline.at = justBeforeNow();
  }

  /** Resolves after `ms`, or with `read`, or when the app closes. */
  atMost(ms: number, read?: Promise<void>): Promise<void> {
    return new Promise((resolve) => {
      const finish = (): void => {
        timer.dispose();
        this.#waits.delete(finish);
        resolve();
      };
      const timer = this.context.clock.timer('stop waiting for a checkpoint', finish);
      timer.start(ms);
      this.#waits.add(finish);
      if (this.#isClosed) finish();
      void read?.then(finish);
    });
  }

  async #open(
    timeline: Timeline,
    { files, ...span }: NewSpan,
    deadline: Deadline,
    options: OpenOptions,
    onRead: () => void,
  ): Promise<void> {
    const { waitMs = Infinity, isOptional, mayBeLate = false, ending } = options;
    const fields = { ...span, paths: files && (await this.context.pathsIn(timeline.location.root, files)) };
    const ended = (await ending) ?? [];
    if (isOptional && timeline.takesLongerThan(waitMs)) {
      // What it writes must not be taken for the work of a request that is still open.
      const running = timeline
        .openSpans()
        .filter(({ kind, sessionId }) => kind === 'request' && sessionId === span.sessionId);
      for (const each of [...running, fields]) timeline.save({ ...each, state: 'slow' });
      return;
    }
    const isEarly = options.mayGoEarly && fields.paths !== null && (await timeline.stillHolds(fields.paths));
    if (isEarly) onRead();
    try {
      const isExact = await timeline.checkpoint({ until: () => deadline.at, onRead });
      this.#setState(ended, 'closed');
      await (isExact || isEarly || mayBeLate ? timeline.open(fields) : timeline.save({ ...fields, state: 'slow' }));
    } catch (error) {
      this.#setState(ended, 'failed');
      timeline.save({ ...fields, state: 'failed' });
      throw error;
    }
  }

  /** Gives a call that can only read a span with no steps, which needs no checkpoint. */
  noteReadOnly({ id, sessionId, kind }: NewSpan): void {
    void this.#inCheckout(sessionId, (timeline) => timeline.save({ id, sessionId, kind, paths: [], state: 'closed' }));
  }

  /** Ends a waiting card's span. If it was allowed, that of its request follows. */
  answer(sessionId: SessionId, id: string, isAllowed: boolean, until: number): void {
    void this.#withOpen(sessionId, [id], async (timeline) => {
      // A checkpoint that cannot beat the command to its files would only take the processor from it.
      if (isAllowed && timeline.lastTookMs > COMMAND_START_MS) await this.atMost(2 * COMMAND_START_MS);
      await timeline.checkpoint({ until: () => until });
      return isAllowed ? { kind: 'request' } : { state: 'closed' };
    });
  }

  /** Of an answer in the terminal we learn too late to tell what came before it, so the whole wait is the request's. */
  allowedUnseen(sessionId: SessionId, id: string): void {
    const { spans, steps } = this.context.tables;
    void this.#withOpen(sessionId, [id], () => {
      const { at = 0, paths = null } = spans.get(id) ?? {};
      for (const step of steps.select("WHERE sessionId = ? AND doubt = 'waiting' AND at > ?", sessionId, at))
        steps.update(step.id, { requests: [...step.requests, { id, paths }] });
      return { kind: 'request' };
    });
  }

  /** Closes spans at a checkpoint that stands for the time before `until`. */
  end(sessionId: SessionId, ids: string[], until = Infinity): void {
    void this.#withOpen(sessionId, ids, async (timeline) => {
      await timeline.checkpoint({ until: () => until });
      return { state: 'closed' };
    });
  }

  /** Closes spans whose end was not seen. */
  abandon(sessionId: SessionId, ids: string[]): void {
    void this.#withOpen(sessionId, ids, () => ({ state: 'failed' }));
  }

  /** Gives a turn the steps that its requests made before it was known. */
  claim(sessionId: SessionId, turnId: string, since: number): void {
    const { steps } = this.context.tables;
    void this.#inOrder(sessionId, () => {
      for (const { id } of steps.select('WHERE sessionId = ? AND turnId IS NULL AND at >= ?', sessionId, since))
        steps.update(id, { turnId });
    });
  }

  /** Drops the steps of a turn that had not been sent. */
  disown(sessionId: SessionId, turnId: string): void {
    const { steps } = this.context.tables;
    void this.#inOrder(sessionId, () => {
      for (const { id } of steps.select('WHERE sessionId = ? AND turnId = ?', sessionId, turnId)) steps.delete(id);
    });
  }

  /** Saves what has changed so far. While a card waits that is nobody's work, for good, so only on request. */
  async flush(sessionId: SessionId, { whileWaiting = false } = {}): Promise<void> {
    await this.settled(sessionId);
    const { tables, clock } = this.context;
    const open = tables.spans.select("WHERE sessionId = ? AND state = 'open'", sessionId);
    if (!whileWaiting && open.some(({ kind }) => kind === 'card')) return;
    const ids = open.map(({ id }) => id);
    return this.#withOpen(sessionId, ids, (timeline) => timeline.checkpoint().then(() => ({ at: clock.now() })));
  }

  #setState(ids: string[], state: Span['state']): void {
    const { spans } = this.context.tables;
    for (const id of ids) if (spans.get(id)?.state === 'open') spans.update(id, { state });
  }

  #inOrder(sessionId: SessionId, work: () => unknown): Promise<void> {
    return this.#queues
      .run(sessionId, () => this.#isClosed || work())
      .then(
        () => undefined,
        (error: unknown) => noteFailure('Failed: take a checkpoint', error),
      );
  }

  #inCheckout(sessionId: SessionId, work: (timeline: Timeline) => Promise<void> | void): Promise<void> {
    return this.#inOrder(sessionId, async () => {
      if (!this.#locations.has(sessionId)) this.#locations.set(sessionId, await this.context.locate(sessionId));
      const location = this.#locations.get(sessionId);
      const timeline = location && this.context.timelineAt(location);
      await timeline?.inOrder(() => work(timeline));
    });
  }

  /** Changes those of the spans that are open as `work` says. If it fails, they are given up. */
  #withOpen(
    sessionId: SessionId,
    ids: string[],
    work: (timeline: Timeline) => Promise<Partial<Span>> | Partial<Span>,
  ): Promise<void> {
    const { spans } = this.context.tables;
    return this.#inOrder(sessionId, async () => {
      const open = ids.flatMap((id) => spans.get(id) ?? []).filter(({ state }) => state === 'open');
      for (const [root, location] of new Map(open.map((span) => [span.root, span]))) {
        const timeline = this.context.timelineAt(location);
        await timeline.inOrder(async () => {
          let patch: Partial<Span> = { state: 'failed' };
          try {
            patch = await work(timeline);
          } finally {
            for (const { id } of open.filter((span) => span.root === root && spans.get(span.id)))
              spans.update(id, { state: 'open', ...patch });
          }
        });
      }
    });
  }
}
