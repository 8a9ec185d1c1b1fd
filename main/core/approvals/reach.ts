import { AsyncLocalStorage } from 'node:async_hooks';
import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, parse, resolve, sep } from 'node:path';
import { expandHome } from '../../foundation/files/files';
import { platform } from '../../platform/platform';
import { isNetworkPath, openedName } from '../../platform/windows-paths';

// As many as Linux follows.
const MAX_LINKS = 40;
// Followed, it would lead to this process's folder and files, not to those of the command.
const OWN_PROCESS = /^\/proc\/(thread-)?self$/;
const SEPARATORS = sep === '/' ? '/' : /[/\\]/;

const knownLinks = new AsyncLocalStorage<Map<string, Promise<string | null>>>();

/** Past requests share most of their paths, so a pass over them reads each link once. Not for a request that waits. */
export function readingLinksOnce<Result>(pass: () => Promise<Result>): Promise<Result> {
  // Before Node 24, every promise in the process is slower for as long as the storage is enabled.
  return knownLinks.run(new Map(), pass).finally(() => knownLinks.disable());
}

function targetOf(path: string): Promise<string | null> {
  const known = knownLinks.getStore();
  const target = known?.get(path) ?? readlink(path).catch(() => null);
  known?.set(path, target);
  return target;
}

/** Any other answer of `realpath` is of no use: it may have passed through this process's own /proc. */
const hasNoLink = async (path: string): Promise<boolean> => (await realpath(path).catch(() => null)) === path;

/** How many of the names lead from a folder through no link, as far as two look-ups show: the last is often new. */
async function linklessCount(folder: string, names: string[]): Promise<number> {
  // A pass already knows most links.
  if (knownLinks.getStore()) return 0;
  const plain = names.includes('..') ? names.indexOf('..') : names.length;
  for (const count of [plain, plain - 1])
    if (count > 1 && (await hasNoLink(join(folder, names.slice(0, count).join(sep))))) return count;
  return 0;
}

/** A path with no link, in the case that it has on disk and without short names such as `SECRET~1`. */
const spelledOut = (path: string): Promise<string> =>
  realpath(path).catch(async () =>
    dirname(path) === path ? path : join(await spelledOut(dirname(path)), basename(path)),
  );

/** Walks a path as the kernel does. Unlike `realpath`, it follows a link to a file that does not exist yet. */
export async function walk(from: string, path: string, links = { followed: 0 }): Promise<string> {
  const { root } = parse(path);
  const start = resolve(from, root);
  // It is outside, wherever it leads.
  if (isNetworkPath(start) && parse(start).root !== parse(resolve(from)).root) return resolve(from, path);
  const given = path.slice(root.length).split(SEPARATORS);
  const names = platform.hasDriveLetters ? given.map(openedName) : given;
  const skipped = names.splice(0, await linklessCount(start, names));
  let at = join(start, skipped.join(sep));
  for (const name of names) {
    if (OWN_PROCESS.test(at)) break;
    const next = join(at, name);
    const target = links.followed < MAX_LINKS && !OWN_PROCESS.test(next) ? await targetOf(next) : null;
    if (target !== null) links.followed += 1;
    at = target === null ? next : await walk(at, target, links);
  }
  return platform.hasDriveLetters && !isNetworkPath(at) ? spelledOut(at) : at;
}

/** A path as it would be opened from a folder. Not joined, which would drop a `..` that comes after a link. */
export const pathFrom = (folder: string, path: string): string => (isAbsolute(path) ? path : `${folder}/${path}`);

/** Where an absolute path really leads. */
export const realLocation = (path: string): Promise<string> => walk(path, path);

/** Where a path may lead from a real folder. Some programs drop `..` before they follow links, and some after. */
export async function destinationsOf(path: string, cwd: string): Promise<string[]> {
  // Some programs expand ~ themselves. Another user's home is not looked up: it is outside either way.
  const spellings = [...new Set([path, expandHome(path).replace(/^~/, `${sep}~`)])];
  const ways = spellings.flatMap((given) => [
    walk(cwd, given),
    ...(given.includes('..') ? [walk(cwd, resolve(cwd, given))] : []),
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
