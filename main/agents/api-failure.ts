import * as z from 'zod';
import type { TurnFailure } from '../../shared/features/sessions/model';
import { parseJson } from '../foundation/files/files';

const Body = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ details: z.string() }).transform(({ details }) => details),
  z.object({}).transform(() => ''),
]);

const LIMIT = /\b429\b|(rate|usage|spend)[ _-]?limit|quota|too many requests/i;
const LOGIN = /\b401\b|unauthori[sz]ed|authenticat|(invalid|incorrect|expired) [\w -]{0,12}(key|token)|\/login\b/i;

/** An agent's error with the provider's JSON in it replaced by the message that this holds. */
export function inPlainWords(error: string): string {
  const [start, end] = [error.indexOf('{'), error.lastIndexOf('}') + 1];
  const message = start < 0 ? null : parseJson(error.slice(start, end), Body);
  if (message === null) return error;
  return `${error.slice(0, start)}${message}${error.slice(end)}`.trim() || error;
}

/** `code` is the agent's own name or HTTP status for the failure, which says more than its words where it has one. */
export function classifyFailure(error: string, code = '', resetsAt: number | null = null): TurnFailure {
  const kindOf = (text: string): TurnFailure['kind'] | undefined =>
    LIMIT.test(text) ? 'limited' : LOGIN.test(text) ? 'login' : undefined;
  const kind = kindOf(code) ?? kindOf(error) ?? 'failed';
  return { kind, resetsAt: kind === 'limited' ? resetsAt : null };
}
