import { stripVTControlCharacters } from 'node:util';

const RULE = /^─{10,}/;

/** The composer as it shows, with its styles: from `›` on, between the last two rules. Null when a dialog has its place. */
export function composer(screen: string): string | null {
  const lines = screen.split('\n');
  const plain = lines.map(stripVTControlCharacters);
  const last = plain.findLastIndex((line) => RULE.test(line));
  const previous = plain.slice(0, Math.max(last, 0)).findLastIndex((line) => RULE.test(line));
  const dialogBelow = plain.slice(last + 1).some((line) => line.startsWith('›'));
  return previous >= 0 && !dialogBelow && /^[›!]/.test(plain[previous + 1] ?? '')
    ? lines.slice(previous + 1, last).join('\n')
    : null;
}

/** What a start-up menu asks. */
export function menuOnScreen(screen: string): string | undefined {
  if (composer(screen) !== null || !/^› \d\. /m.test(screen)) return undefined;
  return /Trust this folder\?|Hooks need review/.exec(screen)?.[0] ?? 'A menu is open';
}

export interface Title {
  needsAction: boolean;
  /** What it says besides the activity: a thread's name or the start of its id, and the project. */
  parts: string[];
}

export function parseTitle(title: string): Title {
  const parts = title
    .replace(/^[\u2800-\u28ff]\s*/, '')
    .split(' | ')
    .filter(Boolean);
  const needsAction = /^\[ . \] Action Required$/.test(parts[0] ?? '');
  return { needsAction, parts: parts.slice(needsAction ? 1 : 0) };
}

export interface NamedThread {
  id: string;
  name?: string | null;
}

/** Codex cuts each part of its title short, and marks that with three dots. */
const shows = (part: string, text: string): boolean =>
  part.endsWith('...') ? text.startsWith(part.slice(0, -3)) : text === part;

/** The threads that a title names. Its last part is the project, unless it is an id. */
export function threadsInTitle<Thread extends NamedThread>(threads: Thread[], { parts }: Title): Thread[] {
  const byId = threads.filter(({ id }) => parts.some((part) => part.length > 20 && shows(part, id)));
  const name = parts.slice(0, -1).join(' | ');
  return byId.length > 0 ? byId : threads.filter((thread) => thread.name && shows(name, thread.name));
}

/** The threads that a title does not rule out. With only the project in it, those are the unnamed ones. */
export function threadsFitting<Thread extends NamedThread>(threads: Thread[], title: Title): Thread[] {
  const named = threadsInTitle(threads, title);
  if (named.length > 0) return named;
  const showsAnId = title.parts.some((part) => /^[0-9a-f]{8}-[0-9a-f-]{12}/.test(part));
  return showsAnId ? [] : title.parts.length === 1 ? threads.filter(({ name }) => !name) : threads;
}
