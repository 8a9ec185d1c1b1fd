import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { serial } from '../../../shared/lib/serial';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { log } from '../../foundation/log/log';
import type { Query } from './text-index';
import type { WorkerPaths, WorkerReply } from './worker';

// A thread costs some 15 MB, and starts again within a tenth of a second.
const REST_AFTER_MS = 10_000;
// A thread that never rests would grow its space for short-lived objects to 32 MB.
const LIMITS = { maxYoungGenerationSizeMb: 3 };
const INDEX_EVERY_EVENTS = 1_000;
const AFTER_START_MS = 3_000;

/** Asks the worker that keeps the index, which runs only while it is needed. Every answer is up to date. */
export class Search {
  readonly #inOrder = serial();
  readonly #indexing: ClockTimer;
  readonly #rest: ClockTimer;
  #worker: Worker | undefined;

  constructor(
    private readonly program: string,
    private readonly paths: WorkerPaths,
    private readonly events: EventLog,
    private readonly clock: Clock,
  ) {
    this.#indexing = clock.timer('index', () => this.find([]));
    this.#rest = clock.timer('rest the search worker', () => this.#inOrder(() => this.#stopWorker()));
  }

  start(): void {
    this.events.subscribe(({ seq, event }) => {
      if (event.type === 'session.removed' || seq % INDEX_EVERY_EVENTS === 0) this.#indexing.start(100);
    });
    // The app may have died between deleting a session and erasing its text here.
    if (this.paths.index && existsSync(this.paths.index)) this.#indexing.start(AFTER_START_MS);
  }

  find(queries: Query[]): Promise<WorkerReply> {
    return this.#inOrder(async () => {
      const worker = (this.#worker ??= new Worker(this.program, { workerData: this.paths, resourceLimits: LIMITS }));
      try {
        worker.postMessage(queries);
        return (await once(worker, 'message'))[0] as WorkerReply;
      } catch (error) {
        this.#worker = undefined;
        log.error({ err: error }, 'The search worker failed');
        throw new CockpitError('SEARCH_FAILED', `The search index could not be built: ${(error as Error).message}`);
      } finally {
        this.#rest.start(REST_AFTER_MS);
      }
    });
  }

  /** Indexing that is cut off is done again at the next start. */
  async close(): Promise<void> {
    await this.#worker?.terminate();
  }

  async #stopWorker(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    worker?.postMessage('close');
    if (worker) await once(worker, 'exit');
  }
}
