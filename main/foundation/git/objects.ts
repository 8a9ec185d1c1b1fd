import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { withTemporaryFolder } from '../files/files';
import type { Git } from './git';

// Well within what one command may print.
const BYTES_AT_ONCE = 48 * 1024 * 1024;

// git merge-file exits with the number of conflicts, or with 255 for a binary file.
const NOT_MERGED = [...Array.from({ length: 127 }, (_each, index) => index + 1), 255];

export const MODES = { link: 0o120000, submodule: 0o160000, file: 0o100644, executable: 0o100755 };

/** A file in a tree. */
export const TreeEntry = z.object({ mode: z.number(), id: z.string() });
export type TreeEntry = z.infer<typeof TreeEntry>;

/** Null stands for a file that is not there. */
export const PathChange = z.object({ path: z.string(), before: TreeEntry.nullable(), after: TreeEntry.nullable() });
export type PathChange = z.infer<typeof PathChange>;

/** A file's content, each byte as one character. */
export type Bytes = string;

/** From the octal mode and the id that git prints, which are zeros for a missing file. */
export const toEntry = (mode = '', id = ''): TreeEntry | null =>
  Number(mode) === 0 ? null : { mode: parseInt(mode, 8), id };

export const isSameEntry = (a: TreeEntry | null, b: TreeEntry | null): boolean =>
  a?.id === b?.id && a?.mode === b?.mode;

export const literal = (path: string): string => `:(literal)${path}`;

export const nulTerminated = (items: string[]): string => items.map((item) => `${item}\0`).join('');

export async function treeChanges(git: Git, from: string, to: string, ...paths: string[]): Promise<PathChange[]> {
  if (from === to) return [];
  const args = ['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to, '--'];
  const words = await git.list(...args, ...paths.map(literal));
  return words.flatMap((word, index) => {
    if (index % 2 === 1) return [];
    const [oldMode, newMode, oldId, newId] = word.slice(1).split(' ');
    return { path: words[index + 1] ?? '', before: toEntry(oldMode, oldId), after: toEntry(newMode, newId) };
  });
}

/** The id and size of each blob, such as `TREE:PATH`. Null for one that is not there, or is a folder. */
export async function lookUp(git: Git, names: string[]): Promise<({ id: string; size: number } | null)[]> {
  if (names.length === 0) return [];
  const format = '--batch-check=%(objectname) %(objecttype) %(objectsize)';
  const lines = (await git.run(['cat-file', format], `${names.join('\n')}\n`)).split('\n');
  return lines.map((line) => {
    const [, id, size] = /^([0-9a-f]+) blob (\d+)$/.exec(line) ?? [];
    return id ? { id, size: Number(size) } : null;
  });
}

/** The id of each path in its tree, or null. */
export async function blobsAt(git: Git, places: [tree: string, path: string][]): Promise<(string | null)[]> {
  // Before git 2.38 a name cannot hold a line break. A name that git cannot find stands in for it.
  const names = places.map(([tree, path]) => (/[\r\n]|^\.\.?\//.test(path) ? '-' : `${tree}:${path}`));
  return (await lookUp(git, names)).map((found) => found?.id ?? null);
}

/** Leaves out the blobs that are missing or larger than `maxBytes`. */
export async function readBlobs(git: Git, ids: string[], maxBytes: number): Promise<Map<string, Bytes>> {
  const batches: { id: string; size: number }[][] = [];
  let room = 0;
  for (const blob of await lookUp(git, [...new Set(ids)])) {
    if (!blob || blob.size > maxBytes) continue;
    if (blob.size >= room) [room, batches[batches.length]] = [BYTES_AT_ONCE, []];
    batches.at(-1)?.push(blob);
    room -= blob.size;
  }
  const blobs = new Map<string, Bytes>();
  for (const batch of batches) {
    const input = batch.map(({ id }) => `${id}\n`).join('');
    const { output } = await git.runForBytes(['cat-file', '--batch=%(objectname)'], [], input);
    let offset = 0;
    for (const { id, size } of batch) {
      offset += id.length + 1;
      blobs.set(id, output.slice(offset, offset + size));
      offset += size + 1;
    }
  }
  return blobs;
}

/** Gives `work` a file for each content. */
function asFiles<Result>(contents: Bytes[], work: (files: string[]) => Promise<Result>): Promise<Result> {
  return withTemporaryFolder(async (folder) => {
    const files = contents.map((_content, index) => join(folder, String(index)));
    for (const [index, file] of files.entries()) await writeFile(file, contents[index] ?? '', 'latin1');
    return work(files);
  });
}

/** The bytes of both, or null on a conflict. */
export async function mergeBytes(git: Git, ours: Bytes, base: Bytes, theirs: Bytes): Promise<Bytes | null> {
  const { code, output } = await asFiles([ours, base, theirs], (files) =>
    git.runForBytes(['merge-file', '--stdout', '--quiet', ...files], NOT_MERGED),
  );
  return code === 0 ? output : null;
}

/** Stores each content as it is, and gives the ids. */
export async function writeBlobs(git: Git, contents: Bytes[]): Promise<string[]> {
  if (contents.length === 0) return [];
  const args = ['hash-object', '-w', '--no-filters', '--stdin-paths'];
  return (await asFiles(contents, (files) => git.run(args, `${files.join('\n')}\n`))).split('\n');
}

export async function removeEntries(scratch: Git, paths: string[]): Promise<void> {
  if (paths.length > 0) await scratch.run(['update-index', '--force-remove', '-z', '--stdin'], nulTerminated(paths));
}

/** Changes the index that `git` uses. */
export async function setEntries(git: Git, entries: [path: string, entry: TreeEntry | null][]): Promise<void> {
  await removeEntries(
    git,
    entries.flatMap(([path, entry]) => (entry ? [] : path)),
  );
  const lines = entries.flatMap(([path, entry]) => (entry ? `${entry.mode.toString(8)} ${entry.id}\t${path}` : []));
  if (lines.length > 0)
    await git.run(['update-index', '--add', '--replace', '-z', '--index-info'], nulTerminated(lines));
}

// A partial clone lacks the files outside its checkout, and git would fetch them.
export const writeTree = (scratch: Git): Promise<string> => scratch.run(['write-tree', '--missing-ok']);

/** A tree that is `base`, or else empty, but for these entries. */
export function treeWith(git: Git, base: string | null, entries: [string, TreeEntry | null][]): Promise<string> {
  return git.with('core.sparseCheckout=false').withScratchIndex('keep', async (scratch) => {
    await scratch.run(['read-tree', base ?? '--empty']);
    await setEntries(scratch, entries);
    return writeTree(scratch);
  });
}
