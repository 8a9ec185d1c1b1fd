import { keepPreviousData } from '@tanstack/react-query';
import type { SessionId } from '../../../shared/contract/ids';
import { useCommand } from '../../data';

export interface Completion {
  label: string;
  detail?: string;
  /** It only holds what was typed, which may be a command of its own. Enter does not choose it unasked. */
  isLoose?: boolean;
  /** The text with it put in, and where the caret then is. */
  text: string;
  caret: number;
}

/** What could stand for the word before the caret: a command at the start, or a file after an @. */
export function useCompletions(session: SessionId, text: string, caret: number): Completion[] {
  const before = text.slice(0, caret);
  const command = /^\/([^\s/]*)$/.exec(before)?.[1]?.toLowerCase();
  const file = /(?:^|\s)@([^\s@"]{0,200})$/.exec(before)?.[1];
  const { data: commands = [] } = useCommand('session.commands', { session }, { enabled: command !== undefined });
  const { data: paths = [] } = useCommand(
    'session.files',
    { session, text: file ?? '' },
    { enabled: file !== undefined, placeholderData: keepPreviousData },
  );
  function replacing(typed: string, word: string): Pick<Completion, 'text' | 'caret'> {
    const head = before.slice(0, caret - typed.length) + word;
    return { text: head + text.slice(caret).replace(/^ /, ''), caret: head.length };
  }
  if (file !== undefined)
    return paths.map((path) => ({
      label: path,
      // A folder is a step on the way to a file.
      ...replacing(file, path.endsWith('/') ? path : `${/\s/.test(path) ? `"${path}"` : path} `),
    }));
  if (command === undefined) return [];
  return commands
    .filter(({ name }) => name.toLowerCase().includes(command))
    .sort((a, b) => a.name.toLowerCase().indexOf(command) - b.name.toLowerCase().indexOf(command))
    .map(({ name, description }) => ({
      label: `/${name}`,
      detail: description,
      isLoose: !name.toLowerCase().startsWith(command),
      ...replacing(command, `${name} `),
    }));
}
