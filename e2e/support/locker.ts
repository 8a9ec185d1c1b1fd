import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, type Sandbox } from './sandbox';

export const LOCKER = join(ROOT, 'e2e/support/locker.py');

export const LOCKER_MANIFEST = {
  name: 'locker',
  aliases: ['lk'],
  launch: ['python3', LOCKER, '--id', '{id}'],
  resume: ['python3', LOCKER, '--id', '{id}'],
  identity: { source: 'linux-flock-owner', folder: '~/.locker' },
  hooks: true,
  ready: 'ready>',
};

export function addPlugin(sandbox: Sandbox, file: string, content: object | string) {
  mkdirSync(join(sandbox.data, 'plugins'), { recursive: true });
  writeFileSync(join(sandbox.data, 'plugins', file), typeof content === 'string' ? content : JSON.stringify(content));
}
