import { basename } from 'node:path';
import type { ChangedFile } from '../../../shared/features/worktrees/model';
import { oneLine, plural } from '../../../shared/lib/text';

const SUBJECT_LENGTH = 72;
const NAMED_FILES = 3;
const VERBS = { create: 'Add', edit: 'Update', delete: 'Remove' };
const POLITE_START = /^(?:(?:please|can you|could you|would you|now|ok|okay|let['’]s)[,\s]+)+/i;

function asSubject(prompt: string): string {
  const sentence =
    prompt
      .trim()
      .replace(POLITE_START, '')
      .split(/\n|(?<=[.?!])\s/)[0] ?? '';
  const words = oneLine(sentence.replace(/(?:,? please)?[.?!:]*$/i, ''), SUBJECT_LENGTH);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** From the messages that led to the changes, oldest first, or else from the files. */
export function suggestMessage(prompts: string[], files: ChangedFile[]): string {
  const [subject, ...others] = [...new Set(prompts.map(asSubject).filter(Boolean))];
  if (subject)
    return [subject, ...(others.length > 0 ? [others.map((line) => `- ${line}`).join('\n')] : [])].join('\n\n');
  const [first] = files;
  if (!first) return '';
  const verb = VERBS[files.every(({ change }) => change === first.change) ? first.change : 'edit'];
  const names =
    files.length > NAMED_FILES ? plural(files.length, 'file') : files.map(({ path }) => basename(path)).join(', ');
  return oneLine(`${verb} ${names}`, SUBJECT_LENGTH);
}
