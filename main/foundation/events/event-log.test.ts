import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { systemClock } from '../clock/clock';
import { Receipts } from '../store/receipts';
import { EventLog } from './event-log';

function emptyLog() {
  const db = new Sqlite(':memory:');
  db.exec('CREATE TABLE events (seq INTEGER PRIMARY KEY AUTOINCREMENT, at, subject, origin, event)');
  return new EventLog(db, systemClock(), new Receipts(db, systemClock()));
}

function fail(): never {
  throw new Error('A faulty listener');
}

test('a listener that throws costs neither the other listeners nor the committer anything', () => {
  const events = emptyLog();
  const heard: number[] = [];
  events.subscribe(fail);
  events.subscribe(({ seq }) => heard.push(seq));
  const result = events.commit((emit) => {
    emit({ type: 'agents.changed' });
    emit({ type: 'phone.changed' });
    return 'done';
  });
  expect([result, heard]).toEqual(['done', [1, 2]]);
});

test('a wait whose condition throws fails with that error', async () => {
  const events = emptyLog();
  const waiting = events.until(() => events.lastSeq > 0 && fail(), undefined, new AbortController().signal);
  events.commit((emit) => emit({ type: 'agents.changed' }));
  await expect(waiting).rejects.toThrow('A faulty listener');
});

test('only progress skips the wait for the disk, and not what a listener commits because of it', () => {
  const db = new Sqlite(':memory:');
  db.exec('PRAGMA synchronous = FULL; CREATE TABLE events (seq INTEGER PRIMARY KEY, at, subject, origin, event)');
  const events = new EventLog(db, systemClock(), new Receipts(db, systemClock()));
  const waits: boolean[] = [];
  const note = () => waits.push(db.pragma('synchronous', { simple: true }) === 2);
  events.subscribe(() => events.commit(note));
  events.commit((emit) => (note(), emit({ type: 'agents.changed' })), { isProgress: true });
  events.commit(() => events.commit(note, { isProgress: true }));
  expect(() => events.commit(fail, { isProgress: true })).toThrow('faulty');
  events.commit(note);
  expect(waits).toEqual([false, true, true, true]);
});
