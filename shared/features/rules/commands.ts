import * as z from 'zod';
import { defineCommand, NoInput, pathField, SessionSelector, textField } from '../../contract/command';
import { MAX_COMMAND_LENGTH, OneApproval } from '../approvals/commands';
import { Approval } from '../approvals/model';
import { Judgement, Rule, RuleMatch } from './model';

const MAX_MINUTES = 366 * 24 * 60;

export const RuleInput = z.strictObject({
  argv: z.array(z.string().max(10_000)).max(200).default([]).describe('The command, word by word, after "--"'),
  cwd: z
    .preprocess((given) => (typeof given === 'string' ? [given] : given), z.array(pathField('')).min(1).max(100))
    .meta({ description: 'A folder that it applies in', cli: 'path' }),
  agent: z.array(z.string().max(100)).max(100).default([]).describe('An agent that it applies to; default: all'),
  prefix: z.boolean().optional().describe('Match any further arguments too'),
  edit: z.string().min(1).max(500).optional().describe('Match edits to these files instead, as "src/**/*.ts"'),
  ask: z.boolean().optional().describe('Make an exception: ask, although another rule allows it'),
  session: SessionSelector.optional().describe('Only for this session, until it ends'),
  minutes: z.number().positive().max(MAX_MINUTES).optional().describe('Expire after so many minutes'),
});
export type RuleInput = z.input<typeof RuleInput>;

const Paused = z.object({ paused: z.boolean() });

export const ruleCommands = {
  'rule.add': defineCommand({
    summary: 'Allow a command or edits from now on, without asking.',
    writes: true,
    cli: ['argv'],
    input: RuleInput.extend({
      request: OneApproval.shape.id.optional().describe('Also allow this pending request: both happen, or neither'),
      fingerprint: z.string().min(1).max(100).optional().describe('That request’s fingerprint'),
    }),
    output: Rule,
  }),
  'rule.preview': defineCommand({
    summary: 'Show which past requests a rule would have matched, without adding it.',
    cli: ['argv'],
    input: RuleInput,
    output: z.object({ examined: z.number(), matched: z.number(), latest: z.array(Approval) }),
  }),
  'rule.draft': defineCommand({
    summary: 'Show the narrowest rule that would allow a request, or why none can.',
    cli: ['id'],
    input: OneApproval,
    output: z.object({ root: z.string(), agent: z.string(), match: RuleMatch }),
  }),
  'rule.list': defineCommand({ summary: 'List the rules.', cli: [], input: NoInput, output: z.array(Rule) }),
  'rule.remove': defineCommand({
    summary: 'Remove a rule.',
    writes: true,
    cli: ['id'],
    input: z.strictObject({ id: z.string().max(100).describe('The rule’s id') }),
    output: Rule,
  }),
  'rule.test': defineCommand({
    summary: 'Say whether the rules would allow a command line, and why. Nothing is run.',
    cli: ['commandLine'],
    input: z.strictObject({
      commandLine: textField('As the agent would write it', MAX_COMMAND_LENGTH),
      cwd: pathField('The folder that it would run in'),
      agent: z.string().max(100).describe('The agent that would ask'),
      session: SessionSelector.optional().describe('Count the rules of this session too'),
    }),
    output: Judgement,
  }),
  'rule.pause': defineCommand({
    summary: 'Pause all rules: every request comes to the queue.',
    writes: true,
    cli: [],
    input: NoInput,
    output: Paused,
  }),
  'rule.resume': defineCommand({
    summary: 'Let the rules apply again.',
    writes: true,
    cli: [],
    input: NoInput,
    output: Paused,
  }),
};
