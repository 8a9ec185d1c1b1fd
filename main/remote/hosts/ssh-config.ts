import { readdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { minimatch } from 'minimatch';
import { HostName } from '../../../shared/features/hosts/model';
import { expandHome } from '../../foundation/files/files';

const DIRECTIVE = /^\s*(host|include)(?:\s*=\s*|\s+)([^#\r\n]*)/gim;

async function includedFiles(pattern: string, folder: string): Promise<string[]> {
  const path = resolve(folder, expandHome(pattern));
  const names = await readdir(dirname(path)).catch(() => []);
  return minimatch.match(names.sort(), basename(path)).map((name) => join(dirname(path), name));
}

/** The names that an SSH config gives, to suggest. What each stands for is for ssh alone to work out. */
export async function configuredNames(folder = join(homedir(), '.ssh')): Promise<string[]> {
  const names = new Set<string>();
  const files = new Set([join(folder, 'config')]);
  for (const file of files) {
    for (const [, keyword = '', rest = ''] of (await readFile(file, 'utf8').catch(() => '')).matchAll(DIRECTIVE)) {
      for (const word of (rest.match(/"[^"]*"|\S+/g) ?? []).map((each) => each.replaceAll('"', ''))) {
        if (keyword.toLowerCase() === 'include') for (const each of await includedFiles(word, folder)) files.add(each);
        else if (HostName.safeParse(word).success) names.add(word);
      }
    }
  }
  return [...names];
}
