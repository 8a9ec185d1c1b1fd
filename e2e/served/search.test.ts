import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failsWith, testCockpit, type TestCockpit } from '../support/cockpit';
import { bash } from '../support/scripted-model';

const found = async (cockpit: TestCockpit, text: string) =>
  (await cockpit.call('search', { text })).map(({ kind, snippet }) => `${kind}: ${snippet}`);

async function printing(cockpit: TestCockpit, text: string, title = 'printer') {
  writeFileSync(join(cockpit.project, 'text'), `${text}\nthe end\n`);
  const session = await cockpit.start('shell', 'cat text', { title });
  await cockpit.untilShown(session, 'the end');
  return session;
}

test('titles, prompts, replies, requests and terminal text are found, live and archived', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('feed the quokka', [bash('touch quokka.txt')], ['The quokka has eaten.']);
  const session = await cockpit.start('claude', undefined, { title: 'Quokka care' });
  const turn = await cockpit.send(session, 'feed the quokka');
  const [request] = await cockpit.pending();
  await cockpit.allow(request);
  await cockpit.untilTurn(turn.id, { result: { message: 'The quokka has eaten.' } });

  const everyKind = (archived: boolean) =>
    expect.arrayContaining(
      [
        { kind: 'title', id: session, snippet: 'Quokka care' },
        { kind: 'prompt', id: turn.id, snippet: 'feed the quokka' },
        { kind: 'reply', id: turn.id, snippet: 'The quokka has eaten.' },
        { kind: 'approval', id: request.id, snippet: 'touch quokka.txt' },
        { kind: 'terminal', id: session },
      ].map((hit) => expect.objectContaining({ ...hit, sessionRef: '@1', archived })),
    );
  expect(await cockpit.sandbox.cli('search', 'QUOKKA')).toEqual(everyKind(false));
  await cockpit.call('session.stop', { session });
  await cockpit.call('session.archive', { session });
  await cockpit.kill();
  await cockpit.reopen();
  expect(await cockpit.sandbox.cli('search', 'quokka')).toEqual(everyKind(true));

  await cockpit.call('session.rename', { session, title: 'Wombat care' });
  expect(await found(cockpit, 'care womb')).toEqual(['title: Wombat care']);
  expect(await found(cockpit, 'quokka care')).toEqual([]);
});

test('any script is found, and punctuation is text like any other', async () => {
  const cockpit = await testCockpit();
  const lines = {
    ログイン: 'ログイン画面を修正しました',
    库: '数据库连接失败',
    오류: '로그인오류가 발생했습니다',
    ОШИБКА: 'ошибка сборки',
    الملف: 'تعذر فتح الملف',
    ภาษา: 'ทดสอบภาษาไทย',
    'creme brulee': 'Crème brûlée',
    '🚀': 'shipped 🚀 today',
    'c++': 'written in C++',
    '"a" NOT (b*': 'say "a" NOT (b* twice',
    '100%_': 'at 100%_done',
    "--force it's": "it's git push --force",
  };
  await printing(cockpit, `${Object.values(lines).join('\n')}\nat 1000 done`);
  for (const [query, line] of Object.entries(lines)) expect(await found(cockpit, query)).toEqual([`terminal: ${line}`]);

  const awkward = fc.string({
    unit: fc.oneof(fc.constantFrom(...'"\'*^:(){}+-%_\\ \0'), fc.string({ unit: 'binary' })),
  });
  const findsNothing = async (text: string) =>
    (await cockpit.call('search', { text: `absent ${text}`, quick: true })).length === 0;
  await fc.assert(fc.asyncProperty(awkward, findsNothing));
});

test('a damaged index is built again', async () => {
  const cockpit = await testCockpit();
  await printing(cockpit, 'a rare axolotl');
  expect(await found(cockpit, 'axolotl')).toHaveLength(1);
  await cockpit.served().stop();
  writeFileSync(join(cockpit.sandbox.data, 'search.db'), 'not a database'.repeat(1_000));
  await cockpit.reopen();
  expect(await found(cockpit, 'axolotl')).toEqual(['terminal: a rare axolotl']);
});

test('deleting a session erases its text from every file of the data folder', async () => {
  const cockpit = await testCockpit();
  const session = await printing(cockpit, 'a secret pangolin', 'pangolin notes');
  await printing(cockpit, 'a public aardvark');
  await cockpit.call('session.keep-file', { session, name: 'a.png', content: btoa('pangolin') });
  expect(await found(cockpit, 'pangolin')).toHaveLength(2);
  const filesWith = (text: string) =>
    readdirSync(cockpit.sandbox.data, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text))
      .map(({ name }) => name);
  expect(filesWith('pangolin')).not.toEqual([]);

  await cockpit.call('session.stop', { session });
  await cockpit.call('session.delete', { session });
  await expect.poll(() => filesWith('pangolin')).toEqual([]);
  expect(await found(cockpit, 'pangolin')).toEqual([]);
  expect(await found(cockpit, 'aardvark')).toHaveLength(1);
});

test('retention deletes only sessions that are archived, ended and old enough', async () => {
  const cockpit = await testCockpit();
  const ids: Record<string, string> = {};
  for (const title of ['old', 'old but running', 'old but not archived', 'recent']) {
    const session = (ids[title] = await printing(cockpit, `tapir ${title}`, title));
    if (!title.includes('running')) await cockpit.call('session.stop', { session });
    if (!title.includes('not archived')) await cockpit.call('session.archive', { session });
  }
  const { path } = await cockpit.call('session.keep-file', { session: ids.old, name: 'a.png', content: 'AAAA' });
  await cockpit.served().stop();
  const db = new Sqlite(join(cockpit.sandbox.data, 'wheelhouse.db'));
  const aged = (column: string) => `${column} = ${column} - 31 * 86400000`;
  db.exec(`UPDATE sessions SET ${aged('archivedAt')}, ${aged('lastActivityAt')} WHERE title LIKE 'old%'`).close();
  await cockpit.reopen();
  expect(await found(cockpit, 'tapir')).toHaveLength(4);

  const shorten = (...more: string[]) => cockpit.sandbox.cli('preferences', 'set', '--retention-days=30', ...more);
  expect(await shorten()).toMatchObject(failsWith('WOULD_DELETE_SESSIONS', '--delete-sessions 1'));
  expect(await cockpit.call('preferences.show', {})).toMatchObject({ retentionDays: 0 });
  await shorten('--delete-sessions=1');
  await expect
    .poll(async () => (await found(cockpit, 'tapir')).sort())
    .toEqual(['old but not archived', 'old but running', 'recent'].map((title) => `terminal: tapir ${title}`));
  expect(existsSync(path)).toBe(false);
});
