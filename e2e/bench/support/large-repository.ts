import { setTimeout as delay } from 'node:timers/promises';
import { repository, writeFiles } from '../../support/repository';
import type { Sandbox } from '../../support/sandbox';

export const pathOfFile = (index: number) =>
  `package${Math.floor(index / 1_000)}/module${Math.floor(index / 20) % 50}/file${index}.ts`;

export const contentOfFile = (index: number, edit = '') =>
  Array.from(
    { length: 30 },
    (_line, line) => `export const value${line} = ${index}${line % 20 === 5 ? edit : ''};\n`,
  ).join('');

/** Files of 30 lines, 20 in a folder, packed as after a clone. */
export async function largeRepository(sandbox: Sandbox, count: number, name = 'large') {
  const repo = repository(sandbox, name);
  repo.git('config', 'gc.auto', '0');
  for (let index = 0; index < count; index++) writeFiles(repo.path, { [pathOfFile(index)]: contentOfFile(index) });
  // Git reads again any file that is as young as its index.
  await delay(1_100);
  repo.git('add', '--all');
  repo.git('commit', '--quiet', '--message=Add everything');
  repo.git('gc', '--quiet');
  return repo;
}
