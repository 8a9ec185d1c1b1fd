import { join } from 'node:path';
import * as z from 'zod';
import { readJsonFile } from '../../foundation/files/files';
import { encodeKeys } from '../keystrokes';

const Keybindings = z.object({
  bindings: z.array(
    z
      .object({ context: z.string(), bindings: z.record(z.string(), z.unknown()) })
      .nullable()
      .catch(null),
  ),
});

// The defaults come first, since they also work where Claude Code ignores the file.
const DEFAULTS: [string, unknown][] = [
  ['enter', 'chat:submit'],
  ['ctrl+x enter', 'chat:queueSubmit'],
  ['ctrl+enter', 'chat:sendNow'],
];
// While the agent is idle, all three do the same.
const SENDING_ACTIONS = DEFAULTS.map(([, action]) => action);

/** The keys that send a message with the user's key bindings; null when they leave none. */
export async function submitKeys(configHome: string): Promise<string | null> {
  const blocks = (await readJsonFile(join(configHome, 'keybindings.json'), Keybindings))?.bindings ?? [];
  const own = blocks.flatMap((block) =>
    block?.context === 'Chat' || block?.context === 'Global' ? Object.entries(block.bindings) : [],
  );
  const actions = new Map<string, unknown>();
  for (const [binding, action] of [...DEFAULTS, ...own]) {
    const keys = encodeKeys(binding)?.join('');
    if (keys) actions.set(keys, action);
  }
  const beginsChord = (keys: string): boolean =>
    [...actions].some(([other, action]) => action !== null && other !== keys && other.startsWith(keys));
  const sends = ([keys, action]: [string, unknown]): boolean =>
    // An Enter that is bound to nothing reaches the input box itself, which sends.
    (SENDING_ACTIONS.includes(action) || (keys === '\r' && action === null)) && !beginsChord(keys);
  return [...actions].find(sends)?.[0] ?? null;
}
