import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import type { CommandName } from '../../shared/protocol/commands';
import { ownClient } from '../foundation/api/own-client';
import { systemClock } from '../foundation/clock/clock';
import { dataFolder, prepareDataFolder } from '../foundation/files/data-folder';
import { fixedShell } from '../foundation/shell/user-shell';
import { openStore, type Database } from '../foundation/store/database';
import { NO_TERMINALS } from '../terminals/start/start-host';
import { ALL_MIGRATIONS, assemble } from './assemble';

/**
 * A dump of a store that version 0.1.0 wrote, what that version answered to reads of it, and the keyed writes that it
 * had served. None is ever changed; a later version adds its own.
 */
const fixture = (name: string) => readFileSync(new URL(`../../e2e/fixtures/0.1.0/${name}`, import.meta.url), 'utf8');

interface Recorded {
  name: CommandName;
  input: object;
  key?: string;
  output: object;
}

function releasedStore() {
  const folder = dataFolder({ WHEELHOUSE_HOME: mkdtempSync(join(tmpdir(), 'wh-')) });
  onTestFinished(() => rmSync(folder.home, { recursive: true, force: true }));
  prepareDataFolder(folder);
  const db = new Sqlite(folder.database);
  db.exec(`PRAGMA foreign_keys = OFF; ${fixture('store.sql')}`);
  onTestFinished(() => void db.close());
  return { folder, db };
}

/** Today's features on that store, a moment after its last event. They find no terminal, and no program on the PATH. */
async function upgraded({ readOnly = false, before = '' } = {}) {
  const { folder, db: old } = releasedStore();
  old.exec(before);
  const events = old.prepare<[], { seq: number; at: number; event: string }>('SELECT * FROM events').all();
  old.close();
  const { db } = await openStore(folder.database, ALL_MIGRATIONS);
  const app = assemble({
    ...{ db, folder, appFolder: folder.home, environment: { PATH: folder.bin } },
    shell: fixedShell({ PATH: folder.bin }),
    terminals: NO_TERMINALS.host,
    clock: { ...systemClock(), now: () => events.at(-1)!.at + 1_000 },
    status: {
      ...{ pid: 0, version: '', home: folder.home, userHome: folder.home, tmuxSocket: null, withoutTmux: null },
      ...{ readOnly: readOnly ? 'It only reads' : null, notice: null, diskFull: null },
    },
  });
  onTestFinished(() => app.close().then(() => void db.close()));
  const client = ownClient(app.dispatcher);
  const recorded = (name: string): Recorded[] =>
    fixture(name)
      .replaceAll('"/data/', `"${folder.home}/`)
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  const call = client.call.bind(client);
  const session = async (title: string) => (await call('session.list', {})).find((each) => each.title === title)!;
  const task = async (title: string) => (await call('task.list', {})).find((each) => each.title === title)!;
  return { app, db, call, events, recorded, session, task };
}

const tablesOf = (db: Database) =>
  db.prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name").pluck().all();

test('the released store has something in every table', () => {
  const { db } = releasedStore();
  expect(tablesOf(db).filter((name) => !db.prepare(`SELECT 1 FROM ${name}`).get())).toEqual([]);
});

test('an upgraded store answers as the release did, and has every event', async () => {
  const { call, db, events, recorded, task } = await upgraded({ readOnly: true });
  const reads = recorded('reads.jsonl');
  // The one difference: a brief that could not be sent was in no list, and is now a failed turn.
  const { sessionId } = (await task('Cannot be told')).attempt!;
  const turns = reads.find(({ name, input }) => name === 'turn.list' && Object.values(input).includes(sessionId))!;
  turns.output = [{ state: 'failed', reason: expect.stringContaining('has no "ready" text') }];
  // Actions have been added and reworded since.
  const shortcuts = reads.find(({ name }) => name === 'shortcut.list')!;
  const keys = shortcuts.output.map(({ action, key }: Record<string, string>) =>
    expect.objectContaining({ action, key }),
  );
  shortcuts.output = expect.arrayContaining(keys);
  // Fields may have been added since.
  for (const { name, input, output } of reads)
    expect.soft(await call(name, input), `${name} ${JSON.stringify(input)}`).toMatchObject(output);
  expect((await call('events.list', { after: 0, limit: 1_000 })).events).toMatchObject(
    events.map(({ seq, at, event }) => ({ seq, at, event: JSON.parse(event) })),
  );
  expect(db.pragma('foreign_key_check')).toEqual([]);
});

test('the release’s large requests are still whole when shown, and abridged in lists and events', async () => {
  const command = `echo ${'long '.repeat(5_000)}end`;
  const isCommand = (detail: string) => `${detail} ->> 'kind' = 'command'`;
  const { call } = await upgraded({
    readOnly: true,
    before: `
      UPDATE approvals SET detail = json_set(detail, '$.command', '${command}'),
        request = json_set(request, '$.input.command', '${command}') WHERE ${isCommand('detail')};
      UPDATE events SET event = json_set(event, '$.approval.detail.command', '${command}')
        WHERE ${isCommand("event -> '$.approval.detail'")}`,
  });
  const listed = await call('approval.history', {});
  const large = listed.filter(({ kind }) => kind === 'command');
  expect(large.length).toBeGreaterThan(0);
  for (const { id, abridged, summary } of large) {
    expect(abridged).toBe(true);
    expect(await call('approval.show', { id })).toMatchObject({ summary, detail: { command }, input: { command } });
  }
  const { events } = await call('events.list', { after: 0, limit: 1_000 });
  expect(events.some(({ event }) => event.type === 'approval.saved' && event.approval.abridged)).toBe(true);
  expect(JSON.stringify([listed, events]).includes(command)).toBe(false);
});

