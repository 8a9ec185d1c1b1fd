import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { testCockpit } from '../../e2e/support/cockpit';
import { ROOT } from '../../e2e/support/sandbox';

/** Dumps of real stores. None is ever changed; a later version adds its own. */
const FIXTURES = join(ROOT, 'e2e/fixtures');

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
