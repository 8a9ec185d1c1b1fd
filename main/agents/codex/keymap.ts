import * as z from 'zod';
import { encodeKeys } from '../keystrokes';
import { settingsFiles, settingsIn } from './arguments';
import { readLayers } from './settings';

const Bindings = z.union([z.string().transform((one) => [one]), z.array(z.string())]).optional();
const Submit = z.object({ submit: Bindings }).optional();
const Keymap = z.object({ global: Submit, composer: Submit, chat: z.object({ interrupt_turn: Bindings }).optional() });
type Keymap = z.infer<typeof Keymap>;
const Settings = z.object({ tui: z.object({ keymap: Keymap }) });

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
  const layers = await readLayers(settingsFiles(args, configHome), settingsIn(args), Settings);
  const last = (pick: (keymap: Keymap) => string[] | undefined): string[] | undefined =>
    layers.map(({ tui }) => pick(tui.keymap)).findLast(Boolean);
  return {
    submit: firstUsable(last(({ composer }) => composer?.submit) ?? last(({ global }) => global?.submit) ?? ['enter']),
    interrupt: firstUsable(last(({ chat }) => chat?.interrupt_turn) ?? ['esc']),
  };
}
