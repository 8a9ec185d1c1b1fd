import type { Approval } from '../features/approvals/model';
import type { Rule } from '../features/rules/model';
import type { Session } from '../features/sessions/model';
import type { Task } from '../features/tasks/model';
import type { Turn } from '../features/turns/model';
import type { Workspace } from '../features/workspaces/model';
import type { Worktree } from '../features/worktrees/model';
import type { CockpitEvent } from './events';
import type { HostRecords } from './messages';

/** A copy of a cockpit's records by id: a snapshot, then its events. */
export interface Records {
  workspaces: Record<string, Workspace>;
  /** Of the archived ones that have ended, only some. */
  sessions: Record<string, Session>;
  approvals: Record<string, Approval>;
  /** Those that are not over, and each session's latest to end since the snapshot. */
  turns: Record<string, Turn>;
  rules: Record<string, Rule>;
  /** Of those that are not open, only some. */
  tasks: Record<string, Task>;
  worktrees: Record<string, Worktree>;
}

const KINDS = ['workspaces', 'sessions', 'approvals', 'turns', 'rules', 'tasks', 'worktrees'] as const;
type Kind = (typeof KINDS)[number];

const forEachKind = (make: (kind: Kind) => unknown): unknown =>
  Object.fromEntries(KINDS.map((kind) => [kind, make(kind)]));

export const byId = <Item extends { id: string }>(items: Item[]): Record<string, Item> =>
  Object.fromEntries(items.map((item) => [item.id, item]));

const without = <Item extends { id: string }>(
  items: Record<string, Item>,
  drop: (item: Item) => boolean,
): Record<string, Item> => byId(Object.values(items).filter((item) => !drop(item)));

export const NO_RECORDS = forEachKind(() => ({})) as Records;

export const asLists = (records: Records): HostRecords =>
  forEachKind((kind) => Object.values<unknown>(records[kind])) as HostRecords;

/** Puts `lists` in the place of the records whose id `isReplaced`. */
export function replacing(records: Records, isReplaced: (id: string) => boolean, lists?: HostRecords): Records {
  return forEachKind((kind) => ({
    ...without<{ id: string }>(records[kind], ({ id }) => isReplaced(id)),
    ...byId<{ id: string }>(lists?.[kind] ?? []),
  })) as Records;
}

/** The kinds of record that an event changes, as they are after it. */
export function recordsAfter(records: Records, event: CockpitEvent): Partial<Records> {
  // eslint-disable-next-line @typescript-eslint/switch-exhaustiveness-check -- The other events carry no record.
  switch (event.type) {
    case 'workspace.saved':
      return { workspaces: { ...records.workspaces, [event.workspace.id]: event.workspace } };
    case 'workspace.removed':
      return { workspaces: without(records.workspaces, ({ id }) => id === event.id) };
    case 'session.saved':
      return { sessions: { ...records.sessions, [event.session.id]: event.session } };
    case 'session.removed':
      return {
        sessions: without(records.sessions, ({ id }) => id === event.id),
        turns: without(records.turns, ({ sessionId }) => sessionId === event.id),
        approvals: without(records.approvals, ({ sessionId }) => sessionId === event.id),
      };
    case 'approval.saved':
      return { approvals: { ...records.approvals, [event.approval.id]: event.approval } };
    case 'turn.saved': {
      const { turn } = event;
      const superseded = ({ id, sessionId, endedAt }: Turn): boolean =>
        id !== turn.id && sessionId === turn.sessionId && endedAt !== null;
      return {
        turns: { ...(turn.endedAt === null ? records.turns : without(records.turns, superseded)), [turn.id]: turn },
      };
    }
    case 'rule.saved':
      return { rules: { ...records.rules, [event.rule.id]: event.rule } };
    case 'rule.removed':
      return { rules: without(records.rules, ({ id }) => id === event.id) };
    case 'task.saved':
      return { tasks: { ...records.tasks, [event.task.id]: event.task } };
    case 'task.removed':
      return { tasks: without(records.tasks, ({ id }) => id === event.id) };
    case 'worktree.saved': {
      const all = { ...records.worktrees, [event.worktree.id]: event.worktree };
      return { worktrees: without(all, ({ state }) => state === 'removed') };
    }
    default:
      return {};
  }
}
