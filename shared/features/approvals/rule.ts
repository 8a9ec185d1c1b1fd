import * as z from 'zod';
import { FROM_HOST, RuleId, SessionId } from '../../contract/ids';

export const RuleMatch = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('exact'), argv: z.array(z.string()) }),
  z.object({ kind: z.literal('prefix'), argv: z.array(z.string()) }),
  /** A glob, from the root on. */
  z.object({ kind: z.literal('edit'), pattern: z.string() }),
]);
export type RuleMatch = z.infer<typeof RuleMatch>;

const RuleDecision = z.enum(['allow', 'ask']);

export const Rule = z.object({
  id: RuleId,
  /** A rule that asks outranks any that allows. */
  decision: RuleDecision,
  /** Empty for every agent. */
  agents: z.array(z.string()),
  /** Real paths. */
  roots: z.array(z.string()),
  match: RuleMatch,
  /** The one session that it is for. It goes when that session ends. */
  sessionId: SessionId.nullable(),
  expiresAt: z.number().nullable(),
  createdAt: z.number(),
  ...FROM_HOST,
});
export type Rule = z.infer<typeof Rule>;

export const Judgement = z.object({ decision: RuleDecision, reason: z.string(), ruleId: RuleId.nullable() });
export type Judgement = z.infer<typeof Judgement>;

/** Arguments as they would be typed in a shell. */
export function asCommandLine(argv: string[]): string {
  return argv
    .map((word) => (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}

export function describeMatch(match: RuleMatch): string {
  if (match.kind === 'edit') return `Edits to ${match.pattern}`;
  return asCommandLine(match.argv) + (match.kind === 'prefix' ? ' …' : '');
}
