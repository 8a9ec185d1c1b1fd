import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { FolderHere, NoInput, pathField, SessionSelector } from '../../contract/fields';
import { OneApproval } from './commands';
import { Approval } from './model';
import { Draft, OfferedSet, Offers, Suggestions } from './offer';
import { showDraft, showOffers, showSaved, showSuggestions } from './print-offers';
import { Rule, RuleMatch } from './rule';

const MAX_MATCHES = 1_000;

const Fingerprint = z.string().min(1).max(100);
const InFolder = z.strictObject({ cwd: FolderHere });
const Numbers = z.array(z.coerce.number().int().min(1)).max(100_000).default([]);

const Saved = z.object({
  rules: z.array(Rule),
  /** The other waiting requests that the rules now cover. They still wait. */
  covered: z.array(Approval),
});
export type Saved = z.infer<typeof Saved>;

/** The commands that propose rules, and those that save several at once. */
export const offerCommands = {
  'rule.save': defineCommand({
    summary: 'Save several rules at once. If one is refused, none is saved.',
    writes: true,
    input: z.strictObject({
      matches: z
        .array(RuleMatch)
        .min(1)
        .max(MAX_MATCHES)
        .meta({ description: 'A match as JSON, as "rule draft --json" gives it', cli: 'json', flag: 'match' }),
      cwd: pathField('The folder that they apply in'),
      agent: z.array(z.string().max(100)).max(100).default([]).describe('An agent that they apply to; default: all'),
      session: SessionSelector.optional().describe('Only for this session, until it ends'),
      request: OneApproval.shape.id.optional().describe('Also allow this pending request: all happens, or nothing'),
      fingerprint: Fingerprint.optional().describe('That request’s fingerprint'),
    }),
    output: Saved,
    cli: { print: showSaved },
  }),
  'rule.draft': defineCommand({
    summary: 'Show the narrowest rules that would allow a request, or why none can.',
    input: OneApproval,
    output: Draft,
    cli: { args: ['id'], print: showDraft },
  }),
  'rule.always': defineCommand({
    summary: 'Allow a pending request, and save the rules that "rule draft" showed for it.',
    writes: true,
    input: OneApproval.extend({
      fingerprint: Fingerprint.describe('The fingerprint of the draft that you read, from "rule draft"'),
      for: z
        .enum(['session', 'agent', 'workspace'])
        .default('session')
        .describe('Its session, its agent in the workspace, or every agent there'),
      widen: z.boolean().optional().describe('Save the wider rules that the draft showed'),
    }),
    output: Saved,
    cli: { args: ['id'], print: (saved) => `The request was allowed.\n\n${showSaved(saved)}` },
  }),
  'rule.starter': defineCommand({
    summary: 'Show a starter set of rules for a folder: commands that only read, and its tests, checks and builds.',
    input: InFolder,
    output: Offers,
    cli: { print: showOffers },
  }),
  'rule.import': defineCommand({
    summary: 'Show the rules that your agents’ own allow lists would give for a folder.',
    input: InFolder,
    output: Offers,
    cli: { print: showOffers },
  }),
  'rule.accept': defineCommand({
    summary: 'Save the rules that "rule starter" or "rule import" showed.',
    writes: true,
    input: InFolder.extend({
      set: OfferedSet.describe('"starter" or "import"'),
      fingerprint: Fingerprint.describe('The fingerprint of the list that you read'),
      with: Numbers.describe('The number of an unticked rule to save too'),
      without: Numbers.describe('The number of a ticked rule to leave out'),
    }),
    output: Saved,
    cli: { args: ['set'], print: showSaved },
  }),
  'rule.suggest': defineCommand({
    summary: 'Show the few rules that would have answered the most requests that you allowed.',
    input: NoInput,
    output: Suggestions,
    cli: { print: showSuggestions },
  }),
};
