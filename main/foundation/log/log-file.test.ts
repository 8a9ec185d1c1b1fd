import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../e2e/support/cockpit';
import { newToken } from '../crypto/secrets';
import { appendToLog } from './log-file';
import { redact } from './redact';

test('a log is rotated by day and by size, and kept for 14 days', async () => {
  const folder = (await testSandbox()).folder('logs');
  const path = join(folder, 'w.log');
  const write = (name: string, text: string, daysAgo: number) => {
    const at = new Date(Date.now() - daysAgo * 86_400_000);
    writeFileSync(join(folder, name), text);
    utimesSync(join(folder, name), at, at);
  };
  write('w.log.1', 'too old', 15);
  write('w.log.2', 'kept', 13);
  write('w.log', 'two days ago', 2);
  appendToLog(path, 'x'.repeat(5 * 1024 * 1024));
  appendToLog(path, 'now');
  const starts = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8').slice(0, 12));
  expect(starts.sort()).toEqual(['kept', 'now', 'two days ago', 'xxxxxxxxxxxx']);
});

test.each([
  ['fetch https://me:%s@example.com/x', 'hunter2'],
  ['Authorization: Bearer %s', 'abc.def.ghi'],
  ['ANTHROPIC_API_KEY=%s claude', 'plain'],
  ['{"password": "%s"}', 'hunter2'],
  ['the key %s is wrong', 'sk-ant-0000000000000000'],
  ['unknown %s.', newToken()],
])('a secret is hidden in: %s', (form, secret) => {
  const { msg } = JSON.parse(redact(JSON.stringify({ msg: form.replace('%s', secret) })));
  expect(msg).toContain('[redacted]');
  expect(msg).not.toContain(secret);
});

test('a redacted line is still JSON, and ids are left as they are', () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom('token', '=', '": "', '\\', '\n', '://', '@', 'a'.repeat(42)));
  fc.assert(
    fc.property(fc.array(piece), fc.uuid(), (pieces, id) => {
      expect(JSON.parse(redact(JSON.stringify({ id, msg: pieces.join('') }))).id).toBe(id);
    }),
  );
});
