import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { TaskId, WorkspaceId } from '../../../shared/contract/ids';
import {
  refOf,
  TaskEntry,
  TaskRecord,
  type Stall,
  type Task,
  type TaskDetail,
} from '../../../shared/features/tasks/model';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Notices } from '../../core/turns/notices';
import type { Clock } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { currentOrigin } from '../../foundation/events/origin';
import { removeCopiesSince } from '../../foundation/store/copies';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';
import { RemoteMembers, isRemote } from './remote-members';
import { inheritedConstraints } from './briefs';
import type { Change, Relatives } from './change';
import { shortId } from './control';

const JSON_COLUMNS = [
  ...(['constraints', 'criteria', 'dependencies', 'paused', 'attempt', 'workers', 'result', 'review'] as const),
  ...(['questions', 'plan', 'step', 'goal', 'stall', 'merged', 'origin'] as const),
];

export type NewTask = Pick<TaskRecord, 'workspaceId' | 'cwd' | 'title' | 'spec'> & Partial<TaskRecord>;
type Filter = Pick<ParsedInputOf<'task.list'>, 'purpose' | 'status'> & { workspaceId?: WorkspaceId; parentId?: TaskId };

export function toTask(task: TaskRecord): Task {
  return {
    ...task,
    ref: refOf(task),
    stalled: task.stall?.text ?? null,
    execution: task.purpose === 'automation' ? (task.attempt?.state ?? 'unassigned') : null,
  };
}

/** The stored side of tasks. A change commits with its timeline entry, its messages and its event. */
export class TaskStore {
  readonly remoteMembers: RemoteMembers;
  readonly #rows: Table<TaskRecord>;
  readonly #entries: Table<TaskEntry>;

  constructor(
    private readonly db: Database,
    private readonly events: EventLog,
    readonly notices: Notices,
    private readonly clock: Clock,
  ) {
    this.#rows = new Table(db, 'tasks', TaskRecord, JSON_COLUMNS);
    this.remoteMembers = new RemoteMembers(db);
    this.#entries = new Table(db, 'taskEntries', TaskEntry, ['origin']);
  }

  find(id: TaskId): TaskRecord | undefined {
    return this.#rows.get(id);
  }

  /** By id or ref. With `workspaceId`, no other workspace's task exists. */
  select(selector: string, workspaceId?: WorkspaceId | null): TaskRecord {
    const number = /^\s*T(\d{1,15})\s*$/i.exec(selector)?.[1];
    const task = number ? this.#rows.select('WHERE number = ?', Number(number))[0] : this.find(selector.trim());
    if (task && (workspaceId === undefined || task.workspaceId === workspaceId)) return task;
    const where = workspaceId === undefined ? '' : ' in this workspace';
    throw new CockpitError('TASK_NOT_FOUND', `There is no task "${selector}"${where}. See: wheelhouse task list`);
  }

  list(filter: Filter): TaskRecord[] {
    const given = Object.entries(filter).filter(([, value]) => value !== undefined);
    const conditions = ['true', ...given.map(([column]) => `${column} = ?`)].join(' AND ');
    return this.#rows.select(`WHERE ${conditions} ORDER BY number`, ...given.map(([, value]) => value));
  }

  dependantsOf({ id }: TaskRecord): TaskRecord[] {
    return this.#rows.select('WHERE instr(dependencies, ?)', id);
  }

  ancestorsOf({ parentId }: Pick<TaskRecord, 'parentId'>): TaskRecord[] {
    const parent = parentId === null ? undefined : this.find(parentId);
    return parent ? [parent, ...this.ancestorsOf(parent)] : [];
  }

  descendantsOf({ id }: TaskRecord): TaskRecord[] {
    return this.list({ parentId: id }).flatMap((child) => [child, ...this.descendantsOf(child)]);
  }

  relativesOf(task: TaskRecord): Relatives {
    return {
      ancestors: this.ancestorsOf(task),
      children: this.list({ parentId: task.id }),
      descendants: () => this.descendantsOf(task),
      dependencies: task.dependencies.flatMap((id) => this.find(id) ?? []),
    };
  }

  /** A step also waits while its goal is paused. */
  isPaused(task: TaskRecord): boolean {
    return task.paused || (task.step !== null && this.ancestorsOf(task)[0]?.paused === true);
  }

  timeline({ id }: TaskRecord): TaskEntry[] {
    return this.#entries.select('WHERE taskId = ? ORDER BY rowid', id);
  }

  detailOf(task: TaskRecord): TaskDetail {
    const inherited = inheritedConstraints(this.relativesOf(task));
    return { ...toTask(task), inheritedConstraints: inherited, timeline: this.timeline(task) };
  }

  /** Several changes that stand or fall together. */
  atOnce<Result>(change: () => Result): Result {
    return this.events.commit(change);
  }

  insert(fields: NewTask): TaskRecord {
    const now = this.clock.now();
    const defaults = {
      id: randomUUID(),
      kind: 'task',
      purpose: 'work',
      origin: currentOrigin(),
      createdAt: now,
      updatedAt: now,
    } as const;
    return this.atOnce(() =>
      this.apply(this.#rows.insert({ ...defaults, ...fields }), { entry: { kind: 'create', text: '' } }),
    );
  }

  apply({ id }: TaskRecord, { patch, entry, messages = [], withdraws }: Change): TaskRecord {
    return this.events.commit((emit) => {
      const at = this.clock.now();
      const task = this.#rows.update(id, { ...patch, updatedAt: at });
      if (withdraws) for (const box of [this.notices, this.remoteMembers]) box.withdraw(id, withdraws);
      const isHeld = (each: TaskRecord): boolean => each.status !== 'open' || this.isPaused(each);
      for (const each of [task, ...(task.goal ? this.descendantsOf(task) : [])])
        this.notices.setHeld(each.id, isHeld(each));
      for (const message of messages) {
        if (isRemote(message.sessionId)) this.remoteMembers.add(id, message);
        else this.notices.add(id, message, isHeld(task));
      }
      const written =
        entry && this.#entries.insert({ id: shortId(), ...entry, taskId: id, origin: currentOrigin(), at });
      emit({ type: 'task.saved', task: toTask(task), entry: written ?? null }, id);
      return task;
    });
  }

  noteStall(task: TaskRecord, stall: Stall | null): TaskRecord {
    return isDeepStrictEqual(stall, task.stall) ? task : this.apply(task, { patch: { stall } });
  }

  /** Its text goes from the event log too. */
  delete(task: TaskRecord): void {
    removeCopiesSince(this.db.name, task.createdAt);
    this.events.commit((emit) => {
      for (const { id, workspaceId } of [task, ...this.descendantsOf(task)].toReversed()) {
        this.notices.withdraw(id);
        this.#rows.delete(id);
        this.events.forget(id);
        emit({ type: 'task.removed', id, workspaceId });
      }
    });
  }

  /** Puts every task in the workspace that now holds its folder. */
  regroup(workspaceOf: (cwd: string) => string | null): void {
    for (const { cwd } of this.#rows.select('GROUP BY cwd')) {
      const workspaceId = workspaceOf(cwd);
      for (const task of this.#rows.select('WHERE cwd = ? AND workspaceId IS NOT ?', cwd, workspaceId))
        this.apply(task, { patch: { workspaceId } });
    }
  }
}
