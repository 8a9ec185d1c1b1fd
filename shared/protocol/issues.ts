import type * as z from 'zod';
import { plural } from '../lib/text';

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
};
const FORMATS: Record<string, string> = { url: 'a web address, such as https://example.com', uuid: 'an id' };

function limit(origin: string, words: string, bound: number | bigint): string {
  const unit = { string: 'character', array: 'item' }[origin];
  return unit ? `must have ${words} ${plural(Number(bound), unit)}` : `must be ${words} ${bound}`;
}

function inPlainWords(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is required' : `must be ${TYPES[issue.expected] ?? 'an object'}`;
    case 'too_small':
      if (issue.minimum === 1 && ['string', 'array'].includes(issue.origin)) return 'must not be empty';
      return limit(issue.origin, issue.inclusive === false ? 'more than' : 'at least', issue.minimum);
    case 'too_big':
      return limit(issue.origin, issue.inclusive === false ? 'less than' : 'at most', issue.maximum);
    case 'invalid_value':
      return `must be ${issue.values.length > 1 ? 'one of: ' : ''}${issue.values.map(String).join(', ')}`;
    case 'invalid_format':
      return `must be ${FORMATS[issue.format] ?? 'in the expected form'}`;
    case 'unrecognized_keys':
      return `has no field ${issue.keys.map((key) => `"${key}"`).join(' or ')}`;
    case 'invalid_union':
      // Only a union that is told apart by one field has these.
      return Array.isArray(issue.options) ? `must be one of: ${issue.options.join(', ')}` : 'is not valid';
    case 'custom':
    case 'invalid_element':
    case 'invalid_key':
    case 'not_multiple_of':
      return 'is not valid';
  }
}

/** For parsing what a person wrote. A schema's own messages still come first. */
export const IN_PLAIN_WORDS = { error: inPlainWords };

/** A schema's complaints, each with the path of the field that it is about, as a file's author needs them. */
export function describeIssues({ issues }: z.ZodError): string[] {
  return issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
}

/** The first complaint about each field of a command's input, in sentences. */
export function explainIssues({ issues }: z.ZodError): string {
  const sentences = new Map<string, string>();
  for (const { path, message } of issues) {
    const field = path.join('.') || 'input';
    const fitsName = /^(must|is|has) /.test(message);
    const sentence = fitsName ? `The ${field} ${message}` : path.length > 0 ? `${field}: ${message}` : message;
    if (!sentences.has(field)) sentences.set(field, sentence.replace(/\.?$/, '.'));
  }
  return [...sentences.values()].join(' ');
}
