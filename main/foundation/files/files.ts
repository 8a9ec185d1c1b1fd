import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { isAbsolute, join, relative, sep } from 'node:path';
import { text } from 'node:stream/consumers';
import type * as z from 'zod';

/** Text that is too long or holds a NUL cannot be a path. */
const NO_PATH = ['ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'];

/** A reader sees the old content or the new, never a part. */
export async function replaceFile(path: string, content: string | Uint8Array, mode = 0o600): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    await writeFile(temporary, content, { mode });
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

export async function withTemporaryFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'wheelhouse-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** For `catch`: null for a path that is not there. Any other failure says nothing about that, and is thrown again. */
export function nullIfMissing(error: NodeJS.ErrnoException): null {
  if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return null;
  throw error;
}

/** False only when the path is known not to be there. */
export function mayExist(path: string): Promise<boolean> {
  return lstat(path)
    .catch(nullIfMissing)
    .then(Boolean, (error: NodeJS.ErrnoException) => !NO_PATH.includes(error.code ?? ''));
}

/** Null when the text is not JSON of that shape. */
export function parseJson<Value>(text: string, schema: z.ZodType<Value>): Value | null {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

/** Null when the file is missing or is not JSON of that shape. */
export async function readJsonFile<Value>(path: string, schema: z.ZodType<Value>): Promise<Value | null> {
  return parseJson(new TextDecoder().decode((await readFile(path).catch(nullIfMissing)) ?? undefined), schema);
}

/** The whole lines within the first `maxBytes` of a file; none when it is missing. */
export async function readFirstLines(path: string, maxBytes: number): Promise<string[]> {
  const start = await text(createReadStream(path, { end: maxBytes - 1 })).catch(nullIfMissing);
  return start?.split('\n').slice(0, -1) ?? [];
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir);
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
