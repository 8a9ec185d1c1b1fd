export type Serial = <Result>(task: () => Promise<Result> | Result) => Promise<Result>;

/** A queue that runs tasks one after another. A failed task fails only its own caller. */
export function serial(): Serial {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => undefined);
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
