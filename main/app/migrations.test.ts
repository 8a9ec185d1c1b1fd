import { mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { testCockpit } from '../../e2e/support/cockpit';
import { ROOT } from '../../e2e/support/sandbox';
import { openStore } from '../foundation/store/database';
import { MIGRATIONS } from './migrations';

/** Dumps of real stores. None is ever changed; a later version adds its own. */
const FIXTURES = join(ROOT, 'e2e/fixtures');

/** Leaves of a store what its first few migrations have a place for. */
async function rewind(path: string, migrations: number) {
  renameSync(path, `${path}.full`);
  const { db } = await openStore(path, MIGRATIONS.slice(0, migrations));
  db.pragma('foreign_keys = OFF');
  db.prepare('ATTACH ? AS newest').run(`${path}.full`);
  const tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'store'").pluck().all();
  for (const table of tables) {
    const columns = db.prepare("SELECT name FROM pragma_table_info(?, 'main')").pluck().all(table).join();
    db.exec(`INSERT INTO ${table} SELECT ${columns} FROM newest.${table}`);
  }
  if (migrations === 1) db.exec("UPDATE approvals SET request = json_remove(request, '$.takes')");
  db.close();
}

test.each(MIGRATIONS.slice(1).map((_sql, index) => index + 1))('a store after migration %i opens whole', async (n) => {
  const cockpit = await testCockpit();
  const ended = await cockpit.start('shell', 'echo last words; exit 3', { title: 'ended' });
  await cockpit.until(ended, { exitCode: 3 });
  const asking = await cockpit.start('practice', 'echo ran-$((1+1))');
  const [request] = await cockpit.pending();
  await cockpit.served().stop();
  await rewind(join(cockpit.sandbox.data, 'wheelhouse.db'), n);

  await cockpit.reopen();
  expect(await cockpit.call('search', { text: 'last words' })).toMatchObject([
    { kind: 'terminal', sessionId: ended, at: expect.closeTo(Date.now(), -6) },
  ]);
  expect(await cockpit.pending()).toMatchObject([{ id: request.id, detail: request.detail }]);
  await expect.poll(() => cockpit.allow(request).then(Boolean, () => false)).toBe(true);
  await cockpit.untilShown(asking, 'ran-2');
});

test.each(readdirSync(FIXTURES))('%s, written by that version, opens whole', async (name) => {
  const { call, sandbox } = await testCockpit(({ home, data }) => {
    mkdirSync(data);
    const db = new Sqlite(join(data, 'wheelhouse.db'));
    db.pragma('foreign_keys = OFF');
    db.exec(readFileSync(join(FIXTURES, name), 'utf8').replaceAll('/sandbox', home)).close();
  });
  expect(await call('workspace.list', {})).toMatchObject([{ path: join(sandbox.home, 'project') }]);
  expect(await call('session.show', { session: '@1' })).toMatchObject({
    title: 'Ended',
    exitCode: 3,
    archivedAt: expect.any(Number),
  });
  expect((await call('session.read', { session: '@1' })).text).toContain('last words');
  expect(await call('approval.history', {})).toMatchObject([
    { state: 'withdrawn' },
    { decision: 'deny', reason: 'Not a command' },
    { decision: 'allow', summary: 'echo héllo', state: 'delivered' },
  ]);
  expect((await call('turn.list', { session: '@2' }))[0]).toMatchObject({ text: 'echo héllo', state: 'completed' });
  expect((await call('task.show', { task: 'T1' })).timeline.map(({ kind }) => kind)).toEqual([
    'create',
    'assign',
    'comment',
  ]);
  expect(await call('rule.list', {})).toMatchObject([{ match: { argv: ['npm', 'test'] } }]);
  expect(await call('job.list', {})).toMatchObject([{ command: 'exit 2', exitCode: 2 }]);
  expect(await call('run.list', {})).toMatchObject([{ state: 'succeeded' }]);
  expect(await call('schedule.list', {})).toMatchObject([{ name: 'Nightly', nextAt: null }]);
  expect(await call('profile.list', {})).toMatchObject([{ name: 'careful' }]);
  expect(await call('preferences.show', {})).toMatchObject({ theme: 'dark' });
  expect(await call('search', { text: 'héllo' })).not.toEqual([]);
  await expect(call('preferences.set', { theme: 'light' }, 'theme')).rejects.toMatchObject({ code: 'KEY_CONFLICT' });
  await call('events.follow', { after: 0 });
});
