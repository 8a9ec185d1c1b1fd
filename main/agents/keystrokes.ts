const MODIFIERS = new Map(
  Object.entries({ shift: 1, alt: 2, opt: 2, option: 2, meta: 2, ctrl: 4, control: 4, cmd: 8, command: 8, super: 8 }),
);
const CHARACTERS = new Map(
  Object.entries({ enter: '\r', return: '\r', tab: '\t', escape: '\x1b', esc: '\x1b', space: ' ', backspace: '\x7f' }),
);
/** The number and final character of each key that has a sequence of its own. */
const SEQUENCES = new Map<string, [number, string]>([
  ...Object.entries({ up: 'A', down: 'B', right: 'C', left: 'D', home: 'H', end: 'F' }).map(
    ([name, final]): [string, [number, string]] => [name, [1, final]],
  ),
  ...Object.entries({ delete: 3, pageup: 5, pagedown: 6 }).map(([name, code]): [string, [number, string]] => [
    name,
    [code, '~'],
  ]),
  ...[11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].map((code, index): [string, [number, string]] => [
    `f${index + 1}`,
    [code, '~'],
  ]),
]);

function encodeKey(key: string): string | null {
  const words = key.replace(/^(.*page)-(up|down)$/, '$1$2').split(/[+-](?!$)/);
  const name = words.pop() ?? '';
  if (!words.every((word) => MODIFIERS.has(word))) return null;
  const modifiers = words.reduce((bits, word) => bits | (MODIFIERS.get(word) ?? 0), 0);
  const suffix = modifiers === 0 ? '' : `;${modifiers + 1}`;
  const [number, final] = SEQUENCES.get(name) ?? [];
  if (final) return `\x1b[${number === 1 && !suffix ? '' : number}${suffix}${final}`;
  const character = CHARACTERS.get(name) ?? name;
  if (character.length !== 1) return null;
  // The CSI u form can express any combination, and keeps Escape apart from the key after it.
  return modifiers === 0 && character !== '\x1b' ? character : `\x1b[${character.charCodeAt(0)}${suffix}u`;
}

/** The bytes for each key of a binding as agents' settings spell it, such as `ctrl+x enter`. Null for an unknown key. */
export function encodeKeys(binding: string): string[] | null {
  const keys = binding.trim().toLowerCase().split(/\s+/).map(encodeKey);
  return keys.every((key) => key !== null) ? keys : null;
}
