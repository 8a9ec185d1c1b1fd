import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { folderField, naming, NoInput, SessionSelector, textField } from '../../contract/fields';
import { RuleId } from '../../contract/ids';
import { list, when } from '../../contract/print';
import { plural } from '../../lib/text';
import { MAX_COMMAND_LENGTH, OneApproval } from './commands';
import { Approval } from './model';
import { listRules } from './print';
import { showRules } from './print-offers';
import { describeMatch, Judgement, Rule, RuleMatch } from './rule';
import { RuleInput } from './rule-input';
import { runsAnything } from './runs-anything';

export const OneRule = z.strictObject({ id: naming('rule', 'The rule’s id') });

const RuleCount = z.object({ id: RuleId, match: RuleMatch, allowed: z.number() });
const Paused = z.object({ paused: z.boolean() });

export const ruleCommands = {
  'rule.add': defineCommand({
    summary: 'Allow a command, edits, fetches, an MCP tool or reads from now on, without asking.',
    writes: true,
    input: RuleInput.extend({
      request: OneApproval.shape.id.optional().describe('Also allow this pending request: both happen, or neither'),
      fingerprint: z.string().min(1).max(100).optional().describe('That request’s fingerprint'),
    }),
    output: Rule,
    cli: { args: ['argv'], print: (rule) => showRules([rule]) },
  }),
  'rule.preview': defineCommand({
    summary: 'Show which past requests a rule would have matched, without adding it.',
    input: RuleInput.extend({
      last: z.int().min(0).max(1_000).default(1_000).describe('How many of the latest requests to try it on'),
    }),
    output: z.object({ match: RuleMatch, examined: z.number(), matched: z.number(), latest: z.array(Approval) }),
    cli: {
      args: ['argv'],
      print: ({ match, examined, matched, latest }) =>
        [
          ...[runsAnything(match) ?? []].flat(),
          `It matches ${matched} of the last ${plural(examined, 'request')}.`,
          ...latest.map(({ createdAt, summary }) => `${when(createdAt)}  ${summary}`),
        ].join('\n'),
    },
  }),
  'rule.counts': defineCommand({
    summary: 'Show how many requests each rule has allowed. "approval history --rule" lists them.',
    input: NoInput,
    output: z.array(RuleCount),
    cli: {
      print: list<z.infer<typeof RuleCount>>(
        ['ID', 'ALLOWED', 'MATCHES'],
        ({ id, allowed, match }) => [id, String(allowed), describeMatch(match)],
        'There are no rules.',
      ),
    },
  }),
  'rule.list': defineCommand({
    summary: 'List the rules.',
    hosts: { listOf: 'rules' },
    input: NoInput,
    output: z.array(Rule),
    cli: { print: listRules },
  }),
  'rule.remove': defineCommand({
    summary: 'Remove a rule.',
    writes: true,
    input: OneRule,
    output: Rule,
    cli: { args: ['id'], print: ({ match }) => `Removed the rule: ${describeMatch(match)}` },
  }),
  'rule.test': defineCommand({
    summary: 'Say whether the rules would allow a command line, and why. Nothing is run.',
    input: z.strictObject({
      commandLine: textField('As the agent would write it', MAX_COMMAND_LENGTH),
      cwd: folderField('The folder that it would run in'),
      agent: z.string().max(100).describe('The agent that would ask'),
      session: SessionSelector.optional().describe('Count the rules of this session too'),
    }),
    output: Judgement,
    cli: { args: ['commandLine'], print: ({ decision, reason }) => `${decision}: ${reason}` },
  }),
  'rule.pause': defineCommand({
    summary: 'Pause all rules: every request comes to the inbox.',
    writes: true,
    input: NoInput,
    output: Paused,
    cli: { print: () => 'The rules are paused. Every request comes to the inbox.' },
  }),
  'rule.resume': defineCommand({
    summary: 'Let the rules apply again.',
    writes: true,
    input: NoInput,
    output: Paused,
    cli: { print: () => 'The rules apply again.' },
  }),
};
