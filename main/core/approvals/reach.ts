import { readlink } from 'node:fs/promises';
import { join, parse, resolve, sep } from 'node:path';
import { expandHome } from '../../foundation/files/files';

// As many as Linux follows.
const MAX_LINKS = 40;
// Followed, it would lead to this process's folder and files, not to those of the command.
const OWN_PROCESS = /^\/proc\/(thread-)?self$/;
const SEPARATORS = sep === '/' ? '/' : /[/\\]/;

/** Walks a path as the kernel does. Unlike `realpath`, it follows a link to a file that does not exist yet. */
export async function walk(from: string, path: string, links = { followed: 0 }): Promise<string> {
  const { root } = parse(path);
  let at = resolve(from, root);
  for (const name of path.slice(root.length).split(SEPARATORS)) {
    if (OWN_PROCESS.test(at)) break;
    const next = join(at, name);
    const target =
      links.followed < MAX_LINKS && !OWN_PROCESS.test(next) ? await readlink(next).catch(() => null) : null;
    if (target !== null) links.followed += 1;
    at = target === null ? next : await walk(at, target, links);
  }
  return at;
}

/** Where an absolute path really leads. */
export const realLocation = (path: string): Promise<string> => walk(path, path);

/** Where a path may lead from a real folder. Some programs drop `..` before they follow links, and some after. */
export async function destinationsOf(path: string, cwd: string): Promise<string[]> {
  // Some programs expand ~ themselves. Another user's home is not looked up: it is outside either way.
  const spellings = [...new Set([path, expandHome(path).replace(/^~/, `${sep}~`)])];
  const ways = spellings.flatMap((given) => [
    walk(cwd, given),
    ...(given.includes('..') ? [realLocation(resolve(cwd, given))] : []),
  ]);
  return [...new Set(await Promise.all(ways))];
}

/** Every part of an argument that a program might take as a path: `a`, `--out=a`, `a:b`, `@a`, `-oa`. */
export function pathsIn(argument: string): string[] {
  if (/^https?:\/\/(?!.*\.\.)/.test(argument)) return [];
  const flags = /^-([A-Za-z\d]{1,30})/.exec(argument)?.[1] ?? '';
  const afterFlag = Array.from(flags, (_flag, index) => argument.slice(index + 2));
  const value = argument.slice(argument.indexOf('=') + 1);
  return [...new Set([argument, value, ...afterFlag, ...argument.split(/[=:,@]/)])].filter(Boolean);
}
