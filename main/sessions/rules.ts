import { constants } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import { oneLine } from '../../shared/text';
import type { Observation } from '../agents/adapter';
import type { TerminalEnd } from '../terminals/terminal';
import { activityOf, type SessionRow } from './session-row';

type Patch = Partial<SessionRow>;

const AUTOMATIC_TITLE_LENGTH = 80;

/** The operator's title stays; the agent's replaces any other; only the first prompt gives one. */
function titleChange(row: SessionRow, title: Observation['title']): Patch {
  if (!title || row.titleSource === 'operator') return {};
  if (title.source === 'prompt' && row.titleSource !== 'default') return {};
  return { title: oneLine(title.text, AUTOMATIC_TITLE_LENGTH), titleSource: title.source };
}

export function applyObservation(row: SessionRow, observation: Observation): Patch {
  const { binding, activity, dialog = null, mode, title, finishedWork } = observation;
  const finished = finishedWork || (row.agentActivity === 'working' && activity === 'idle');
  return {
    binding,
    mode,
    ...(activity && { agentActivity: activity, dialog }),
    ...(finished && { unread: true }),
    ...titleChange(row, title),
  };
}

function describeExit(code: number): string {
  const signal = Object.entries(constants.signals).find(([, number]) => number === code - 128)?.[0];
  return code === 0 ? 'Exited' : signal ? `Ended by ${signal}` : 'Exited with an error';
}

export function applyEnd(row: SessionRow, end: TerminalEnd): Patch {
  const exited = end.kind === 'exited';
  return {
    process: exited || row.stopCause !== null ? 'exited' : 'lost',
    exitCode: exited ? end.code : null,
    exitCause: row.stopCause ?? (exited ? describeExit(end.code) : end.cause),
    dialog: null,
    request: null,
    unread: row.stopCause === null,
  };
}

/** Keeps only what changes, and adds the times that follow from it. */
export function effectiveChange(row: SessionRow, patch: Patch, now: number): Patch {
  const changes: Patch = Object.fromEntries(
    Object.entries(patch).filter(
      ([field, value]) => value !== undefined && !isDeepStrictEqual(value, row[field as keyof SessionRow]),
    ),
  );
  const activity = activityOf({ ...row, ...changes });
  if (activity === activityOf(row) && changes.process === undefined) return changes;
  return { lastActivityAt: now, waitingSince: activity === 'waiting' ? now : null, ...changes };
}
