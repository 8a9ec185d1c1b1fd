// The thread that keeps the search index. Nothing in the index is the only copy, so a bad one is built again.
import { rmSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { openPrivately, openStoreForReading, SMALL_CACHE, type Database } from '../../foundation/store/database';
import { platform } from '../../platform/platform';
import { Indexer } from './indexer';
import { snippetOf } from './snippet';
import { INDEX_SCHEMA, INDEX_VERSION, TextIndex, type Found, type Query } from './text-index';
import { indexTranscripts } from './transcript-indexer';

export interface WorkerPaths {
  store: string;
  /** Null keeps the index in memory. */
  index: string | null;
}

/** For each query, its documents with the text cut down to a snippet. */
export type WorkerReply = Found[][];

const paths = workerData as WorkerPaths;
const store = openStoreForReading(paths.store);
let db: Database | undefined;

if (platform.hasThreadPriority) setPriority(constants.priority.PRIORITY_LOW);

function openIndex(): Database {
  db = paths.index === null ? new Sqlite() : openPrivately(paths.index);
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
  db.pragma(SMALL_CACHE);
  const version = db.pragma('user_version', { simple: true });
  if (version === 0) db.exec(`BEGIN; ${INDEX_SCHEMA} COMMIT`);
  else if (version !== INDEX_VERSION) throw new Error('The index is of another version.');
  return db;
}

async function answer(queries: Query[]): Promise<WorkerReply> {
  const open = db ?? openIndex();
  const index = new TextIndex(open);
  const indexer = new Indexer(store, open, index);
  if (!indexer.canCatchUp()) throw new Error('The index is too far behind the store.');
  indexer.catchUp();
  // The history's search need not wait for a long log.
  if (queries.length === 0 || queries.some(({ kind }) => kind === 'conversation'))
    await indexTranscripts(store, open, index);
  return queries.map((query) =>
    index.find(query).map((found) => ({ ...found, text: snippetOf(found.text, query.words) })),
  );
}

function discardIndex(): void {
  db?.close();
  db = undefined;
  if (paths.index) for (const suffix of ['', '-wal', '-shm']) rmSync(paths.index + suffix, { force: true });
}

parentPort?.on('message', (queries: Query[] | 'close') => {
  if (queries === 'close') {
    for (const each of [db, store, parentPort]) each?.close();
    return;
  }
  // A second failure is unhandled, which ends the thread and reaches the caller.
  void answer(queries)
    .catch(() => {
      discardIndex();
      return answer(queries);
    })
    .then((reply) => parentPort?.postMessage(reply));
});
