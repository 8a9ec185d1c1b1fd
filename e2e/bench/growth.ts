import { statSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { expect, test } from 'vitest';
import { testCockpit } from '../in-process/support/cockpit';
import { writeLongLog } from '../support/claude-log';
import { sourceText } from '../support/requests';
import { report } from './support/report';

const MB = 1_000_000;
const megabytes = (bytes: number) => (bytes / MB).toFixed(2);

test.each([
  [3_000, 19_000],
  [20, 5 * MB],
])('%i writes of %i bytes', async (count, bytes) => {
  const { call, start, terminalOf, project, sandbox, db } = await testCockpit();
  const session = await start('stand-in');
  await call('rule.add', { cwd: project, edit: '**' });
  const { agent } = await terminalOf(session);
  for (let n = 0; n < count; n++) await agent.requestWrite(join(project, `file-${n}.ts`), sourceText(bytes));
  db().pragma('wal_checkpoint(TRUNCATE)');
  const name = `${count} writes, ${megabytes(count * bytes)} MB in all`;
  report(`${name}: the store, MB`, megabytes(statSync(join(sandbox.data, 'wheelhouse.db')).size));
  for (const command of ['snapshot', 'approval.history'] as const)
    report(`${name}: ${command}, MB`, megabytes(JSON.stringify(await call(command, {})).length));
});

test.each([100, 1_000])('importing %i conversations', async (count) => {
  const { call, project: cwd, sandbox } = await testCockpit();
  for (let n = 0; n < count; n++) writeLongLog(sandbox.home, cwd, `Conversation ${n}`, 1);
  const stalls = monitorEventLoopDelay();
  stalls.enable();
  const before = process.cpuUsage();
  await call('session.import', { cwd });
  const { user, system } = process.cpuUsage(before);
  await call('status', {});
  stalls.disable();
  await expect
    .poll(async () => (await call('session.list', {})).every(({ latest }) => latest), { interval: 1_000 })
    .toBe(true);
  report(`Importing ${count} conversations, CPU ms`, ((user + system) / 1_000).toFixed(0));
  report(`Importing ${count} conversations, longest stall, ms`, (stalls.max / 1e6).toFixed(0));
});
