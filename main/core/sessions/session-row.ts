import * as z from 'zod';
import { SessionId, WorkspaceId } from '../../../shared/contract/ids';
import {
  actionOn,
  Activity,
  Identity,
  isRunning,
  Meters,
  ProcessState,
  Session,
  SessionFailure,
  SessionWorktree,
  type SessionAction,
} from '../../../shared/features/sessions/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { Binding, notVerified } from '../../agents/identity/verify';
import { isInUserTmux, Launch } from '../../agents/launch';
import { adapterOf } from '../../agents/registry';
import { describeTooOld } from '../../agents/registry/version';
import { Incarnation } from '../../platform/process-info';
import { TerminalIncarnation } from '../../terminals/terminal';
import { describeEndOf, EndCause } from './end-cause';

export const SessionRow = z.object({
  number: z.number(),
  id: SessionId,
  workspaceId: WorkspaceId.nullable(),
  agent: z.string(),
  cwd: z.string(),
  /** The folder that its agent says it works in, such as a worktree that it entered by itself. */
  workingIn: z.string().nullable(),
  worktree: SessionWorktree.nullable(),
  role: z.string().nullable(),
  reference: z.string().nullable(),
  title: z.string(),
  titleSource: z.enum(['default', 'prompt', 'agent', 'operator']),
  launch: Launch,
  tokenHash: z.string(),
  terminal: TerminalIncarnation.nullable(),
  binding: Binding.nullable(),
  /** The latest verification of this process. Nothing acts on it without verifying again. */
  identity: Identity.nullable(),
  recordsCursor: z.string().nullable(),
  /** What ran in it when it was first idle. Anything else is work. */
  ownProcesses: z.array(Incarnation).nullable(),
  /** As last observed. Each start observes it again before any client is served. */
  process: ProcessState,
  /** By the agent's own account; an open request outranks it. */
  agentActivity: Activity,
  dialog: z.string().nullable(),
  /** The summary of its oldest open request. */
  request: z.string().nullable(),
  waitingSince: z.number().nullable(),
  mode: z.string().nullable(),
  failure: SessionFailure.nullable(),
  latest: z.string().nullable(),
  meters: Meters,
  /** Set before we end it, and shown as the cause once it has ended. */
  stopCause: EndCause.nullable(),
  exitCode: z.number().nullable(),
  exitCause: EndCause.nullable(),
  unread: z.boolean(),
  createdAt: z.number(),
  /** When its latest process was started or adopted. */
  startedAt: z.number(),
  lastActivityAt: z.number(),
  archivedAt: z.number().nullable(),
});
export type SessionRow = z.infer<typeof SessionRow>;

/** Enough to find a session's terminal. Every store format has these, so they can be read before an upgrade. */
export const LocationRow = SessionRow.pick({ id: true, number: true, title: true, process: true, launch: true }).extend(
  {
    terminal: TerminalIncarnation.nullable(),
  },
);
export type SessionLocation = Pick<Session, 'id' | 'ref' | 'process' | 'adopted' | 'inShell' | 'pane' | 'host'>;

export function locationOf({ id, number, process, launch, terminal }: z.infer<typeof LocationRow>): SessionLocation {
  const pane = terminal?.pane ? { socket: terminal.pane.socket, id: terminal.pane.id, pid: terminal.root.pid } : null;
  const { inShell } = launch;
  return { id, ref: `@${number}`, process, adopted: isInUserTmux(launch), ...(inShell && { inShell }), pane };
}

export function activityOf(row: SessionRow): Activity {
  if (!isRunning(row)) return 'unknown';
  return row.request === null ? row.agentActivity : 'waiting';
}

export const conversationOf = ({ binding, launch }: SessionRow): string | null => binding?.nativeId ?? launch.nativeId;

/** False for a shell, and while its mode is not known. */
export function asksFirst({ launch, mode }: SessionRow): boolean {
  const { askMode, asksByLaunch, neverAsksIn } = adapterOf(launch);
  return askMode !== null && !neverAsksIn?.includes(mode ?? '') && (asksByLaunch ? launch.mode : mode) === askMode;
}

export function isResumable(row: SessionRow): boolean {
  return conversationOf(row) !== null && Boolean(adapterOf(row.launch).conversations?.resuming);
}

export function sessionEnded(name: string, row: SessionRow): CockpitError {
  // It names no session, since a host's @3 is another one on the desktop that shows this.
  const next = isResumable(row)
    ? 'Resume it first, with: wheelhouse session resume'
    : 'It cannot be resumed, so start a new one.';
  return new CockpitError('SESSION_ENDED', `${name} has ended. ${next}`);
}

function identityOf(row: SessionRow): Identity {
  if (!adapterOf(row.launch).conversations) return notVerified('unavailable', 'It holds no conversation.');
  if (!isRunning(row)) return notVerified('unavailable', 'It is not running.', conversationOf(row));
  return row.identity ?? notVerified('unconfirmed', 'It is starting.');
}

function actionsOf(row: SessionRow): SessionAction[] {
  const running = isRunning(row);
  const converses = Boolean(adapterOf(row.launch).conversations);
  const possible = {
    read: true,
    verify: running && converses,
    stop: running,
    release: running && isInUserTmux(row.launch),
    resume: !running && isResumable(row),
    delete: !running,
    archive: row.archivedAt === null,
    unarchive: row.archivedAt !== null,
  };
  return Object.entries(possible).flatMap(([verb, isPossible]) => (isPossible ? actionOn(row.id, verb) : []));
}

const limitationOf = (
  { adapter, tooOld, limits, missing: { hooks, tools } = {} }: Launch,
  background: string | undefined,
): string =>
  [
    background &&
      'It runs in the background, and goes on when you stop this terminal. It has no cards, messages or turns until you move it here.',
    limits?.tools &&
      `It is limited to these tools: ${limits.tools.map((name) => name.replace(/^mcp__/, '')).join(', ') || 'none'}.`,
    tooOld && describeTooOld(adapterOf({ adapter }), tooOld),
    hooks &&
      `Its hooks are off (${hooks}), so only commands, edits and reads get a card. Answer the rest in its terminal.`,
    tools && `It has none of Wheelhouse’s tools (${tools}), so it cannot report on tasks or start jobs.`,
  ]
    .filter(Boolean)
    .join(' ');

export function toSession(row: SessionRow): Session {
  const activity = activityOf(row);
  const dialog = activity === 'waiting' && row.request === null ? row.dialog : null;
  const waitsFor = dialog === null ? row.request : `Answer in the terminal: ${dialog}`;
  const { model = null, used, size = null, cost = null, limits = [] } = row.meters;
  const background = isRunning(row) ? row.launch.background : undefined;
  const limitation = limitationOf(row.launch, background);
  return Session.parse({
    ...row,
    ...locationOf(row),
    activity,
    reason: isRunning(row) ? waitsFor : describeEndOf(row),
    ...(row.exitCause && { endKind: row.exitCause.kind }),
    dialog,
    latest: row.latest || null,
    model,
    context: used === undefined ? null : { used, size },
    limits,
    estimatedCost: cost,
    identity: identityOf(row),
    ...(limitation && { limitation }),
    ...(background && { background }),
    shows: row.launch.transcript ? 'transcript' : 'terminal',
    stopped: !isRunning(row) && row.stopCause !== null,
    actions: actionsOf(row),
  } satisfies Session);
}
