export type Serial = <Result>(task: () => Promise<Result> | Result) => Promise<Result>;

const ignore = (): void => undefined;

/** A queue that runs tasks one after another. A failed task fails only its own caller. */
export function serial(): Serial {
  let last = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    // Without its value, so that an idle queue holds on to nothing.
    last = result.then(ignore, ignore);
    return result;
  };
}

/** Wraps a task that reads current state: calls made while one is waiting its turn share that run. */
export function coalesced<Result>(task: () => Promise<Result>): () => Promise<Result> {
  const queue = serial();
  let waiting: Promise<Result> | null = null;
  return () =>
    (waiting ??= queue(() => {
      waiting = null;
      return task();
    }));
}

/** A `serial` queue for each key, which takes memory only while it has tasks. */
export class SerialByKey<Key> {
  readonly #last = new Map<Key, Promise<void>>();

  run<Result>(key: Key, task: () => Promise<Result> | Result): Promise<Result> {
    const result = (this.#last.get(key) ?? Promise.resolve()).then(task);
    const leave = (): void => {
      if (this.#last.get(key) === done) this.#last.delete(key);
    };
    const done = result.then(leave, leave);
    this.#last.set(key, done);
    return result;
  }

  /** Resolves when the tasks so far are done. */
  async settled(): Promise<void> {
    await Promise.all(this.#last.values());
  }
}

/** `coalesced` for each key. */
export function coalescedByKey<Key, Result>(task: (key: Key) => Promise<Result>): (key: Key) => Promise<Result> {
  const queues = new SerialByKey<Key>();
  const waiting = new Map<Key, Promise<Result>>();
  return (key) => {
    const result =
      waiting.get(key) ??
      queues.run(key, () => {
        waiting.delete(key);
        return task(key);
      });
    waiting.set(key, result);
    return result;
  };
}
