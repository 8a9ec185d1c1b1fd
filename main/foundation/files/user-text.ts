import { readFile } from 'node:fs/promises';
import { getNodeValue, parseTree, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { CockpitError } from '../../../shared/protocol/errors';

/** Text that people saved or piped. The decoder drops a byte-order mark. `subject` names it in the refusal. */
export function decodeUserText(bytes: Uint8Array, subject: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new CockpitError(
      'INVALID_INPUT',
      `${subject} is not valid UTF-8. If it is UTF-16 or ANSI, save it as UTF-8.`,
    );
  }
}

export async function readUserText(path: string, subject = path): Promise<string> {
  return decodeUserText(await readFile(path), subject);
}

/** It quotes nothing, since the text may hold a secret. */
function causeOf({ error, offset, length }: ParseError, text: string): string {
  const found = text.slice(offset, offset + length);
  const code = printParseErrorCode(error);
  if (found.includes('\0')) return 'it holds NUL characters, as UTF-16 does. Save it as UTF-8';
  if (found.startsWith('```')) return 'there is a Markdown code fence. Remove the lines with ```';
  if (text.trim() === '') return 'it is empty';
  if (code === 'InvalidEscapeCharacter' || code === 'InvalidUnicode') return 'a backslash must be written twice';
  if (code === 'InvalidSymbol' && /[“”„‘’']/.test(found)) return 'quotes must be straight and double, as in "name"';
  if (code === 'InvalidSymbol' && /\p{Zs}/u.test(found)) return 'there is a non-breaking space. Type a plain one';
  return code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

/** JSON as people write it: with comments and trailing commas, unless it must be `strict`. */
export function parseUserJson(text: string, subject: string, { strict = false } = {}): unknown {
  const errors: ParseError[] = [];
  try {
    const tree = parseTree(text, errors, { allowTrailingComma: !strict, disallowComments: strict });
    if (tree && errors.length === 0) return getNodeValue(tree);
  } catch {
    // The parser recurses, and throws only when the stack runs out.
    throw new CockpitError('INVALID_INPUT', `${subject} is nested too deeply.`);
  }
  const first = errors[0]!;
  const lines = text.slice(0, first.offset).split('\n');
  const place = `line ${lines.length}, column ${lines.at(-1)!.length + 1}`;
  throw new CockpitError('INVALID_INPUT', `${subject} is not valid JSON at ${place}: ${causeOf(first, text)}.`);
}
