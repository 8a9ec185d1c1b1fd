import {
  chmod,
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  rename,
  rm,
  rmdir,
  symlink,
  writeFile,
} from 'node:fs/promises';
import { dirname, join, posix, relative, sep } from 'node:path';
import { nullIfMissing } from '../../foundation/files/files';
import { MODES, type Bytes } from '../../foundation/git/objects';
import { MAX_FILE_BYTES } from '../../foundation/git/snapshot';

const TYPE_BITS = 0o170000;
const PERMISSION_BITS = 0o7777;

/** A file's content, or a link's target. Null stands for a file that is not there. */
export type Version = { mode: number; bytes: Bytes } | null;

/** One file of a reversal. */
export interface FileWrite {
  path: string;
  from: Version;
  to: Version;
}

export const isLink = (version: Version): boolean => version !== null && (version.mode & TYPE_BITS) === MODES.link;

export const hasSameContent = (a: Version, b: Version): boolean => a?.bytes === b?.bytes && isLink(a) === isLink(b);

export const isSameVersion = (a: Version, b: Version): boolean =>
  hasSameContent(a, b) && (isLink(a) || a?.mode === b?.mode);

/** The first of a path's folders that is a file or a link instead. Nothing is read or written through a link. */
export async function blockingParent(root: string, path: string): Promise<string | null> {
  const parent = posix.dirname(path);
  if (parent === '.') return null;
  const above = await blockingParent(root, parent);
  if (above) return above;
  return (await lstat(join(root, parent)).catch(nullIfMissing))?.isDirectory() === false ? parent : null;
}

/** A folder counts as no file. Undefined for one that is too large or of another kind, which no reversal can hold. */
export async function readVersion(root: string, path: string): Promise<Version | undefined> {
  const file = join(root, path);
  const stats = (await blockingParent(root, path)) ? null : await lstat(file).catch(nullIfMissing);
  if (!stats || stats.isDirectory()) return null;
  if (stats.isSymbolicLink()) return { mode: MODES.link, bytes: await readlink(file, 'latin1') };
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  return { mode: stats.mode, bytes: await readFile(file, 'latin1') };
}

/** The paths that cannot be written because something else is in their way. */
export async function blockedAmong(root: string, writes: FileWrite[]): Promise<string[]> {
  const removed = new Set(writes.flatMap(({ path, to }) => (to ? [] : path)));
  const blocked = [];
  for (const { path } of writes.filter(({ from, to }) => to && !from)) {
    const [parent, file] = [await blockingParent(root, path), join(root, path)];
    const isFolder = !parent && (await lstat(file).catch(nullIfMissing))?.isDirectory();
    const within = isFolder ? await readdir(file, { recursive: true, withFileTypes: true }) : [];
    const files = within
      .filter((entry) => !entry.isDirectory())
      .map((entry) => relative(root, join(entry.parentPath, entry.name)));
    if ([...(parent ? [parent] : []), ...files].some((each) => !removed.has(each.replaceAll(sep, '/'))))
      blocked.push(path);
  }
  return blocked;
}

/** Those that name one file twice, as two spellings do where case does not count. */
export async function aliasesAmong(root: string, paths: string[]): Promise<string[]> {
  const seen = new Map<string, bigint | undefined>();
  const aliases = [];
  for (const path of paths) {
    const inode = (await lstat(join(root, path), { bigint: true }).catch(nullIfMissing))?.ino;
    if (inode !== undefined && seen.get(path.toLowerCase()) === inode) aliases.push(path);
    seen.set(path.toLowerCase(), inode);
  }
  return aliases;
}

async function removeFile(root: string, path: string, inUse: string[]): Promise<void> {
  await rm(join(root, path));
  // As git does. A folder that still holds anything refuses.
  for (let parent = posix.dirname(path); parent !== '.' && !inUse.includes(parent); parent = posix.dirname(parent))
    if (
      !(await rmdir(join(root, parent)).then(
        () => true,
        () => false,
      ))
    )
      return;
}

/** Removes a folder that holds only empty folders, and fails on any other. */
async function removeEmpty(folder: string): Promise<void> {
  for (const name of await readdir(folder)) await removeEmpty(join(folder, name));
  await rmdir(folder);
}

/** Named after its reversal, so that it can be found after a crash. */
export const temporaryFor = (root: string, path: string, id: string): string =>
  join(root, dirname(path), `.wheelhouse-${id}.tmp`);

/** Where a reversal writes. Folders `inUse` stay, even empty. */
interface Destination {
  root: string;
  id: string;
  inUse: string[];
}

async function put({ root, id, inUse }: Destination, path: string, version: Version): Promise<void> {
  if (!version) return removeFile(root, path, inUse);
  const file = join(root, path);
  const temporary = temporaryFor(root, path, id);
  await mkdir(dirname(file), { recursive: true });
  if ((await lstat(file).catch(nullIfMissing))?.isDirectory()) await removeEmpty(file);
  try {
    if (isLink(version)) await symlink(Buffer.from(version.bytes, 'latin1'), temporary);
    else {
      await writeFile(temporary, version.bytes, { encoding: 'latin1', mode: 0o600 });
      await chmod(temporary, version.mode & PERMISSION_BITS);
    }
    await rename(temporary, file);
  } finally {
    await rm(temporary, { force: true });
  }
}

/** Makes all the writes or none. Gives false if a file was no longer as expected. */
export async function writeAll(destination: Destination, writes: FileWrite[]): Promise<boolean> {
  const done: FileWrite[] = [];
  try {
    // Removals first, since a file may take the place of a folder.
    for (const write of [...writes.filter(({ to }) => !to), ...writes.filter(({ to }) => to)]) {
      const found = await readVersion(destination.root, write.path);
      if (found === undefined || !isSameVersion(found, write.from)) return false;
      await put(destination, write.path, write.to);
      done.push(write);
    }
    return true;
  } finally {
    if (done.length < writes.length) for (const { path, from } of done.reverse()) await put(destination, path, from);
  }
}
