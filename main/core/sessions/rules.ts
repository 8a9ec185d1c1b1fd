import { constants } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import { oneLine } from '../../../shared/lib/text';
import { adapterOf } from '../../agents/registry';
import type { Observation } from '../../agents/watcher';
import type { TerminalEnd } from '../../terminals/terminal';
import { activityOf, type SessionRow } from './session-row';

type Patch = Partial<SessionRow>;

export const AUTOMATIC_TITLE_LENGTH = 80;
const FAREWELL_LINES = 8;

/** The operator's title stays; the agent's replaces any other; only the first prompt gives one. */
function titleChange(row: SessionRow, title: Observation['title']): Patch {
  if (!title?.text.trim() || row.titleSource === 'operator') return {};
  if (title.source === 'prompt' && row.titleSource !== 'default') return {};
  return { title: oneLine(title.text, AUTOMATIC_TITLE_LENGTH), titleSource: title.source };
}

export function applyObservation(row: SessionRow, observation: Observation): Patch {
  const { activity, dialog = null, mode, title, recordsCursor } = observation;
  return { mode, recordsCursor, ...(activity && { agentActivity: activity, dialog }), ...titleChange(row, title) };
}

/** Forgets what was true only of the session's previous process. */
export function freshProcess(now: number): Patch {
  const forgotten = {
    terminal: null,
    binding: null,
    identity: null,
    recordsCursor: null,
    ownProcesses: null,
    stopCause: null,
    exitCode: null,
    exitCause: null,
  };
  return {
    ...forgotten,
    process: 'starting',
    agentActivity: 'unknown',
    unread: false,
    startedAt: now,
    lastActivityAt: now,
  };
}

export const REAPED = 'Stopped after being idle. A message resumes it';

function describeExit(code: number | null): string {
  if (code === null) return 'It left its pane';
  const signal = Object.entries(constants.signals).find(([, number]) => number === code - 128)?.[0];
  return code === 0 ? 'Exited' : signal ? `Ended by ${signal}` : 'Exited with an error';
}

/** A full-screen agent that quits leaves only a farewell in place of its conversation. */
export function isFarewell(screen: string, saved: string): boolean {
  return screen.split('\n').length <= FAREWELL_LINES && saved.split('\n').length > FAREWELL_LINES;
}

/** The screen that was saved before a farewell goes above it. */
export function lastScreenOf({ code, screen }: Extract<TerminalEnd, { kind: 'exited' }>, saved: string): string {
  return code === 0 && isFarewell(screen, saved) ? `${saved}\x1b[m\n${screen}` : screen;
}

export function applyEnd(row: SessionRow, end: TerminalEnd): Patch {
  const exited = end.kind === 'exited';
  return {
    process: row.stopCause === REAPED ? 'reaped' : exited || row.stopCause !== null ? 'exited' : 'lost',
    exitCode: exited ? end.code : null,
    exitCause:
      row.stopCause ??
      (exited ? (adapterOf(row.launch).explainExit?.(end.screen) ?? describeExit(end.code)) : end.cause),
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
