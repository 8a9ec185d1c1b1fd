import { bulleted, fields, table, type Printer } from '../../contract/print';
import { oneLine, paragraphs, plural } from '../../lib/text';
import type { HistoryEntry, JobWithOutput, Operation, Run, Schedule } from './model';
import { jobWord, limitFacts, operationWord, RUN_WORDS, timeIn, timingText } from './text';

export const showJob = (job: JobWithOutput, printer: Printer): string =>
  paragraphs(
    fields({ Job: job.id, State: jobWord(job), Reason: job.reason, Log: job.log }),
    printer.stripEscapes(job.output).replace(/\r\n?/g, '\n').trimEnd(),
  );

export const showRun = ({ id, state, reason, liveness, sessionId, result, ...settings }: Run): string =>
  paragraphs(
    fields({
      Run: id,
      State: RUN_WORDS[state],
      Reason: reason,
      Session: sessionId && `${sessionId} (${liveness === 'none' ? 'starting' : liveness})`,
      Folder: settings.worktree ? `a worktree of ${settings.cwd}` : settings.cwd,
      Mode: settings.mode ?? 'the agent’s own setting',
      ...limitFacts(settings),
    }),
    result?.message,
    bulleted('Cut off, of unknown effect', result?.unknownEffects ?? []),
    bulleted('Tool errors', result?.toolErrors ?? []),
    bulleted('Denied', result?.denied ?? []),
    bulleted('Operations', result?.operations.map((each) => `${each.adapter} ${each.id}: ${each.effect}`) ?? []),
  );

export const nextOf = ({ nextAt, zone }: Schedule): string => (nextAt === null ? 'paused' : timeIn(zone, nextAt));

export const showSchedule = (schedule: Schedule): string =>
  fields({
    Schedule: schedule.name,
    Id: schedule.id,
    When: timingText(schedule),
    Next: nextOf(schedule),
    Runs: `${schedule.agent} in ${schedule.cwd}`,
    Granted: `mode ${schedule.mode}, ${plural(schedule.ruleIds?.length ?? 0, 'rule')}`,
    ...limitFacts(schedule),
    Revision: schedule.revision,
  });

export function showOperation(operation: Operation): string {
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

export const showEvents = ({ events, cursor }: { events: HistoryEntry[]; cursor: number }): string =>
  paragraphs(
    table(events.map(({ at, kind, text }) => [new Date(at).toLocaleString(), kind, oneLine(text, 200)])),
    `Continue with: --after ${cursor}`,
  );
