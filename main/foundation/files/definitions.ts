import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { describeIssues, IN_PLAIN_WORDS } from '../../../shared/protocol/issues';
import { nullIfMissing } from './files';
import { parseUserJson, readUserText } from './user-text';

const MAX_BYTES = 64 * 1024;

export const Word = z
  .string()
  .max(10_000)
  .regex(/^[^\0]*$/, 'must not hold a NUL character');
export const Argv = z
  .array(Word, 'must be a list of arguments, not a command line')
  .min(1)
  .max(100)
  // "C:\tools\new.exe" is valid JSON, with a tab and a newline in it.
  .refine(([program = '']) => !/\p{Cc}/u.test(program), 'its program has a control character: write backslashes twice');

interface Definition<Value> {
  file: string;
  /** Null when it has errors. */
  value: Value | null;
  errors: string[];
}

async function read<Value>(file: string, schema: z.ZodType<Value>): Promise<Definition<Value>> {
  if (/\.txt$/i.test(file)) return { file, value: null, errors: ['Its name must end in .json, without .txt.'] };
  try {
    const info = await stat(file);
    if (!info.isFile() || info.size > MAX_BYTES)
      return { file, value: null, errors: ['It must be a file of at most 64 KB.'] };
    const { data = null, error } = schema.safeParse(
      parseUserJson(await readUserText(file, 'It'), 'It'),
      IN_PLAIN_WORDS,
    );
    return { file, value: data, errors: error ? describeIssues(error) : [] };
  } catch (error) {
    return { file, value: null, errors: [(error as Error).message] };
  }
}

/** The JSON files that the user has written into a folder, in the order of their names. */
export async function readDefinitions<Value>(folder: string, schema: z.ZodType<Value>): Promise<Definition<Value>[]> {
  // Notepad adds .txt, and Explorer hides it.
  const names = ((await readdir(folder).catch(nullIfMissing)) ?? [])
    .filter((name) => /^[^.].*\.json(\.txt)?$/i.test(name))
    .sort();
  return Promise.all(names.map((name) => read(join(folder, name), schema)));
}
