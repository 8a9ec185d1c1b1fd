import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { FolderHere, naming, NoInput, textField } from '../../contract/fields';
import { RecordId } from '../../contract/ids';
import { list } from '../../contract/print';
import { sortKeys } from '../../lib/sort-keys';
import { oneLine } from '../../lib/text';
import { HistoryPage, newestFirst, OWN, Page, word } from './common';
import { Run } from './model';
import { showEvents, showRun } from './print';
import { RUN_WORDS } from './text';

export const Prompt = textField('What the agent is to do', 100_000);
const Minutes = z
  .number()
  .positive()
  .max(100_000)
  .optional()
  .describe('Stop it after this long, not counting waits for permission');
const ToolNames = z
  .string()
  .max(2_000)
  .regex(/^[\w, -]*$/, 'must be whole tools’ names, such as Read or mcp__server__tool, with no pattern');
export const modeField = (byDefault: string): z.ZodOptional<z.ZodString> =>
  z.string().max(100).optional().describe(`"ask", or one of the agent’s own modes; default: ${byDefault}`);
export const RUN_FIELDS = {
  prompt: Prompt,
  agent: word('An agent or profile'),
  cwd: FolderHere,
  mode: modeField('its own setting, which may never ask'),
  worktree: z.boolean().default(false).describe('Work in a new git worktree'),
  minutes: Minutes,
  tools: z
    .array(ToolNames)
    .max(200)
    .optional()
    .describe('The only tools that it may call, such as Read,Grep,mcp__server or mcp__server__tool'),
  maxTurns: z.int().min(1).max(10_000).optional().describe('Stop it once it has asked its model this many times'),
};
const OneRun = z.strictObject({ run: naming('run', 'The run’s id') });
export const runCommands = {
  'run.submit': defineCommand({
    summary:
      'Have an agent do something unattended, in a new session. An agent that asks gets the result as a message.',
    resumable: { request: sortKeys },
    ...OWN,
    writes: true,
    input: z.strictObject(RUN_FIELDS),
    output: Run,
    cli: { args: ['prompt'], print: showRun },
  }),
  'run.list': defineCommand({
    summary: 'List the runs that are not over and the latest others, newest first.',
    hosts: { listOf: 'run', order: newestFirst },
    ...OWN,
    input: NoInput,
    output: z.array(Run),
    cli: {
      print: list(
        ['ID', 'STATE', 'SESSION', 'AGENT', 'PROMPT'],
        ({ id, state, liveness, agent, prompt }) => [id, RUN_WORDS[state], liveness, agent, oneLine(prompt, 50)],
        'No runs. See: wheelhouse run submit --help',
      ),
    },
  }),
  'run.show': defineCommand({
    summary: 'Show a run, with its result once it is over.',
    ...OWN,
    input: OneRun,
    output: Run,
    cli: { args: ['run'], print: showRun },
  }),
  'run.wait': defineCommand({
    summary: 'Wait until a run is over.',
    ...OWN,
    input: OneRun.extend({
      timeout: z.number().positive().max(2_000_000).optional().describe('Seconds; then exit code 2'),
    }),
    output: Run,
    cli: { args: ['run'], print: showRun },
  }),
  'run.events': defineCommand({
    summary: 'List what happened to a run and the calls that it made, a page at a time.',
    ...OWN,
    input: OneRun.extend(Page),
    output: HistoryPage,
    cli: { args: ['run'], print: showEvents },
  }),
  'run.cancel': defineCommand({
    summary: 'Cancel a run, and stop its session.',
    ...OWN,
    writes: true,
    input: OneRun,
    output: Run,
    cli: { args: ['run'], print: showRun },
  }),
  'run.delete': defineCommand({
    summary: 'Delete a run that is over, with its session.',
    writes: true,
    evenWhenFull: true,
    input: OneRun,
    output: z.object({ id: RecordId }),
    cli: { args: ['run'], print: () => 'Deleted the run.' },
  }),
  'run.take-over': defineCommand({
    summary: 'Make a run’s session your own: no limit on time or turns, and it stays open.',
    writes: true,
    input: OneRun,
    output: Run,
    cli: { args: ['run'], print: showRun },
  }),
};
