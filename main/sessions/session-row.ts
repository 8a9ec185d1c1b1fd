import { z } from 'zod';
import {
  Activity,
  type Identity,
  isRunning,
  ProcessState,
  type Session,
  type SessionAction,
} from '../../shared/model/session';
import { Binding, Launch } from '../agents/adapter';
import { TerminalIncarnation } from '../terminals/terminal';

export const SessionRow = z.object({
  number: z.number(),
  id: z.string(),
  workspaceId: z.string().nullable(),
  agent: z.string(),
  cwd: z.string(),
  title: z.string(),
  titleSource: z.enum(['default', 'prompt', 'agent', 'operator']),
  launch: Launch,
  tokenHash: z.string(),
  terminal: TerminalIncarnation.nullable(),
  binding: Binding.nullable(),
  /** As last observed. Each start observes it again before any client is served. */
  process: ProcessState,
  /** By the agent's own account; an open request outranks it. */
  agentActivity: Activity,
  dialog: z.string().nullable(),
  /** The summary of its oldest open request. */
  request: z.string().nullable(),
  waitingSince: z.number().nullable(),
  mode: z.string().nullable(),
  /** Set before we end it, and shown as the cause once it has ended. */
  stopCause: z.string().nullable(),
  exitCode: z.number().nullable(),
  exitCause: z.string().nullable(),
  unread: z.boolean(),
  createdAt: z.number(),
  lastActivityAt: z.number(),
  archivedAt: z.number().nullable(),
});
export type SessionRow = z.infer<typeof SessionRow>;

export function activityOf(row: SessionRow): Activity {
  if (!isRunning(row)) return 'unknown';
  return row.request === null ? row.agentActivity : 'waiting';
}

function identityOf({ binding, launch, process }: SessionRow): Identity {
  if (binding && process === 'live') return { outcome: 'verified', nativeId: binding.nativeId, source: binding.source };
  const expected = launch.nativeId !== null && isRunning({ process });
  return { outcome: expected ? 'unconfirmed' : 'unavailable', nativeId: binding?.nativeId ?? null, source: null };
}

function actionsOf(row: SessionRow): SessionAction[] {
  const verbs = ['read', isRunning(row) ? 'stop' : 'delete', row.archivedAt === null ? 'archive' : 'unarchive'];
  return verbs.map((verb) => ({
    name: verb,
    command: `session.${verb}`,
    input: { session: row.id },
    argv: ['session', verb, row.id],
  }));
}

export function toSession(row: SessionRow): Session {
  const { id, workspaceId, title, agent, cwd, process, waitingSince, mode, exitCode, unread, terminal } = row;
  const activity = activityOf(row);
  const dialog = activity === 'waiting' && row.request === null ? row.dialog : null;
  const waitsFor = dialog === null ? row.request : `Answer in the terminal: ${dialog}`;
  return {
    id,
    ref: `@${row.number}`,
    workspaceId,
    title,
    agent,
    cwd,
    process,
    activity,
    reason: isRunning(row) ? waitsFor : row.exitCause,
    dialog,
    waitingSince,
    mode,
    identity: identityOf(row),
    pane: terminal?.pane ? { socket: terminal.pane.socket, id: terminal.pane.id, pid: terminal.root.pid } : null,
    exitCode,
    stopped: !isRunning(row) && row.stopCause !== null,
    unread,
    createdAt: row.createdAt,
    lastActivityAt: row.lastActivityAt,
    archivedAt: row.archivedAt,
    actions: actionsOf(row),
  };
}
