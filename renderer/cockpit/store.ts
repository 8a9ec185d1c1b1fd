import { create } from 'zustand';
import type { Snapshot, Status } from '../../shared/commands/cockpit';
import type { CockpitEvent } from '../../shared/events';
import type { Agent } from '../../shared/model/agent';
import type { Approval } from '../../shared/model/approval';
import { DEFAULT_PREFERENCES, type Preferences } from '../../shared/model/preferences';
import type { Rule } from '../../shared/model/rule';
import type { Session } from '../../shared/model/session';
import type { Task } from '../../shared/model/task';
import type { Turn } from '../../shared/model/turn';
import type { Workspace } from '../../shared/model/workspace';
import type { Worktree } from '../../shared/model/worktree';

/** A copy of the cockpit's state: a snapshot, then its events. The page never changes it by itself. */
export interface Replica {
  /** Null until the first snapshot. */
  status: Status | null;
  /** Why the cockpit cannot be reached, or null. */
  offline: string | null;
  /** Counts connections, since what was opened on one is gone on the next. */
  generation: number;
  agents: Agent[];
  workspaces: Record<string, Workspace>;
  /** Of the archived ones that have ended, only those that have been on show. */
  sessions: Record<string, Session>;
  /** Rises with each event that may have changed the archive. */
  archiveRevision: number;
  approvals: Record<string, Approval>;
  /** Those that are not over, and each session's latest to end while this page was open. */
  turns: Record<string, Turn>;
  rules: Record<string, Rule>;
  /** Of those that are not open, only those that have been on show. */
  tasks: Record<string, Task>;
  worktrees: Record<string, Worktree>;
  /** Rises with each change to the integrations. */
  integrationsRevision: number;
  /** Rises with each change to a job, a run, a schedule or an operation. */
  backgroundRevision: number;
  preferences: Preferences;
}

export const useCockpit = create<Replica>(() => ({
  status: null,
  offline: null,
  generation: 0,
  agents: [],
  workspaces: {},
  sessions: {},
  archiveRevision: 0,
  approvals: {},
  turns: {},
  rules: {},
  tasks: {},
  worktrees: {},
  integrationsRevision: 0,
  backgroundRevision: 0,
  preferences: DEFAULT_PREFERENCES,
}));

const byId = <Item extends { id: string }>(items: Item[]): Record<string, Item> =>
  Object.fromEntries(items.map((item) => [item.id, item]));

const without = <Item extends { id: string }>(
  items: Record<string, Item>,
  drop: (item: Item) => boolean,
): Record<string, Item> => byId(Object.values(items).filter((item) => !drop(item)));

export function loadSnapshot(snapshot: Snapshot, status: Status, agents: Agent[]): void {
  useCockpit.setState(({ generation }) => ({
    status,
    agents,
    offline: null,
    generation: generation + 1,
    workspaces: byId(snapshot.workspaces),
    sessions: byId(snapshot.sessions),
    approvals: byId(snapshot.approvals),
    turns: byId(snapshot.turns),
    rules: byId(snapshot.rules),
    tasks: byId(snapshot.tasks),
    worktrees: byId(snapshot.worktrees),
    preferences: snapshot.preferences,
  }));
}

/** For sessions that the snapshot left out. Events keep them up to date from then on. */
export function addSessions(fetched: Session[]): void {
  const missing = fetched.filter(({ id }) => !useCockpit.getState().sessions[id]);
  if (missing.length > 0) useCockpit.setState(({ sessions }) => ({ sessions: { ...sessions, ...byId(missing) } }));
}

/** As `addSessions`. */
export function addTasks(fetched: Task[]): void {
  useCockpit.setState(({ tasks }) => ({ tasks: { ...byId(fetched), ...tasks } }));
}

export function applyEvent(state: Replica, event: CockpitEvent): Partial<Replica> {
  switch (event.type) {
    case 'workspace.saved':
      return { workspaces: { ...state.workspaces, [event.workspace.id]: event.workspace } };
    case 'workspace.removed':
      return { workspaces: without(state.workspaces, ({ id }) => id === event.id) };
    case 'session.saved':
      return {
        sessions: { ...state.sessions, [event.session.id]: event.session },
        archiveRevision:
          state.archiveRevision + Number(state.sessions[event.session.id]?.archivedAt !== event.session.archivedAt),
      };
    case 'session.removed':
      return {
        sessions: without(state.sessions, ({ id }) => id === event.id),
        archiveRevision: state.archiveRevision + 1,
        turns: without(state.turns, ({ sessionId }) => sessionId === event.id),
        approvals: without(state.approvals, ({ sessionId }) => sessionId === event.id),
      };
    case 'approval.saved':
      return { approvals: { ...state.approvals, [event.approval.id]: event.approval } };
    case 'turn.saved': {
      const { turn } = event;
      const superseded = ({ id, sessionId, endedAt }: Turn): boolean =>
        id !== turn.id && sessionId === turn.sessionId && endedAt !== null;
      return {
        turns: { ...(turn.endedAt === null ? state.turns : without(state.turns, superseded)), [turn.id]: turn },
      };
    }
    case 'rule.saved':
      return { rules: { ...state.rules, [event.rule.id]: event.rule } };
    case 'rule.removed':
      return { rules: without(state.rules, ({ id }) => id === event.id) };
    case 'task.saved':
      return { tasks: { ...state.tasks, [event.task.id]: event.task } };
    case 'task.removed':
      return { tasks: without(state.tasks, ({ id }) => id === event.id) };
    case 'worktree.saved':
      return {
        worktrees: without(
          { ...state.worktrees, [event.worktree.id]: event.worktree },
          (each) => each.state === 'removed',
        ),
      };
    case 'integrations.changed':
      return { integrationsRevision: state.integrationsRevision + 1 };
    case 'job.changed':
    case 'run.changed':
    case 'schedule.changed':
    case 'operation.changed':
      return { backgroundRevision: state.backgroundRevision + 1 };
    case 'agents.changed':
    case 'phone.changed':
      return {};
    case 'preferences.saved':
      return { preferences: event.preferences };
  }
}

export function useAgent(name: string): Agent | undefined {
  return useCockpit((state) => state.agents.find((agent) => agent.name === name));
}
