import type { WorkspaceId } from '../../../shared/contract/ids';
import type { Caller } from '../../../shared/contract/origin';
import { isReachable } from '../../../shared/features/sessions/model';
import { refOf, type TaskRecord } from '../../../shared/features/tasks/model';
import { oneLine } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { adapterOf } from '../../agents/registry';
import { sessionEnded, type SessionRow } from '../../core/sessions/session-row';
import type { SessionStore } from '../../core/sessions/session-store';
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

/** For a control verb. Only the operator may leave the revision out, where the verb allows that. */
export function steered(
  store: TaskStore,
  caller: Caller,
  { task: selector, revision }: { task: string; revision?: number },
): TaskRecord {
  const task = store.select(selector);
  if (task.held !== null && caller.kind !== 'operator')
    throw new CockpitError('FORBIDDEN', `${refOf(task)} waits for the operator. ${task.held}`);
  if (revision === task.revision || (revision === undefined && caller.kind === 'operator')) return task;
  const message = `${refOf(task)} is at revision ${task.revision}. Look at it again, then repeat with that revision.`;
  throw new CockpitError('TASK_CHANGED', message, { revision: task.revision });
}

/** A session of the workspace that can be sent a message. */
export function selectMember(sessions: SessionStore, workspaceId: WorkspaceId | null, selector: string): Member {
  const row = sessions.selectIn(workspaceId ?? '', selector);
  const member = asMember(row);
  if (!adapterOf(row.launch).conversations)
    throw new CockpitError('NOT_SUPPORTED', `${member.label} is not an agent, so it takes no messages.`);
  if (!isReachable(row)) throw sessionEnded(member.label, row);
  return member;
}
