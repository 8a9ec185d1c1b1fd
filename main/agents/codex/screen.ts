import { stripVTControlCharacters } from 'node:util';
import type { Decision } from '../../../shared/features/approvals/model';
import type { Terminal } from '../../terminals/terminal';
import { typedText } from '../typed-text';

/**
 * Whether the composer shows, and holds anything. It is the last line that starts with `›`, unless that is a menu's
 * option. Codex draws rules around it only in a terminal that does not tell its background colour.
 */
export function composer(styledScreen: string): 'absent' | 'empty' | 'draft' {
  const line = styledScreen.split('\n').findLast((each) => /^[›!]/.test(stripVTControlCharacters(each)));
  const plain = stripVTControlCharacters(line ?? '').trim();
  if (line === undefined || /^› \d+\. /.test(plain)) return 'absent';
  // With no placeholder, a draft begins on a later line.
  return plain !== '›' && typedText(line) === '' ? 'empty' : 'draft';
}

/** Whether its footer says so. Escape then only leaves that mode. */
export const isInVimInsertMode = (screen: string): boolean =>
  screen
    .trimEnd()
    .split('\n')
    .slice(-2)
    .some((line) => / {2}INSERT\b/.test(line));

/** What a start-up menu asks. */
export function menuOnScreen(screen: string): string | undefined {
  if (composer(screen) !== 'absent' || !/^› \d\. /m.test(screen)) return undefined;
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

export const showsDialog = async (terminal: Terminal): Promise<boolean> =>
  parseTitle((await terminal.inspect()).title).needsAction;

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

/** The keys of the menu that follows a proposed plan, when it is the last thing on the screen. */
export function planKeys(screen: string): Record<Decision, string> | null {
  const menu = /Implement this plan\?\n((?:(?!Implement this plan\?)[^])*)esc back\s*$/.exec(screen)?.[1] ?? '';
  const allow = /(\d)\. Yes, implement this plan/.exec(menu)?.[1];
  const deny = /(\d)\. No, stay in Plan mode/.exec(menu)?.[1];
  return allow && deny ? { allow, deny } : null;
}

/** The dialog that asks to run a command of the thread itself, when it is the last thing on the screen. */
export function commandDialog(screen: string): { command: string; keys: Record<Decision, string> } | null {
  const [, ...dialogs] = screen.split(/^ {2}Would you like to run the following command\? *$/m);
  // A command or a reason can hold the heading too, so a second one makes it unreadable.
  const [dialog = ''] = dialogs.length === 1 ? dialogs : [];
  const parts = /^([^]*?)^ {2}\$ ([^]*?)^[› ] 1\. Yes, proceed\b([^]*) to cancel\s*$/m.exec(dialog);
  const [whole = '', before = '', command = '', menu = ''] = parts ?? [];
  const deny = /^[› ] (\d)\. No, and tell Codex/m.exec(menu)?.[1];
  const isOwn = !/^ {2}Thread: /m.test(before) && dialog.trimEnd().endsWith(whole.trimEnd());
  return deny && isOwn ? { command, keys: { allow: '1', deny } } : null;
}
