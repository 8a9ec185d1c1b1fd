import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { expect } from 'vitest';
import { testCockpit, withoutTmux, type TestCockpit } from '../../support/cockpit';
import { addHost } from '../../support/linked';
import { TMUX, type Sandbox } from '../../support/sandbox';
import { contenders, PROMPT, type App } from './apps';
import { addTray } from './tray';

export const FLOOD_LINES = 200_000;

/** 20 MB of numbered, coloured lines. */
export function writeFlood(sandbox: Sandbox) {
  const line = (number: number) =>
    `\x1b[3${(number % 6) + 1}m${String(number).padStart(7, '0')}\x1b[m ${'the quick brown fox '.repeat(4)}done.\n`;
  const path = join(sandbox.home, 'flood');
  writeFileSync(path, Array.from({ length: FLOOD_LINES }, (_line, index) => line(index + 1)).join(''));
  return path;
}

/** Each key's time until its echo is drawn. The pauses are uneven, so that keys fall anywhere within a frame. */
export async function echoTimes(app: App, count: number) {
  const times: number[] = [];
  for (let key = 0; key < count; key++) {
    await delay(40 + Math.random() * 34);
    times.push(await app.time(() => app.press('a'), `[$#] a{${(key % 40) + 1}} *$`));
    if (key % 40 === 39 || key === count - 1) await app.time(() => app.press('u', { control: true }), PROMPT);
  }
  return times;
}

/** Clicks a session in the rail, and waits for its prompt. */
export async function show(app: App, title: string, prompt: string) {
  const row = `.session-row .rail-target[title^="${title}\\a "]`;
  await expect.poll(() => app.evaluate(`document.querySelector(${JSON.stringify(row)}) !== null`)).toBe(true);
  await app.time(() => app.click(row), prompt);
  // The next launch starts from the layout, which is saved a moment later.
  await delay(500);
}

/** Adds `count` copies of a row. `changes` are SQL expressions by column, in which `n` counts from 1. */
export function copyRow(
  db: Sqlite.Database,
  table: string,
  where: string,
  count: number,
  changes: Record<string, string>,
) {
  const columns = (db.pragma(`table_info(${table})`) as { name: string }[]).map(({ name }) => name);
  db.exec(`WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${count})
    INSERT INTO ${table} SELECT ${columns.map((column) => changes[column] ?? column).join()}
    FROM (SELECT * FROM ${table} WHERE ${where} LIMIT 1), numbers`);
}

export function editStore(sandbox: Sandbox, edit: (db: Sqlite.Database) => void) {
  const db = new Sqlite(join(sandbox.data, 'wheelhouse.db'));
  db.transaction(edit)(db);
  db.close();
}

export function addArchived(db: Sqlite.Database, model: string, count: number) {
  copyRow(db, 'sessions', `id = '${model}'`, count, {
    number: 'NULL',
    id: "'old-' || n",
    tokenHash: "'token-' || n",
    title: "'Earlier work ' || n",
    process: "'exited'",
    lastActivityAt: 'createdAt - n * 60000',
    archivedAt: 'createdAt - n * 60000',
  });
}

/** Starts a shell under a holder, which it keeps when the cockpit has tmux again. */
async function addHeld(cockpit: TestCockpit) {
  await cockpit.start('shell', undefined, { title: 'held', cwd: cockpit.sandbox.folder('held') });
  await cockpit.served().stop();
  cockpit.sandbox.env.WHEELHOUSE_TMUX = TMUX;
  await cockpit.reopen();
}

/** A data folder with that many sessions running in tmux, its hosts added, and no cockpit. The first shell is on the stage. */
export async function stage({
  held = false,
  shells = 1,
  claudes = 0,
  codexes = 0,
  archived = 0,
  hosts = 0,
  shellsPerHost = 1,
  withTray = false,
} = {}) {
  const cockpit = await testCockpit(held ? withoutTmux : undefined);
  if (held) await addHeld(cockpit);
  const { sandbox, project } = cockpit;
  const ids: string[] = [];
  for (let count = 0; count < shells; count++)
    ids.push(await cockpit.start('shell', undefined, { title: `sh${count}` }));
  for (const agent of [...Array(claudes).fill('claude'), ...Array(codexes).fill('codex')])
    await cockpit.until(await cockpit.start(agent), { activity: 'idle', identity: { outcome: 'verified' } });
  for (let number = 0; number < hosts; number++) {
    const host = await addHost(cockpit, `host${number}`, { direct: true });
    const cwd = host.sandbox.folder('remote');
    for (let count = 0; count < shellsPerHost; count++)
      await host.start('shell', undefined, { cwd, title: `${host.name}-sh${count}` });
  }
  await cockpit.call('preferences.set', { layout: { panels: [ids[0]], sizes: [100], focused: ids[0] } });
  const panes = await Promise.all(ids.map(async (id) => (await cockpit.show(id)).pane!.id));
  await cockpit.served().stop();
  if (archived > 0) editStore(sandbox, (db) => addArchived(db, ids[0], archived));
  const tmuxServer = Number(sandbox.tmux('display', '-p', '#{pid}'));
  const tray = withTray ? await addTray(sandbox) : undefined;
  return { sandbox, project, shells: ids, panes, tmuxServer, tray, ...(await contenders(sandbox, project, ids[0])) };
}
