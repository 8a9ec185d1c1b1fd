import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { naming, NoInput } from '../../contract/fields';
import { bulleted, list } from '../../contract/print';
import { sortKeys } from '../../lib/sort-keys';
import { paragraphs } from '../../lib/text';
import { Approval, Decision } from '../approvals/model';
import { ActionId, OWN, Revision, word } from './common';
import { Occurrence, Run, Schedule } from './model';
import { nextOf, showSchedule } from './print';
import { modeField, Prompt, RUN_FIELDS } from './runs';
import { occurrenceText, timeIn, timingText } from './text';

const When = {
  cron: word('Five fields, or six with seconds first').optional(),
  every: word('Or an interval, such as 90s, 15m, 2h or 1d').optional(),
  zone: word('A time zone such as Europe/Berlin; default: this machine’s').optional(),
};
const WhenMissed = z.enum(['skip', 'once']).describe('For firings missed while off or asleep: skip them, or run once');

const OneSchedule = z.strictObject({ schedule: naming('schedule', 'Its id or name', 200).trim() });
const CHANGES_SCHEDULE = {
  writes: true as const,
  input: OneSchedule,
  output: Schedule,
  cli: { args: ['schedule' as const], print: showSchedule },
};

export const scheduleCommands = {
  'schedule.create': defineCommand({
    summary:
      'Start a run at set times. It keeps the mode and the rules that hold now. An agent’s needs permission first.',
    resumable: { request: sortKeys },
    ...OWN,
    writes: true,
    input: z.strictObject({
      name: word('What to call it'),
      ...RUN_FIELDS,
      mode: modeField('"ask"'),
      ...When,
      whenMissed: WhenMissed.default('skip'),
    }),
    output: Schedule,
    cli: { args: ['prompt'], print: showSchedule },
  }),
  'schedule.preview': defineCommand({
    summary: 'List the next times of a cron expression or an interval.',
    ...OWN,
    input: z.strictObject(When),
    output: z.object({ zone: z.string(), times: z.array(z.number()) }),
    cli: { print: ({ zone, times }) => times.map((at) => timeIn(zone, at)).join('\n') },
  }),
  'schedule.list': defineCommand({
    summary: 'List the schedules. An agent sees only its own.',
    hosts: { listOf: 'schedule' },
    ...OWN,
    input: NoInput,
    output: z.array(Schedule),
    cli: {
      print: list(
        ['NAME', 'WHEN', 'NEXT'],
        (each) => [each.name, timingText(each), nextOf(each)],
        'No schedules. See: wheelhouse schedule create --help',
      ),
    },
  }),
  'schedule.show': defineCommand({
    summary: 'Show a schedule with its next times and its latest occurrences.',
    ...OWN,
    input: OneSchedule,
    output: Schedule.extend({
      next: z.array(z.number()),
      occurrences: z.array(Occurrence.extend({ run: Run.nullable() })),
    }),
    cli: {
      args: ['schedule'],
      print: (schedule) =>
        paragraphs(
          showSchedule(schedule),
          bulleted(
            'Next',
            schedule.next.map((at) => timeIn(schedule.zone, at)),
          ),
          bulleted(
            'Occurrences',
            schedule.occurrences.map(
              (each) => `${timeIn(schedule.zone, each.dueAt)}  ${each.id}  ${occurrenceText(each)}`,
            ),
          ),
        ),
    },
  }),
  'schedule.update': defineCommand({
    summary: 'Change a schedule’s future occurrences. Its mode and rules stay.',
    writes: true,
    input: OneSchedule.extend({
      name: word('A new name').optional(),
      prompt: Prompt.optional(),
      ...When,
      whenMissed: WhenMissed.optional(),
    }),
    output: Schedule,
    cli: { args: ['schedule'], print: showSchedule },
  }),
  'schedule.reauthorize': defineCommand({
    summary: 'Give a schedule’s future occurrences the rules that hold now, and another mode if one is named.',
    writes: true,
    input: OneSchedule.extend({ mode: modeField('the one that it has') }),
    output: Schedule,
    cli: { args: ['schedule'], print: showSchedule },
  }),
  'schedule.pause': defineCommand({ summary: 'Stop a schedule from firing.', ...OWN, ...CHANGES_SCHEDULE }),
  'schedule.resume': defineCommand({ summary: 'Let a paused schedule fire again, from now on.', ...CHANGES_SCHEDULE }),
  'schedule.run-now': defineCommand({ summary: 'Fire a schedule once, now.', ...CHANGES_SCHEDULE }),
  'schedule.remove': defineCommand({
    summary: 'Remove a schedule. Its runs go on and stay.',
    ...OWN,
    ...CHANGES_SCHEDULE,
    cli: { args: ['schedule'], print: ({ name }) => `Removed ${name}.` },
  }),
  'schedule.decide': defineCommand({
    summary: 'Allow or deny exactly one request of one occurrence. The inbox does the same.',
    resumable: {
      key: ({ occurrence, action }) => `${occurrence} ${action}`,
      request: (input) => sortKeys({ ...input, action: undefined }),
    },
    writes: true,
    input: z.strictObject({
      occurrence: naming('occurrence', 'The occurrence’s id'),
      decision: Decision.describe('allow or deny'),
      revision: Revision.describe('The occurrence’s revision'),
      request: naming('approval', 'The request’s id'),
      fingerprint: word('The fingerprint of the request that you read'),
      action: ActionId,
    }),
    output: Approval,
    cli: {
      args: ['occurrence', 'decision'],
      print: ({ decision, summary }) => `${decision === 'allow' ? 'Allowed' : 'Denied'}: ${summary}`,
    },
  }),
};
