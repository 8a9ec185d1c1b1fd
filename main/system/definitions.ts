import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { describeIssues } from '../../shared/errors';
import { readUserText } from './files';

const MAX_BYTES = 64 * 1024;

interface Definition<Value> {
  file: string;
  /** Null when it has errors. */
  value: Value | null;
  errors: string[];
}

async function read<Value>(file: string, schema: z.ZodType<Value>): Promise<Definition<Value>> {
  try {
    const info = await stat(file);
    if (!info.isFile() || info.size > MAX_BYTES)
      return { file, value: null, errors: ['It must be a file of at most 64 KiB.'] };
    const { data = null, error } = schema.safeParse(JSON.parse(await readUserText(file)));
    return { file, value: data, errors: error ? describeIssues(error) : [] };
  } catch (error) {
    return { file, value: null, errors: [`It is not readable as JSON in UTF-8: ${(error as Error).message}`] };
  }
}

/** The JSON files that the user has written into a folder, in the order of their names. */
export async function readDefinitions<Value>(folder: string, schema: z.ZodType<Value>): Promise<Definition<Value>[]> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => /^[^.].*\.json$/i.test(name)).sort();
  return Promise.all(names.map((name) => read(join(folder, name), schema)));
}
