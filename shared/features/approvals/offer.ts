import * as z from 'zod';
import { ApprovalId } from '../../contract/ids';
import { RuleMatch } from './rule';

export const OfferedSet = z.enum(['starter', 'import']);
export type OfferedSet = z.infer<typeof OfferedSet>;

export const Offer = z.object({
  match: RuleMatch,
  /** Where it comes from. Offers are listed by this. */
  source: z.string(),
  /** Rules that ask, which are saved with it so that it is no wider than at its source. */
  exceptions: z.array(RuleMatch),
  /** Whether it is saved unless the operator says otherwise. */
  ticked: z.boolean(),
});
export type Offer = z.infer<typeof Offer>;

/** Rules that the operator may take for a folder. Nothing in it is saved yet, and what is saved already is not in it. */
export const Offers = z.object({
  set: OfferedSet,
  root: z.string(),
  offers: z.array(Offer),
  /** What to know about a source, by its name. */
  notes: z.record(z.string(), z.string()),
  leftOut: z.array(z.object({ entry: z.string(), source: z.string(), why: z.string() })),
  fingerprint: z.string(),
});
export type Offers = z.infer<typeof Offers>;

export const Draft = z.object({
  /** The request's id. */
  id: ApprovalId,
  root: z.string(),
  agent: z.string(),
  /** The first of `matches`. */
  match: RuleMatch,
  matches: z.array(RuleMatch),
  /** For each match, a wider one that allows the request too, or null. */
  wider: z.array(RuleMatch.nullable()),
  /** Covers the request and all of the above. Null when the request no longer waits. */
  fingerprint: z.string().nullable(),
});
export type Draft = z.infer<typeof Draft>;

export const Suggestions = z.object({
  /** How many requests that the operator allowed were judged. */
  examined: z.number(),
  /** `count` is how many of those would have needed no click, had these matches been rules too. */
  suggestions: z.array(z.object({ root: z.string(), matches: z.array(RuleMatch), count: z.number() })),
});
export type Suggestions = z.infer<typeof Suggestions>;
