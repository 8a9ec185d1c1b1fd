import { platform } from './platform';
import { fileKey } from './procfs';
import { Unsupported } from './unsupported';

const { processes } = platform;
const { flocks } = processes;

/** The pid that holds a file's exclusive flock, if any. On macOS, all that have the file open. */
export async function flockHolders(path: string): Promise<number[] | Unsupported> {
  if (!(flocks instanceof Unsupported)) return flocks.holdersOf(path);
  const isFree = (await fileKey(path)) === null || (await processes.isUnused?.(path));
  return isFree ? [] : new Unsupported(`${flocks.reason} If nothing uses ${path}, delete it.`);
}

/** The ids of the `<id>.lock` files in a folder that a process has open and, where flocks show, has locked. */
export async function locksHeldIn(folder: string, pid: number): Promise<string[] | Unsupported> {
  const files = await processes.openFiles(pid);
  if (files instanceof Unsupported) return files;
  const ids = new Set<string>();
  for (const file of files.filter(({ path }) => path.startsWith(`${folder}/`))) {
    const id = /^([^./][^/]*)\.lock$/.exec(file.path.slice(folder.length + 1))?.[1];
    if (id === undefined) continue;
    const [open, named] = await Promise.all([fileKey(file.handle), fileKey(file.path)]);
    if (open !== null && open === named && (flocks instanceof Unsupported || flocks.isHeld(file, pid))) ids.add(id);
  }
  return [...ids];
}
