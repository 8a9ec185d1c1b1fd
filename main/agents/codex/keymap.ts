import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { nullIfMissing } from '../../foundation/files/files';
import { takeFlags } from '../flags';
import { encodeKeys } from '../keystrokes';
import { profileFile } from './arguments';

const Bindings = z.union([z.string().transform((one) => [one]), z.array(z.string())]).optional();
const Submit = z.object({ submit: Bindings }).optional();
const Keymap = z.object({ global: Submit, composer: Submit, chat: z.object({ interrupt_turn: Bindings }).optional() });
type Keymap = z.infer<typeof Keymap>;
const Settings = z.object({ tui: z.object({ keymap: Keymap }) });

/** What is not TOML, Codex refuses in a file and takes as plain text after `-c`. */
function keymapIn(toml: string): Keymap | undefined {
  try {
    return Settings.safeParse(parse(toml)).data?.tui.keymap;
  } catch {
    return undefined;
  }
}

const firstUsable = (bindings: string[]): string | null =>
  bindings
    .map(encodeKeys)
    .find((keys) => keys !== null)
    ?.join('') ?? null;

/** The keys that send and interrupt in a terminal program with these arguments. Null where none is bound. */
export async function readKeymap(
  configHome: string,
  args: string[],
): Promise<Record<'submit' | 'interrupt', string | null>> {
  const files = [join(configHome, 'config.toml'), profileFile(args, configHome)].filter((path) => path !== undefined);
  const texts = await Promise.all(files.map((path) => readFile(path, 'utf8').catch(nullIfMissing)));
  const { taken } = takeFlags(args, { '-c': 'value', '--config': 'value' });
  const layers = [
    ...texts.map((text) => keymapIn(text ?? '')),
    ...taken.map(({ value = '' }) => keymapIn(value) ?? keymapIn(value.replace(/=(.*)/, '="$1"'))),
  ];
  const last = (pick: (keymap: Keymap) => string[] | undefined): string[] | undefined =>
    layers.map((keymap) => keymap && pick(keymap)).findLast(Boolean);
  return {
    submit: firstUsable(last(({ composer }) => composer?.submit) ?? last(({ global }) => global?.submit) ?? ['enter']),
    interrupt: firstUsable(last(({ chat }) => chat?.interrupt_turn) ?? ['esc']),
  };
}
