import * as z from 'zod';
import {
  defineCommand,
  FolderHere,
  NoInput,
  OPERATOR_OR_AGENT as callers,
  textField,
  type Command,
} from '../../contract/command';
import { RecordId } from '../../contract/ids';
import { Approval, Decision } from '../approvals/model';
import { Happening, Occurrence, Run, Schedule } from './model';

const word = (description: string): z.ZodString => z.string().trim().min(1).max(200).describe(description);
export const ActionId = word('Your own id for this action; repeating it does nothing twice');
export const Revision = z.int().min(1).describe('The revision that you saw');

export const Page = {
  after: z.int().min(0).default(0).describe('The cursor of the page before'),
  limit: z.int().min(1).max(500).default(100).describe('How many at most'),
};
export const Happenings = z.object({ events: z.array(Happening), cursor: z.number() });

const Prompt = textField('What the agent is to do', 100_000);
const Minutes = z
  .number()
  .positive()
  .max(100_000)
  .optional()
  .describe('Stop it after this long, not counting waits for permission');
const Terms = {
  prompt: Prompt,
  agent: word('An agent or profile'),
  cwd: FolderHere,
  mode: z.string().max(100).optional().describe('"ask", or one of the agent’s own modes'),
  worktree: z.boolean().default(false).describe('Work in a new git worktree'),
  minutes: Minutes,
};
const When = {
  cron: word('Five fields, or six with seconds first').optional(),
  every: word('Or an interval, such as 90s, 15m, 2h or 1d').optional(),
  zone: word('A time zone such as Europe/Berlin; default: this machine’s').optional(),
};
const WhenMissed = z.enum(['skip', 'once']).describe('For firings missed while off or asleep: skip them, or run once');

const OneRun = z.strictObject({ run: word('The run’s id') });
const OneSchedule = z.strictObject({ schedule: word('Its id or name') });
const changeSchedule = (
  summary: string,
  access: Pick<Command, 'callers'> = {},
): Command<typeof OneSchedule, typeof Schedule> =>
  defineCommand({ summary, writes: true, cli: ['schedule'], input: OneSchedule, output: Schedule, ...access });

export const runCommands = {
  'run.submit': defineCommand({
    summary:
      'Have an agent do something unattended, in a new session. An agent that asks gets the result as a message.',
    callers,
    writes: 'ownKeys',
    cli: ['prompt'],
    input: z.strictObject(Terms),
    output: Run,
  }),
  'run.list': defineCommand({
    summary: 'List the runs that are not over and the latest others, newest first.',
    callers,
    cli: [],
    input: NoInput,
    output: z.array(Run),
  }),
  'run.show': defineCommand({
    summary: 'Show a run, with its result once it is over.',
    callers,
    cli: ['run'],
    input: OneRun,
    output: Run,
  }),
  'run.wait': defineCommand({
    summary: 'Wait until a run is over.',
    callers,
    cli: ['run'],
    input: OneRun.extend({
      timeout: z.number().positive().max(2_000_000).optional().describe('Seconds; then exit code 2'),
    }),
    output: Run,
  }),
  'run.events': defineCommand({
    summary: 'List what happened to a run, a page at a time.',
    callers,
    cli: ['run'],
    input: OneRun.extend(Page),
    output: Happenings,
  }),
  'run.cancel': defineCommand({
    summary: 'Cancel a run, and stop its session.',
    callers,
    writes: true,
    cli: ['run'],
    input: OneRun,
    output: Run,
  }),
  'run.delete': defineCommand({
    summary: 'Delete a run that is over, with its session.',
    writes: true,
    evenWhenFull: true,
    cli: ['run'],
    input: OneRun,
    output: z.object({ id: RecordId }),
  }),
  'run.take-over': defineCommand({
    summary: 'Make a run’s session your own: no time limit, and it stays open.',
    writes: true,
    cli: ['run'],
    input: OneRun,
    output: Run,
  }),
};

export const scheduleCommands = {
  'schedule.create': defineCommand({
    summary:
      'Start a run at set times. It keeps the mode and the rules that hold now. An agent’s needs permission first.',
    callers,
    writes: 'ownKeys',
    cli: ['prompt'],
    input: z.strictObject({ name: word('What to call it'), ...Terms, ...When, whenMissed: WhenMissed.default('skip') }),
    output: Schedule,
  }),
  'schedule.preview': defineCommand({
    summary: 'List the next times of a cron expression or an interval.',
    callers,
    cli: [],
    input: z.strictObject(When),
    output: z.object({ zone: z.string(), times: z.array(z.number()) }),
  }),
  'schedule.list': defineCommand({
    summary: 'List the schedules. An agent sees only its own.',
    callers,
    cli: [],
    input: NoInput,
    output: z.array(Schedule),
  }),
  'schedule.show': defineCommand({
    summary: 'Show a schedule with its next times and its latest occurrences.',
    callers,
    cli: ['schedule'],
    input: OneSchedule,
    output: Schedule.extend({
      next: z.array(z.number()),
      occurrences: z.array(Occurrence.extend({ run: Run.nullable() })),
    }),
  }),
  'schedule.update': defineCommand({
    summary: 'Change a schedule’s future occurrences. Its mode and rules stay.',
    writes: true,
    cli: ['schedule'],
    input: OneSchedule.extend({
      name: word('A new name').optional(),
      prompt: Prompt.optional(),
      ...When,
      whenMissed: WhenMissed.optional(),
    }),
    output: Schedule,
  }),
  'schedule.reauthorize': defineCommand({
    summary: 'Give a schedule’s future occurrences the rules that hold now, and another mode if one is named.',
    writes: true,
    cli: ['schedule'],
    input: OneSchedule.extend({ mode: Terms.mode }),
    output: Schedule,
  }),
  'schedule.pause': changeSchedule('Stop a schedule from firing.', { callers }),
  'schedule.resume': changeSchedule('Let a paused schedule fire again, from now on.'),
  'schedule.run-now': changeSchedule('Fire a schedule once, now.'),
  'schedule.remove': changeSchedule('Remove a schedule. Its runs go on and stay.', { callers }),
  'schedule.decide': defineCommand({
    summary: 'Allow or deny exactly one request of one occurrence. The queue does the same.',
    writes: 'ownKeys',
    cli: ['occurrence', 'decision'],
    input: z.strictObject({
      occurrence: word('The occurrence’s id'),
      decision: Decision.describe('allow or deny'),
      revision: Revision.describe('The occurrence’s revision'),
      request: word('The request’s id'),
      fingerprint: word('The fingerprint of the request that you read'),
      action: ActionId,
    }),
    output: Approval,
  }),
};
