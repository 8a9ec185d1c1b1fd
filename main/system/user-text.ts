import { readFile } from 'node:fs/promises';
import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { CockpitError } from '../../shared/errors';
import { revealInvisible } from '../../shared/text';

const SHOWN_CHARACTERS = 40;

/** Text that people saved or piped. The decoder drops a byte-order mark. `subject` names it in the refusal. */
export function decodeUserText(bytes: Uint8Array, subject: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new CockpitError('INVALID_INPUT', `${subject} is not UTF-8, but perhaps UTF-16 or ANSI. Save it as UTF-8.`);
  }
}

export async function readUserText(path: string, subject = path): Promise<string> {
  return decodeUserText(await readFile(path), subject);
}

function causeOf({ error, offset, length }: ParseError, text: string): string {
  const found = text.slice(offset, offset + Math.min(length, SHOWN_CHARACTERS));
  const code = printParseErrorCode(error);
  if (found.includes('\0')) return 'it holds NUL characters, as UTF-16 does. Save it as UTF-8';
  if (code === 'InvalidEscapeCharacter' || code === 'InvalidUnicode') return 'a backslash must be written twice';
  if (code === 'InvalidSymbol' && /[“”„‘’']/.test(found)) return 'quotes must be straight and double, as in "name"';
  if (code === 'InvalidSymbol' && /\p{Zs}/u.test(found)) return 'there is a non-breaking space. Type a plain one';
  const words = code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
  return found ? `${words}, at ${revealInvisible(found.replace(/\s+/g, ' '))}` : `${words}, at the end`;
}

/** JSON as people write it: with comments and trailing commas, unless it must be `strict`. */
export function parseUserJson(text: string, subject: string, { strict = false } = {}): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: !strict, disallowComments: strict });
  const [first] = errors;
  if (!first) return tree && getNodeValue(tree);
  const line = text.slice(0, first.offset).split('\n').length;
  throw new CockpitError('INVALID_INPUT', `${subject} is not valid JSON. In line ${line}, ${causeOf(first, text)}.`);
}
