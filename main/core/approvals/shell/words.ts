import type { CommandExpansionPart, DoubleQuotedChild, Word, WordPart } from 'unbash';
import { refuse } from './obstacle';

// Unquoted, these mean only themselves to bash and zsh. A ~ or = does not at the start of a word or of a value.
const INERT = /^(?![~=])(?!.*[=:]~)([\p{L}\p{N}\p{M}_@%+=:,./~-]|\\.)*$/u;
const HOME = /^~(?=\/|$)/;
// Ranges of letters depend on the locale.
const SIMPLE_BRACKET = /^\[(\d-\d|\w)+\]$/;
const HERE_DOCUMENT = /^\$\(cat << ?(['"])(\w+)\1\n([^]*?\n)\2\n[ \t]*\)$/;
const PLAIN_PARENTHESES = /(?<!\\)\((?:[^()'"`\\\n#}\]]|(?<!\s)#)*\)/g;

export const UNCLEAR_GLOB = 'has a glob that shells expand differently';

/** A stretch of a word: text that means itself, the home folder, or one wildcard as it was written. */
export interface Piece {
  kind: 'text' | 'home' | 'wildcard';
  text: string;
}

export const textOf = (pieces: Piece[]): string => pieces.map(({ text }) => text).join('');

const plain = (text: string): Piece => ({ kind: 'text', text });

/** What `"$(cat <<'EOF' … EOF)"` gives, which is how agents write a commit message. */
function hereDocumentIn({ text, end }: CommandExpansionPart, line: string): string {
  const [, , delimiter, body] = HERE_DOCUMENT.exec(text) ?? [];
  if (!delimiter || !body) refuse('has a substitution');
  // bash also ends it at a line that only starts with the delimiter. The bash of macOS looks for the closing
  // parenthesis before it knows of a here-document, so it may find one too early, or one that comes later.
  const loose = body.replace(PLAIN_PARENTHESES, '');
  const isUnclear =
    `\n${body}`.includes(`\n${delimiter}`) ||
    body.includes('\\\n') ||
    loose.includes(')') ||
    (line.includes(')', end) && /['"`(]|\$[{[]/.test(loose));
  return isUnclear ? refuse('has a here-document that shells end in different places') : body.replace(/\n+$/, '');
}

function quotedText(part: DoubleQuotedChild, line: string): string {
  if (part.type === 'Literal') return part.value;
  return part.type === 'CommandExpansion' ? hereDocumentIn(part, line) : refuse('has a substitution');
}

function unquoted({ text, value }: Pick<Word, 'text' | 'value'>, mayBeHome: boolean): Piece[] {
  const isHome = mayBeHome && HOME.test(text);
  if (!INERT.test(text.slice(Number(isHome)))) refuse('has a character that a shell may expand');
  return isHome ? [{ kind: 'home', text: '~' }, plain(value.slice(1))] : [plain(value)];
}

function piecesOf(part: WordPart, word: Word, line: string): Piece[] {
  if (part.type === 'Literal') return unquoted(part, part.pos === word.pos && part.text.startsWith('~/'));
  if (part.type === 'SingleQuoted') return [plain(part.value)];
  if (part.type === 'DoubleQuoted') return [plain(part.parts.map((each) => quotedText(each, line)).join(''))];
  if (part.type === 'ExtendedGlob' || part.type === 'BraceExpansion') refuse(UNCLEAR_GLOB);
  if (part.type !== 'Glob') refuse('has a substitution');
  // In zsh, ** goes through every folder below.
  if (line.startsWith('**', part.pos) || (part.kind === 'bracket' && !SIMPLE_BRACKET.test(part.text)))
    refuse(UNCLEAR_GLOB);
  return [{ kind: 'wildcard', text: part.text }];
}

/** A word of `line`, with its quotes removed. */
export const readWord = (word: Word, line: string): Piece[] =>
  word.parts ? word.parts.flatMap((part) => piecesOf(part, word, line)) : unquoted(word, true);
