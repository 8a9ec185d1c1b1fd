import * as z from 'zod';
import { pathField, SessionSelector } from '../../contract/fields';
import { asCommandLine, type RuleMatch } from './rule';

export const MAX_WORDS = 200;
export const MAX_WORD_LENGTH = 10_000;
export const MAX_PATTERN_LENGTH = 500;
const MAX_MINUTES = 366 * 24 * 60;

const pattern = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1).max(MAX_PATTERN_LENGTH).optional().describe(description);

export const RuleInput = z.strictObject({
  argv: z
    .array(z.string().max(MAX_WORD_LENGTH))
    .max(MAX_WORDS)
    .default([])
    .describe('The command, word by word, after "--"'),
  // It has no default: from a new terminal, the current folder would give the rule every project in the home folder.
  cwd: z
    .preprocess((given) => (typeof given === 'string' ? [given] : given), z.array(pathField('')).min(1).max(100))
    .meta({ description: 'A folder that it applies in', cli: 'path' }),
  agent: z.array(z.string().max(100)).max(100).default([]).describe('An agent that it applies to; default: all'),
  prefix: z.boolean().optional().describe('Match any further arguments too'),
  edit: pattern('Match edits to these files instead, as "src/**/*.ts"'),
  fetch: pattern('Match web fetches from this domain instead, as "docs.python.org" or "*.example.com"'),
  mcp: pattern('Match this MCP tool instead, as "github/get_issue" or "github/*"'),
  read: pathField('Match reads in this folder instead, which may be outside the workspace').optional(),
  ask: z.boolean().optional().describe('Make an exception: ask, although another rule allows it'),
  session: SessionSelector.optional().describe('Only for this session, until it ends'),
  minutes: z.number().positive().max(MAX_MINUTES).optional().describe('Expire after this many minutes'),
});
export type RuleInput = z.input<typeof RuleInput>;

/** A match as the operator would type it. */
export function textOfMatch(match: RuleMatch): string {
  switch (match.kind) {
    case 'exact':
    case 'prefix':
      return asCommandLine(match.argv);
    case 'edit':
      return match.pattern;
    case 'fetch':
      return match.domain;
    case 'mcp':
      return `${match.server}/${match.tool}`;
    case 'read':
      return match.folder;
  }
}

/** The fields of `rule add` for a match. */
export const inputOf = (match: RuleMatch): Partial<RuleInput> =>
  'argv' in match
    ? { argv: [textOfMatch(match)], prefix: match.kind === 'prefix' }
    : { [match.kind]: textOfMatch(match) };

/** The words that end `wheelhouse rule add` for a match. */
export const flagsOf = (match: RuleMatch): string[] =>
  'argv' in match
    ? [...(match.kind === 'prefix' ? ['--prefix'] : []), '--', ...match.argv]
    : [`--${match.kind}`, textOfMatch(match)];