test('the release’s sentences become tagged causes', async () => {
  const { call, db, session, task } = await upgraded();
  const ends = {
    ...{ Asleep: 'idle', Stopped: 'stopped', Done: 'exited', Ended: 'failed' },
    ...{ Signalled: 'signal', Lost: 'lost', 'logged-out': 'agent-error', 'echo never': 'run-ended' },
  };
  for (const [title, endKind] of Object.entries(ends))
    expect.soft(await session(title), title).toMatchObject({ endKind });
  const stalls = {
    ...{ 'No result yet': 'no-result', 'On the host': 'no-result', 'Its session has ended': 'session-gone' },
    ...{ 'Cannot be told': 'not-delivered', 'Needs a closed one': 'work-closed' },
  };
  for (const [title, kind] of Object.entries(stalls))
    expect.soft((await task(title)).stall, title).toMatchObject({ kind });
  const column = (sql: string) => db.prepare(sql).pluck().all();
  expect(column("SELECT stallCause FROM turns WHERE state = 'stalled' ORDER BY rowid")).toEqual(['age', 'quiet']);
  expect(column('SELECT DISTINCT outcome FROM approvals WHERE outcome IS NOT NULL ORDER BY 1')).toEqual([
    ...['allow-by-hook', 'allow-in-terminal', 'asker-left', 'delivered'],
    ...['deny-by-hook', 'deny-in-terminal', 'session-ended', 'unconfirmed'],
  ]);

  // This job ended while its pane was on the stage.
  const [pane] = (await call('preferences.show', {})).layout.panels;
  const job = (await call('job.list', {})).find(({ command }) => command.startsWith('until'))!;
  expect(await call('session.show', { session: pane! })).toMatchObject({ process: 'exited' });
  await call('job.delete', { job: job.id });
  await expect(call('session.show', { session: pane! })).rejects.toMatchObject({ code: 'SESSION_NOT_FOUND' });
});

test('an upgraded store has the columns and indexes of a new one', async () => {
  const shapeOf = (db: Database) => ({
    columns: tablesOf(db).map((table) => [
      table,
      db.prepare('SELECT name, type, "notnull", dflt_value, pk FROM pragma_table_info(?) ORDER BY name').all(table),
      db.prepare('SELECT "table", "from", on_delete FROM pragma_foreign_key_list(?) ORDER BY "from"').all(table),
    ]),
    others: db
      .prepare("SELECT type, tbl_name, sql FROM sqlite_schema WHERE type != 'table' ORDER BY tbl_name, sql")
      .all(),
  });
  const { db } = await upgraded();
  const { db: fresh } = await openStore(`${db.name}.fresh`, ALL_MIGRATIONS);
  onTestFinished(() => void fresh.close());
  expect(shapeOf(db)).toEqual(shapeOf(fresh));
});

test('a key that the release served does nothing twice', async () => {
  const { app, call, recorded } = await upgraded();
  const { lastSeq } = app.events;
  for (const { name, input, key, output } of recorded('writes.jsonl'))
    expect.soft(await call(name, input, key), name).toMatchObject(output);
  await expect(call('job.start', { command: 'another' }, 'job')).rejects.toMatchObject({ code: 'KEY_CONFLICT' });
  expect(app.events.lastSeq).toBe(lastSeq);
});

test('what the release left unfinished is taken up', async () => {
  const { app, db, call, session, task } = await upgraded();
  const waiting = db.prepare('SELECT kind, deferred FROM turns WHERE subjectId = ? AND deferred IS NOT NULL');
  expect(waiting.all((await task('Paused')).id)).toEqual([{ kind: 'brief', deferred: 'held' }]);
  expect(waiting.all((await task('Its session has ended')).id)).toEqual([{ kind: 'note', deferred: 'unreachable' }]);

  const [taskId = '', sessionId = ''] = db.prepare<[], string>('SELECT id FROM foreignTasks').pluck().get()!.split(' ');
  expect((await call('relay.reports', { task: taskId, session: sessionId })).reports).toMatchObject([
    { received: expect.any(Number), action: { verb: expect.any(String) } },
  ]);

  await app.load();
  await app.start();
  expect(await session('Asker')).toMatchObject({ process: 'lost' });
  expect(await session('Asleep')).toMatchObject({ process: 'reaped' });
  // Only the ledger knew that the first one's Allow had left.
  expect(await call('approval.history', {})).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ summary: 'echo decided', state: 'unconfirmed' }),
      expect.objectContaining({ summary: 'echo set aside', state: 'pending', parked: true }),
    ]),
  );
  expect((await call('operation.list', {}))[0]).toMatchObject({
    effect: 'unknown',
    reason: 'Wheelhouse closed before the reply came',
  });
});

test('a store from before the release is refused, and left as it is', async () => {
  const { folder, db } = releasedStore();
  db.exec('PRAGMA user_version = 6').close();
  const before = readFileSync(folder.database);
  await expect(openStore(folder.database, ALL_MIGRATIONS)).rejects.toMatchObject({
    code: 'STORE_UNKNOWN',
    message: expect.stringContaining('too old'),
  });
  expect(readFileSync(folder.database).equals(before)).toBe(true);
});
