export type Value = string | Value[];

export interface Call {
  name: string;
  /** By their names, or else by their positions. */
  args: Map<string | number, Value>;
}

const TOKEN = /\s+|#.*|\\\r?\n|(r?"""[^]*?"""|r?'''[^]*?'''|r?"(?:[^"\\\n]|\\[^])*"|r?'(?:[^'\\\n]|\\[^])*'|\w+|[^])/g;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', '\n': '' };
const MAX_DEPTH = 5;

function unquote(token: string): string | undefined {
  const [, raw, , text] = /^(r?)("""|'''|"|')([^]*)\2$/.exec(token) ?? [];
  if (raw || text === undefined) return text;
  return text.replace(
    /\\(?:u(\p{AHex}{4})|x(\p{AHex}{2})|([^]))/gu,
    (all, long?: string, short?: string, other = '') => {
      const code = long ?? short;
      if (code) return String.fromCharCode(parseInt(code, 16));
      return ESCAPES[other as string] ?? (/["'\\]/.test(other as string) ? (other as string) : all);
    },
  );
}

/**
 * The calls in a Starlark file that holds only calls and constants, made of strings and lists. Anything else throws,
 * since only running it would tell which rules it makes.
 */
export function callsIn(text: string): Call[] {
  const tokens = [...text.matchAll(TOKEN)].filter(([, token]) => token !== undefined);
  const constants = new Map<string, Value>();
  let at = 0;
  const peek = (ahead = 0): string => tokens[at + ahead]?.[0] ?? '';

  function refuse(): never {
    const line = text.slice(0, tokens[at]?.index).split('\n').length;
    throw new Error(`Line ${line} is not a plain call with strings and lists in straight quotes.`);
  }
  function skip(token: string): boolean {
    if (peek() !== token) return false;
    at++;
    return true;
  }
  function readUntil(end: string, readItem: () => void): void {
    while (!skip(end)) {
      readItem();
      if (!skip(',') && peek() !== end) refuse();
    }
  }
  function readValue(depth = 0): Value {
    if (depth < MAX_DEPTH && skip('[')) {
      const items: Value[] = [];
      readUntil(']', () => items.push(readValue(depth + 1)));
      return items;
    }
    const value = unquote(peek()) ?? constants.get(peek()) ?? refuse();
    at++;
    return value;
  }
  function readName(): string {
    const name = /^\w+$/.test(peek()) ? peek() : refuse();
    at++;
    return name;
  }

  const calls: Call[] = [];
  while (at < tokens.length) {
    const name = readName();
    if (skip('=')) constants.set(name, readValue());
    else if (skip('(')) {
      const args: Call['args'] = new Map();
      readUntil(')', () => {
        const key = peek(1) === '=' ? readName() : args.size;
        if (typeof key === 'string') skip('=');
        args.set(key, readValue());
      });
      calls.push({ name, args });
    } else refuse();
  }
  return calls;
}
