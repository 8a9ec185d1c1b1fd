import { readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import type { Client } from '../../shared/protocol/client';
import { repository, writeFiles } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import type { Random } from './random';
import type { Victim } from './victim';

const FILES = 60;
const NAMES = Array.from({ length: FILES }, (_name, index) => `file-${index + 10}`);
/** It deletes some files, adds some, and edits the rest. */
const WORK = 'rm file-1?; for n in 1 2 3 4 5; do echo new > new-$n; done; sed -i s/old/edited/ file-*';

type Files = Record<string, string>;
const differing = (a: Files, b: Files) =>
  Object.keys({ ...a, ...b })
    .filter((name) => a[name] !== b[name])
    .sort();

/**
 * Kills the app while it undoes a turn or puts an undo back, in turns. Each file must then be whole, the history must
 * say what the disk says, and all content must come back. Gives how far the writes had come.
 */
export async function killDuringUndo(sandbox: Sandbox, victim: Victim, random: Random, kills: number) {
  const repo = repository(sandbox);
  repo.commit(Object.fromEntries(NAMES.map((name) => [name, `old\n\n\n\n${name}\n`])));
  const onDisk = (): Files =>
    Object.fromEntries(
      readdirSync(repo.path).flatMap((name) =>
        name === '.git' ? [] : [[name, readFileSync(join(repo.path, name), 'utf8')]],
      ),
    );
  const call: Client['call'] = async (...args) => (await victim.client()).call(...args);

  const { id: session } = await call('session.new', { agent: 'practice', cwd: repo.path, mode: 'auto' });
  const { id: turn } = await call('send', { session, text: WORK });
  await call('turn.wait', { turn });
  await call('changes.checkpoint', { session });
  // Otherwise the notice of each undo would start a turn.
  await call('session.stop', { session });
  const edited = onDisk();
  writeFiles(repo.path, { 'file-50': `${edited['file-50']}The operator's later line, which no commit has.\n` });
  const done = onDisk();
  await call('turn.undo', { turn });
  const undone = onDisk();
  await call('changes.restore', { session });
  const all = differing(done, undone);
  expect(all).toHaveLength(FILES + 5);

  /** Kills it once that many of the files have changed. */
  async function cutOff(write: () => Promise<unknown>, afterFiles: number) {
    const seen = new Set<string>();
    let watcher!: ReturnType<typeof watch>;
    const reached = new Promise<void>((resolve) => {
      watcher = watch(repo.path, (_event, name) => {
        if (name && all.includes(name)) seen.add(name);
        if (name !== '.git' && seen.size >= afterFiles) resolve();
      });
    });
    const answered = write().then(
      () => true,
      (error) => (expect(error).toMatchObject({ code: 'DISCONNECTED' }), false),
    );
    await Promise.race([reached, answered]);
    watcher.close();
    await victim.killApp().finally(victim.start);
    return answered;
  }

  const outcomes = { none: 0, some: 0, all: 0 };
  for (let kill = 0; kill < kills; kill++) {
    const isUndo = kill % 2 === 0;
    const undo = isUndo ? null : (await call('turn.undo', { turn })).reversals[0];
    const putBack = () => call('changes.restore', { session, reversal: undo?.id });
    const [from, to] = isUndo ? [done, undone] : [undone, done];
    const earlier = (await call('changes.history', { session })).length;
    // Two kills come early, and the third at the last file, when only the record is left to write.
    const afterFiles = kill % 3 === 2 ? all.length : Math.floor(random.fraction() * all.length * 0.6);
    const wasAnswered = await cutOff(isUndo ? () => call('turn.undo', { turn }) : putBack, afterFiles);

    const history = await call('changes.history', { session });
    const [now, written] = [onDisk(), differing(from, onDisk())];
    const isWhole = written.length === all.length;
    outcomes[isWhole ? 'all' : written.length > 0 ? 'some' : 'none'] += 1;
    expect(
      written.filter((name) => now[name] !== to[name]),
      'files that are damaged or left over',
    ).toEqual([]);
    expect(isWhole || !wasAnswered, 'a write that was acknowledged is whole').toBe(true);
    expect(
      history.slice(0, -earlier).map(({ paths, isPartial }) => ({ paths: paths.toSorted(), isPartial })),
      'what the history says of it',
    ).toEqual(written.length > 0 ? [{ paths: written, isPartial: !isWhole }] : []);
    expect((await call('turn.changes', { turn })).isUndone).toBe(isUndo === isWhole);

    if (isUndo ? written.length > 0 : !isWhole) await putBack();
    expect(onDisk(), 'the files once they are put back').toEqual(done);
  }
  return outcomes;
}
