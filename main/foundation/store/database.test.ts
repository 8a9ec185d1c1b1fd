import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../e2e/support/cockpit';
import { ALL_MIGRATIONS } from '../../app/assemble';
import { systemClock } from '../clock/clock';
import { EventLog } from '../events/event-log';
import { openStore } from './database';
import { Receipts } from './receipts';

const FIRST = "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')";
const storePath = async () => join((await testSandbox()).home, 'store.db');

test('a migration is preceded by a backup, and one that fails changes nothing', async () => {
  const path = await storePath();
  (await openStore(path, { notes: [FIRST] })).db.close();
  await expect(openStore(path, { notes: [FIRST, 'DELETE FROM notes; NOT SQL'] })).rejects.toThrow();
  const { db } = await openStore(path, { notes: [FIRST, 'ALTER TABLE notes ADD COLUMN added INTEGER DEFAULT 1'] });
  expect(db.prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept', added: 1 }]);
  expect(new Sqlite(`${path}.before-migration-2`).prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept' }]);
  expect(
    ['journal_mode', 'synchronous', 'fullfsync', 'foreign_keys'].map((name) => db.pragma(name, { simple: true })),
  ).toEqual(['wal', 2, 1, 1]);
});

test('events are heard only after their change commits, and never when it does not', async () => {
  const { db } = await openStore(await storePath(), ALL_MIGRATIONS);
  const events = new EventLog(db, systemClock(), new Receipts(db, systemClock()));
  const heard: unknown[] = [];
  events.subscribe(({ event }) => heard.push([event, db.inTransaction]));
  const remove = (id: string) => events.commit((emit) => emit({ type: 'workspace.removed', id }));

  expect(() =>
    events.commit(() => {
      remove('undone');
      throw new Error('failed');
    }),
  ).toThrow('failed');
  events.commit(() => remove('done'));
  expect(heard).toEqual([[{ type: 'workspace.removed', id: 'done' }, false]]);
  expect(events.lastSeq).toBe(1);
});
