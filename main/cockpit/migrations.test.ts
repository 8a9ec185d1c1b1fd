import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit } from '../../e2e/support/cockpit';
import { openStore } from '../store/database';
import { MIGRATIONS } from './migrations';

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
