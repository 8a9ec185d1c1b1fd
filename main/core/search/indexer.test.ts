import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test, vi } from 'vitest';
import { testSandbox } from '../../../e2e/support/cockpit';
import { ALL_MIGRATIONS } from '../../app/assemble';
import { systemClock } from '../../foundation/clock/clock';
import { EventLog } from '../../foundation/events/event-log';
import { openStore } from '../../foundation/store/database';
import { Receipts } from '../../foundation/store/receipts';
import { Indexer } from './indexer';
import { INDEX_SCHEMA, TextIndex } from './text-index';

test('searching again makes no new statements, whose native memory would pile up', async () => {
  const { db: store } = await openStore(join((await testSandbox()).home, 'store.db'), ALL_MIGRATIONS);
  const db = new Sqlite().exec(INDEX_SCHEMA);
  const events = new EventLog(store, systemClock(), new Receipts(store, systemClock()));
  function deleteAndSearch(id: string) {
    events.forget(id);
    events.commit((emit) => emit({ type: 'session.removed', id, workspaceId: null }));
    const index = new TextIndex(db);
    new Indexer(store, db, index).catchUp();
    index.find({ kind: 'terminal', words: [id], limit: 10 });
  }
  // The first builds the index, and the second is the first to follow events.
  for (const id of ['first', 'second']) deleteAndSearch(id);

  const spies = [store, db].flatMap((each) => [vi.spyOn(each, 'prepare'), vi.spyOn(each, 'pragma')]);
  deleteAndSearch('third');
  expect(spies.flatMap(({ mock }): unknown[] => mock.calls)).toEqual([]);
});
