import { readFile } from 'node:fs/promises';
import { parse } from 'smol-toml';
import type * as z from 'zod';
import { nullIfMissing } from '../../foundation/files/files';

/** What is not TOML, Codex refuses in a file and takes as plain text after `-c`. */
function parseToml(toml: string): unknown {
  try {
    return parse(toml);
  } catch {
    return undefined;
  }
}

/** The layers of settings that fit `schema`, weakest first: these files, then these `key=value` settings. */
export async function readLayers<Layer>(
  files: (string | undefined)[],
  settings: string[],
  schema: z.ZodType<Layer>,
): Promise<Layer[]> {
  const texts = await Promise.all(files.map(async (path) => path && readFile(path, 'utf8').catch(nullIfMissing)));
  const layers = [
    ...texts.map((text) => parseToml(text ?? '')),
    ...settings.map((setting) => parseToml(setting) ?? parseToml(setting.replace(/=(.*)/, '="$1"'))),
  ];
  return layers.flatMap((layer) => schema.safeParse(layer).data ?? []);
}
