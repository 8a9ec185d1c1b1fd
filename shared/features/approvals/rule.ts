import * as z from 'zod';
import { FROM_HOST, RuleId, SessionId } from '../../contract/ids';

export const RuleMatch = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('exact'), argv: z.array(z.string()) }),
  z.object({ kind: z.literal('prefix'), argv: z.array(z.string()) }),
  /** A glob, from the root on. */
  z.object({ kind: z.literal('edit'), pattern: z.string() }),
  /** A host name in lower case. `*.example.com` stands for the hosts under that one. */
  z.object({ kind: z.literal('fetch'), domain: z.string() }),
  /** A tool of an MCP server, or `*` for all of them. */
  z.object({ kind: z.literal('mcp'), server: z.string(), tool: z.string() }),
  /** The real path of a folder, which need not be in the root. */
  z.object({ kind: z.literal('read'), folder: z.string() }),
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

export const Judgement = z.object({
  decision: RuleDecision,
  reason: z.string(),
  /** The rule that asks, or the first of those that allow. */
  ruleId: RuleId.nullable(),
  /** Each rule that allows a part of it. */
  ruleIds: z.array(RuleId),
  /** The narrowest rules for the parts that are not covered. Empty if it is allowed, or if no rule could allow it. */
  drafts: z.array(RuleMatch),
});
export type Judgement = z.infer<typeof Judgement>;

/** Arguments as they would be typed in a shell. */
export function asCommandLine(argv: string[]): string {
  return argv
    .map((word) => (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}

export function describeMatch(match: RuleMatch): string {
  switch (match.kind) {
    case 'exact':
      return asCommandLine(match.argv);
    case 'prefix':
      return `${asCommandLine(match.argv)} …`;
    case 'edit':
      return `Edits to ${match.pattern}`;
    case 'fetch':
      return `Fetches from ${match.domain}`;
    case 'mcp':
      return match.tool === '*' ? `Every tool of ${match.server}` : `The tool ${match.tool} of ${match.server}`;
    case 'read':
      return `Reads in ${match.folder}`;
  }
}
