import { CockpitError } from '../../../shared/contract/errors';
import { isReachable } from '../../../shared/features/sessions/model';
import { refOf, type TaskRecord } from '../../../shared/features/tasks/model';
import { oneLine } from '../../../shared/lib/text';
import { adapterOf } from '../../agents/registry';
import { sessionEnded, type SessionRow } from '../../core/sessions/session-row';
import type { SessionStore } from '../../core/sessions/session-store';
import type { Caller } from '../../foundation/api/handlers';
import { including, type Change } from './change';
import type { Member } from './control';
import type { TaskStore } from './task-store';

export const asMember = ({ id, number, title }: SessionRow): Member => ({
  id,
  label: `@${number} ${oneLine(title, 60)}`,
});

/** Only the operator's new start gives a task new rounds of review, so that no agent can keep it from them. */
export const byCaller = ({ kind }: Caller, change: Change): Change =>
  kind === 'operator' ? including(change, { rounds: 0 }) : change;

/** Who may see and steer which task. The contract has already decided which verbs a kind of caller has. */
export class Access {
  constructor(
    private readonly store: TaskStore,
    private readonly sessions: SessionStore,
    private readonly workspaceOfIntegration: (id: string) => string,
  ) {}

  /** The one workspace that a caller is kept to; undefined for the operator. */
  workspaceOf(caller: Caller): string | undefined {
    if (caller.kind === 'operator') return undefined;
    const id =
      caller.kind === 'agent'
        ? this.sessions.find(caller.sessionId)?.workspaceId
        : this.workspaceOfIntegration(caller.id);
    if (!id)
      throw new CockpitError('FORBIDDEN', 'Wheelhouse cannot tell which session you are, or it is in no workspace.');
    return id;
  }

  visible(caller: Caller, selector: string): TaskRecord {
    return this.store.select(selector, this.workspaceOf(caller));
  }

  /** One that the caller may speak for: as the operator, its coordinator, or an integration outside goals. */
  managed(caller: Caller, selector: string): TaskRecord {
    const task = this.visible(caller, selector);
    if (caller.kind === 'agent' && task.coordinatorId !== caller.sessionId)
      throw new CockpitError('FORBIDDEN', `Only the operator or the coordinator of ${refOf(task)} may do that.`);
    if (caller.kind === 'integration' && task.kind !== 'task')
      throw new CockpitError('FORBIDDEN', 'An integration cannot act on a goal or its steps.');
    return task;
  }

  /** For a control verb. Only the operator may leave the revision out, where the verb allows that. */
  steered(caller: Caller, { task: selector, revision }: { task: string; revision?: number }): TaskRecord {
    const task = this.managed(caller, selector);
    if (task.held !== null && caller.kind !== 'operator')
      throw new CockpitError('FORBIDDEN', `${refOf(task)} waits for the operator. ${task.held}`);
    if (revision === task.revision || (revision === undefined && caller.kind === 'operator')) return task;
    const message = `${refOf(task)} is at revision ${task.revision}. Look at it again, then repeat with that revision.`;
    throw new CockpitError('TASK_CHANGED', message, { revision: task.revision });
  }

  /** A session of the workspace that can be sent a message. */
  member(workspaceId: string | null, selector: string): Member {
    const row = this.sessions.selectIn(workspaceId ?? '', selector);
    const member = asMember(row);
    if (!adapterOf(row.launch).conversations)
      throw new CockpitError('NOT_SUPPORTED', `${member.label} is no agent, and takes no messages.`);
    if (!isReachable(row)) throw sessionEnded(member.label, row);
    return member;
  }
}
