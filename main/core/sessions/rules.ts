import { constants } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import type { ProcessState } from '../../../shared/features/sessions/model';
import { oneLine } from '../../../shared/lib/text';
import { adapterOf } from '../../agents/registry';
import type { Observation } from '../../agents/watcher';
import type { TerminalEnd } from '../../terminals/terminal';
import type { EndCause } from './end-cause';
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
  const { activity, dialog = null, mode, title, recordsCursor, latest, workingIn, nativeId } = observation;
  const meters = observation.meters && { ...row.meters, ...observation.meters };
  return {
    mode,
    recordsCursor,
    latest,
    meters,
    workingIn: workingIn === row.cwd ? null : workingIn,
    ...(activity && { agentActivity: activity, dialog }),
    ...(nativeId && { launch: { ...row.launch, nativeId } }),
    ...titleChange(row, title),
  };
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

function causeOf(row: SessionRow, end: TerminalEnd): EndCause {
  if (end.kind === 'lost') return { kind: 'lost', detail: end.cause };
  const { code, screen } = end;
  const explanation = adapterOf(row.launch).explainExit?.(screen);
  if (explanation !== undefined) return { kind: 'agent-error', detail: explanation };
  if (code === null) return { kind: row.launch.inShell ? 'exited' : 'left-pane' };
  const signal = Object.entries(constants.signals).find(([, number]) => number === code - 128)?.[0];
  return signal ? { kind: 'signal', detail: signal } : { kind: code === 0 ? 'exited' : 'failed' };
}

/** A full-screen agent that quits leaves only a farewell in place of its conversation. */
export function isExitMessage(screen: string, saved: string): boolean {
  return screen.split('\n').length <= FAREWELL_LINES && saved.split('\n').length > FAREWELL_LINES;
}

/** The screen that was saved before a farewell goes above it. */
export function lastScreenOf({ code, screen }: Extract<TerminalEnd, { kind: 'exited' }>, saved: string): string {
  return code === 0 && isExitMessage(screen, saved) ? `${saved}\x1b[m\n${screen}` : screen;
}

const ended = (process: ProcessState, exitCause: EndCause, unread: boolean): Patch => ({
  ...{ process, exitCause, unread },
  ...{ exitCode: null, dialog: null, request: null },
});

export function applyEnd(row: SessionRow, end: TerminalEnd, cause = causeOf(row, end)): Patch {
  const { stopCause } = row;
  const process = stopCause?.kind === 'idle' ? 'reaped' : stopCause ? 'exited' : end.kind;
  // The operator has left an agent in their shell themselves. One that got no prompt is not worth a row.
  const wasLeft = row.launch.inShell !== undefined && end.kind === 'exited';
  return {
    ...ended(process, stopCause ?? cause, stopCause === null && !wasLeft),
    ...(wasLeft && row.titleSource === 'default' && { archivedAt: row.lastActivityAt }),
    exitCode: end.kind === 'exited' ? end.code : null,
  };
}

/** For an adopted agent that runs on without us. */
export const applyRelease = (cause: EndCause, unread: boolean): Patch => ({
  ...ended('lost', cause, unread),
  stopCause: cause,
});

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
