// Stands in for `wheelhouse pipe`. It answers each call from ~/mock.json, and writes the calls to ~/mock.log.
import { appendFileSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import process from 'node:process';
import { createInterface } from 'node:readline';

const say = (line) => process.stdout.write(`${typeof line === 'string' ? line : JSON.stringify(line)}\n`);

say('wheelhouse pipe ready');
for await (const line of createInterface(process.stdin)) {
  appendFileSync(join(homedir(), 'mock.log'), `${line}\n`);
  const { id, name } = JSON.parse(line);
  const { results, before = {} } = JSON.parse(readFileSync(join(homedir(), 'mock.json'), 'utf8'));
  (before[name] ?? []).forEach(say);
  if (name in results) say({ type: 'result', id, value: results[name] });
  else say({ type: 'error', id, error: { code: 'UNKNOWN_COMMAND', message: `There is no command "${name}".` } });
}
