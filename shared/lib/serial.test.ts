import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { coalescedByKey, serial, SerialByKey } from './serial';

function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

test('a key’s tasks run in order, past a failed one, and do not hold up another key’s', async () => {
  const queues = new SerialByKey<string>();
  const [first, second] = [gate(), gate()];
  const ran: string[] = [];
  const failing = queues.run('a', () => first.opened.then(() => Promise.reject(new Error('first'))));
  void queues.run('a', () => second.opened.then(() => ran.push('a2')));
  await queues.run('b', () => ran.push('b1'));
  first.open();
  await expect(failing).rejects.toThrow('first');
  // The first task has left, and this one must still wait for the second.
  void queues.run('a', () => ran.push('a3'));
  await nextTurn();
  second.open();
  await queues.settled();
  expect(ran).toEqual(['b1', 'a2', 'a3']);
});

test('calls for one key share the run that has not started, and never the one that has', async () => {
  const { open, opened } = gate();
  let runs = 0;
  const read = coalescedByKey(async (key: string) => {
    const run = `${key}${++runs}`;
    await opened;
    return run;
  });
  const early = [read('a'), read('a'), read('b')];
  await nextTurn();
  const late = [read('a'), read('a')];
  open();
  expect(await Promise.all([...early, ...late])).toEqual(['a1', 'a1', 'b2', 'a3', 'a3']);
});

test('an idle queue holds on to no key and no result', async () => {
  setFlagsFromString('--expose-gc');
  const made: WeakRef<object>[] = [];
  const make = () => made[made.push(new WeakRef({})) - 1].deref()!;
  const [queue, queues, read] = [serial(), new SerialByKey(), coalescedByKey(async () => make())];
  const useAll = () => Promise.all([queue(make), queues.run(make(), make), read(make())]).then(() => undefined);
  await useAll();
  await nextTurn();
  runInNewContext('gc')();
  expect(made.map((each) => each.deref())).toEqual(Array(5).fill(undefined));
  // The queues themselves were alive all along.
  await useAll();
});
