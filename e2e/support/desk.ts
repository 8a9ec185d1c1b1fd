import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '../../shared/protocol/client';
import { writeFiles } from './repository';
import { readIfThere, ROOT, type Sandbox } from './sandbox';

export const WAYS = ['command', 'stdio', 'http'] as const;
export const TICKET = { adapter: 'desk', input: { title: 'Broken $(lamp)' } };
const STEPS = ['execute', 'query', 'identity'];

/** Registers the ticket desk as the adapter `desk`, as an operator would. Its server ends with the sandbox, or else with the tests. */
export async function registerDesk(
  sandbox: Pick<Sandbox, 'home' | 'data' | 'env' | 'cli'>,
  way: (typeof WAYS)[number] = 'command',
  terms = {},
) {
  const folder = join(sandbox.home, 'desk');
  const steer = (files: Record<string, string>) => writeFiles(folder, files);
  const argv = (last: string) => [process.execPath, join(ROOT, 'e2e/support/ticket-desk.mjs'), folder, last];
  const steps = <Value>(valueOf: (step: string) => Value) =>
    Object.fromEntries(STEPS.map((step) => [step, valueOf(step)]));
  steer({ token: 'first\n' });
  if (way === 'http')
    spawn(process.execPath, argv('http').slice(1), { env: sandbox.env, stdio: ['pipe', 'ignore', 'ignore'] });
  while (way === 'http' && !readIfThere(folder, 'url')) await delay(20);
  const server =
    way === 'http' ? { url: readIfThere(folder, 'url'), tokenFile: join(folder, 'token') } : { command: argv('stdio') };

  let digests: Record<string, string> = {};
  function write(changes = {}) {
    const reach =
      way === 'command'
        ? { command: steps(argv) }
        : { mcp: { ...server, ...steps((tool) => ({ tool, digest: digests[tool] })) } };
    const receipts = {
      account: 'user.login',
      key: { input: 'key', receipt: 'key' },
      receipt: 'ticket',
      matches: { title: 'title' },
    };
    writeFiles(sandbox.data, {
      'adapters/desk.json': JSON.stringify({ name: 'desk', version: 1, ...reach, ...receipts, ...terms, ...changes }),
    });
  }
  write();
  digests = await sandbox.cli('operation', 'inspect', 'desk');
  write();
  const count = (name: string) => readIfThere(folder, name)?.split('\n').filter(Boolean).length ?? 0;
  return { steer, write, tickets: () => count('tickets'), calls: () => count('calls') };
}

/** Takes a new step for an operation, at its present revision. */
export async function recover({ call }: Pick<Client, 'call'>, verb: 'reconcile' | 'resume', { id }: { id: string }) {
  const { revision } = await call('operation.get', { operation: id });
  return call(`operation.${verb}`, { operation: id, revision, action: randomUUID() });
}
