import { plural } from '../../lib/text';
import type { Job, Occurrence, Operation, Run, RunState, Timing } from './model';

export const RUN_WORDS: Record<RunState, string> = {
  queued: 'Queued',
  running: 'Running',
  waiting_permission: 'Needs you',
  succeeded: 'Succeeded',
  completed_with_issues: 'Completed with issues',
  failed: 'Failed',
  interrupted: 'Interrupted',
  cancelled: 'Cancelled',
};

export function jobWord({ status, exitCode }: Job): string {
  const word = { running: 'Running', completed: 'Completed', failed: 'Failed', cancelled: 'Killed' }[status];
  return exitCode ? `${word}, exit code ${exitCode}` : word;
}

export function operationWord({ effect, active, cancelled }: Operation): string {
  if (effect === 'applied') return 'Applied';
  if (active) return 'Under way';
  return effect === 'unknown' ? 'Outcome unknown' : cancelled ? 'Cancelled before dispatch' : 'Not dispatched';
}

export function intervalText(seconds: number): string {
  const [unit = 's', size = 1] =
    Object.entries({ d: 86_400, h: 3_600, m: 60 }).find(([, each]) => seconds % each === 0) ?? [];
  return `${seconds / size}${unit}`;
}

export const timingText = ({ cron, everySeconds, zone }: Timing): string =>
  cron === null ? `Every ${intervalText(everySeconds ?? 0)}` : `${cron} in ${zone}`;

export const timeIn = (timeZone: string, at: number): string =>
  new Date(at).toLocaleString(undefined, {
    timeZone,
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    timeZoneName: 'short',
  });

export function occurrenceText({ missed, merged, run }: Occurrence & { run: { state: RunState } | null }): string {
  const parts = [
    run ? RUN_WORDS[run.state] : 'Skipped',
    missed > 0 && `${plural(missed, 'firing')} missed while off or asleep`,
    merged > 0 && `${merged} merged into it`,
  ];
  return parts.filter(Boolean).join(' · ');
}

/** The limits of a run or a schedule, by their labels. One that it does not have is null. */
export const limitFacts = ({
  tools,
  maxTurns,
  takenOver,
}: Pick<Run, 'tools' | 'maxTurns'> & { takenOver?: boolean }): Record<string, string | null> => ({
  Tools: tools && (tools.join(', ') || 'None'),
  'Turn limit': maxTurns === null || takenOver ? null : String(maxTurns),
});
