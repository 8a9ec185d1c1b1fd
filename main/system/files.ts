import { randomUUID } from 'node:crypto';
import { existsSync, type FSWatcher, watch } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import type { z } from 'zod';

/** A reader sees the old content or the new, never a part. */
export async function replaceFile(path: string, content: string | Uint8Array, mode = 0o600): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  await writeFile(temporary, content, { mode });
  await rename(temporary, path);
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
  return parseJson(await readFile(path, 'utf8').catch(() => ''), schema);
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/**
 * Reports changes in a folder, which need not exist yet. The name is null when anything may have changed.
 * Returns the function that stops watching.
 */
export function watchFolder(folder: string, onChange: (name: string | null) => void): () => void {
  let watcher: FSWatcher | undefined;
  let watched = '';

  function follow(): void {
    let nearest = folder;
    while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
    if (nearest === watched) return;
    const moved = watched !== '';
    watcher?.close();
    watched = nearest;
    watcher = watch(nearest, (kind, name) => {
      if (nearest === folder) onChange(name);
      if (kind === 'rename') follow();
    });
    watcher.on('error', follow);
    // The next folder down may have appeared before the watch began.
    follow();
    if (moved && nearest === folder) onChange(null);
  }

  follow();
  return () => watcher?.close();
}
