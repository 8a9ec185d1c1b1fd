import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { KEPT_EVENTS } from '../../main/foundation/events/event-log';
import { ROOT } from '../support/sandbox';
import { testTeam, type Team } from '../support/team';

const letIn = ({ call, workspace }: Team) =>
  call('integration.create', {
    name: 'bot',
    workspace: workspace.id,
    permissions: ['task.read', 'task.create', 'events.read'],
  });

const [CLIENT_EXAMPLE, SOCKET_EXAMPLE] = Array.from(
  readFileSync(join(ROOT, 'docs/reference/integrations.md'), 'utf8').matchAll(/```js\n([^]*?)```/g),
  ([, code]) => code,
);

test('the documentation’s example of the client passes its types, and gets real Codex’s answer', async () => {
  const { call, workspace, sandbox } = await testTeam();
  const permissions = ['session.create', 'turn.send', 'turn.read'] as const;
  const { token } = await call('integration.create', {
    name: 'bot',
    workspace: workspace.id,
    permissions,
    profiles: ['codex'],
  });
  symlinkSync(ROOT, join(sandbox.folder('node_modules'), 'wheelhouse'));
  const node = (args: string[], WHEELHOUSE_TOKEN = token) =>
    promisify(execFile)(process.execPath, args, { cwd: sandbox.home, env: { ...sandbox.env, WHEELHOUSE_TOKEN } });
  writeFileSync(join(sandbox.home, 'example.mjs'), CLIENT_EXAMPLE);
  const misuse = `
    // @ts-expect-error
    await wheelhouse.call('approval.allow', {});
    // @ts-expect-error
    await wheelhouse.call('send', { session: 'only' });
    // @ts-expect-error
    turn.state === 'done';`;
  writeFileSync(join(sandbox.home, 'example.mts'), CLIENT_EXAMPLE + misuse);
  await node([
    join(ROOT, 'node_modules/typescript/bin/tsc'),
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
    'example.mts',
  ]);

  sandbox.model.script('What does this project do?', ['It sells shoes.']);
  expect((await node(['example.mjs'])).stdout).toBe('completed: It sells shoes.\n');
  expect(await call('session.list', {})).toMatchObject([{ reference: 'https://tickets.example/17' }]);
  await expect(node(['example.mjs'], '')).rejects.toThrow('UNAUTHORIZED');
  await call('integration.revoke', { integration: 'bot' });
  await expect(node(['example.mjs'])).rejects.toThrow('revoked');
});

test('the documentation’s example of the socket runs', async () => {
  const team = await testTeam();
  const { token } = await letIn(team);
  const script = join(team.sandbox.home, 'example.mjs');
  writeFileSync(script, SOCKET_EXAMPLE);
  const running = promisify(execFile)(process.execPath, [script], {
    env: { ...team.sandbox.env, WHEELHOUSE_TOKEN: token },
  });
  await expect.poll(() => team.call('task.list', { purpose: 'automation' })).toHaveLength(1);
  const worker = await team.puppet();
  await team.steer('assign', 'T1', { session: worker.id });
  await worker.complete('T1', { summary: 'All are up to date' });
  expect((await running).stdout).toBe(
    'T1 unassigned, by integration\nT1 assigned, by operator\nT1 complete, by agent\nAll are up to date\n',
  );
  expect((await team.call('integration.list', {}))[0].cursor).toBeGreaterThan(0);
});

test('following events from the command line fails once the cursor is behind what is kept', async () => {
  const team = await testTeam();
  const { token } = await letIn(team);
  const db = new Sqlite(join(team.sandbox.data, 'wheelhouse.db'));
  db.prepare("UPDATE sqlite_sequence SET seq = seq + ? WHERE name = 'events'").run(KEPT_EVENTS);
  db.close();
  await team.create();
  const { code, stdout } = await team.sandbox.run(['events', 'follow', '--json'], {
    extraEnv: { WHEELHOUSE_TOKEN: token },
  });
  expect([code, JSON.parse(stdout).error.code]).toEqual([1, 'CURSOR_EXPIRED']);
});
