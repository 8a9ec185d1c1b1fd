import type { RequestDetail } from './model';

/** A request with more characters than this in its detail or its input is abridged in lists, snapshots and events. */
export const MAX_LISTED_LENGTH = 16_000;

const KEPT_LENGTH = 200;
/** More than the questions that can be answered, so that those still count right. */
const KEPT_ITEMS = 25;
const LEFT_OUT = '[… left out. See: wheelhouse approval show]';

/** Whether a JSON value is over the limit. It stops counting there, so a huge one costs no more. */
export function isLarge(value: unknown): boolean {
  let length = 0;
  const passesLimit = (part: unknown): boolean => {
    length += typeof part === 'string' ? part.length + 1 : 1;
    if (length > MAX_LISTED_LENGTH) return true;
    if (typeof part !== 'object' || part === null) return false;
    return (Array.isArray(part) ? part : Object.entries(part).flat()).some(passesLimit);
  };
  return passesLimit(value);
}

const start = (text: string): string => text.slice(0, KEPT_LENGTH).replace(/\p{Cs}$/u, '');
const marked = (text: string): string => `${start(text)} ${LEFT_OUT}`;

/** A large detail cut down to one of the same kind, whose text says so. Any other is given back. */
export function abridge(detail: RequestDetail): RequestDetail {
  if (!isLarge(detail)) return detail;
  switch (detail.kind) {
    case 'command':
      return { ...detail, command: marked(detail.command), description: null, options: {} };
    case 'edit':
      return {
        kind: 'edit',
        files: detail.files
          .slice(0, KEPT_ITEMS)
          .map((file) => ({ ...file, path: start(file.path), diff: [` ${LEFT_OUT}`] })),
      };
    case 'question':
      return {
        kind: 'question',
        questions: detail.questions
          .slice(0, KEPT_ITEMS)
          .map((question) => ({ ...question, id: start(question.id), text: marked(question.text), options: [] })),
      };
    case 'plan':
    case 'trust':
      return { ...detail, text: marked(detail.text) };
    case 'tool':
      return { kind: 'tool', tool: start(detail.tool), server: detail.server, input: LEFT_OUT };
  }
}
