import { stripVTControlCharacters } from 'node:util';
import type { Happening, JobWithOutput, Operation, Run, Schedule } from '../../../shared/features/background/model';
import {
  jobWord,
  occurrenceText,
  operationWord,
  RUN_WORDS,
  timeIn,
  timingText,
} from '../../../shared/features/background/text';
import { oneLine, paragraphs, plural } from '../../../shared/lib/text';
import { bulleted, fields, list, table, type Presenters } from './output';

const showJob = (job: JobWithOutput): string =>
  paragraphs(
    fields({ Job: job.id, State: jobWord(job), Reason: job.reason, Log: job.log }),
    stripVTControlCharacters(job.output).replace(/\r\n?/g, '\n').trimEnd(),
  );

const showRun = ({ id, state, reason, liveness, sessionId, result }: Run): string =>
  paragraphs(
    fields({ Run: id, State: RUN_WORDS[state], Reason: reason, Session: sessionId && `${sessionId} (${liveness})` }),
    result?.message,
    bulleted('Tool errors', result?.toolErrors ?? []),
    bulleted('Denied', result?.denied ?? []),
    bulleted('Operations', result?.operations.map((each) => `${each.adapter} ${each.id}: ${each.effect}`) ?? []),
  );

const nextOf = ({ nextAt, zone }: Schedule): string => (nextAt === null ? 'paused' : timeIn(zone, nextAt));

const showSchedule = (schedule: Schedule): string =>
  fields({
    Schedule: schedule.name,
    Id: schedule.id,
    When: timingText(schedule),
    Next: nextOf(schedule),
    Runs: `${schedule.agent} in ${schedule.cwd}`,
    Granted: `mode ${schedule.mode}, ${plural(schedule.ruleIds?.length ?? 0, 'rule')}`,
    Revision: schedule.revision,
  });

function showOperation(operation: Operation): string {
  const { id, adapter, account, effect, active, reason, receipt, revision } = operation;
  return fields({
    Operation: id,
    Adapter: `${adapter}, as ${account}`,
    State: operationWord(operation),
    Reason: reason,
    Receipt: effect === 'applied' ? JSON.stringify(receipt) : null,
    Revision: revision,
    Next:
      effect === 'unknown' && !active
        ? `wheelhouse operation reconcile ${id} --revision ${revision} --action check-${revision}`
        : null,
  });
}

const showEvents = ({ events, cursor }: { events: Happening[]; cursor: number }): string =>
  paragraphs(
    table(events.map(({ at, kind, text }) => [new Date(at).toLocaleString(), kind, oneLine(text, 200)])),
    `Continue with: --after ${cursor}`,
  );

export const BACKGROUND_PRESENTERS: Presenters = {
  'job.start': showJob,
  'job.wait': showJob,
  'job.peek': showJob,
  'job.kill': showJob,
  ...Object.fromEntries(['job', 'run', 'operation'].map((kind) => [`${kind}.delete`, () => `Deleted the ${kind}.`])),
  'job.list': list(
    ['ID', 'STATE', 'COMMAND'],
    (job) => [job.id, jobWord(job), oneLine(job.command, 60)],
    'No jobs. See: wheelhouse job start --help',
  ),
  'run.submit': showRun,
  'run.show': showRun,
  'run.wait': showRun,
  'run.cancel': showRun,
  'run.take-over': showRun,
  'run.events': showEvents,
  'run.list': list(
    ['ID', 'STATE', 'SESSION', 'AGENT', 'PROMPT'],
    ({ id, state, liveness, agent, prompt }) => [id, RUN_WORDS[state], liveness, agent, oneLine(prompt, 50)],
    'No runs. See: wheelhouse run submit --help',
  ),
  ...Object.fromEntries(
    ['create', 'update', 'reauthorize', 'pause', 'resume', 'run-now'].map((verb) => [`schedule.${verb}`, showSchedule]),
  ),
  'schedule.remove': ({ name }) => `Removed ${name}.`,
  'schedule.decide': ({ decision, summary }) => `${decision === 'allow' ? 'Allowed' : 'Denied'}: ${summary}`,
  'schedule.preview': ({ zone, times }) => times.map((at) => timeIn(zone, at)).join('\n'),
  'schedule.list': list(
    ['NAME', 'WHEN', 'NEXT'],
    (each) => [each.name, timingText(each), nextOf(each)],
    'No schedules. See: wheelhouse schedule create --help',
  ),
  'schedule.show': (schedule) =>
    paragraphs(
      showSchedule(schedule),
      bulleted(
        'Next',
        schedule.next.map((at) => timeIn(schedule.zone, at)),
      ),
      bulleted(
        'Occurrences',
        schedule.occurrences.map((each) => `${timeIn(schedule.zone, each.dueAt)}  ${each.id}  ${occurrenceText(each)}`),
      ),
    ),
  ...Object.fromEntries(
    ['submit', 'get', 'reconcile', 'resume', 'cancel'].map((verb) => [`operation.${verb}`, showOperation]),
  ),
  'operation.events': showEvents,
  'operation.inspect': (digests) => table(Object.entries(digests)) || 'A command adapter has no digests.',
  'operation.list': list(
    ['ID', 'ADAPTER', 'STATE'],
    (each) => [each.id, each.adapter, operationWord(each)],
    'No operations.',
  ),
  'operation.adapters': list(
    ['FILE', 'NAME', 'ERRORS'],
    ({ file, name, errors }) => [file, name ?? '', errors.join('; ')],
    'The adapters folder of the data folder has no adapter.',
  ),
};
