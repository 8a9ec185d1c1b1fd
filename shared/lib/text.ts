// Controls (but for tab and newline), bidirectional overrides and zero-width characters can disguise a command.
const INVISIBLE = /(?![\t\n])[\p{Cc}\p{Cf}\u2028\u2029]/gu;

const spellOut = (character: string): string =>
  `⟨U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}⟩`;

/** Spells out the characters that would otherwise hide, reorder or act, as `⟨U+202E⟩`. */
export const revealInvisible = (text: string): string => text.replace(INVISIBLE, spellOut);

/** For titles: spells out controls and direction marks, and keeps the joiners that emoji and some scripts need. */
export const revealDisguises = (text: string): string =>
  text.replace(/(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, spellOut);

/** For text that goes into a turn, where a terminal would take a control character as a key. */
export function revealControls(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/\p{Cc}/gu, revealInvisible);
}

/** JSON with the same characters as escapes, so that it is both exact and safe to print. */
export function inertJson(value: unknown): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(INVISIBLE, (character) => character.split('').map(escape).join(''));
}

/** A length of time in its two largest units, as "3 min 20 s". */
export function duration(ms: number): string {
  const seconds = Math.round(ms / 1_000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** One line of at most `limit` characters, ending in an ellipsis when something was cut. */
export function oneLine(text: string, limit: number): string {
  const characters = Array.from(
    text
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, 2 * limit + 2),
  );
  return characters.length > limit ? `${characters.slice(0, limit - 1).join('')}…` : characters.join('');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Said before a stop or a release, which cancel a session's queued messages. */
export const queuedWarning = (action: string, count: number): string =>
  `${action} cancels ${plural(count, 'queued message')}:`;

/** The parts that say something, with an empty line between them. */
export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

const LISTED = 20;

export const listed = (items: string[]): string =>
  items.slice(0, LISTED).join(', ') + (items.length > LISTED ? ` and ${items.length - LISTED} more` : '');
