import type { SessionId } from '../../../shared/contract/ids';
import { refOf, type TaskEntry, type TaskRecord } from '../../../shared/features/tasks/model';
import { CockpitError } from '../../../shared/protocol/errors';

export interface Message {
  sessionId: SessionId;
  kind: 'brief' | 'revision' | 'review' | 'note';
  text: string;
}

/** What a verb comes to. All of it is stored in one transaction, so no message is lost or sent twice. */
export interface Change {
  patch?: Partial<TaskRecord>;
  entry?: Pick<TaskEntry, 'kind' | 'text'> & Partial<Pick<TaskEntry, 'id' | 'replyTo'>>;
  messages?: Message[];
  /** The kinds of message that are not to be sent any more, if they have not left yet. */
  withdraws?: Message['kind'][];
}

export const ALL_MESSAGES: Message['kind'][] = ['brief', 'revision', 'review', 'note'];

/** A task's place among the others. */
export interface Relatives {
  /** Its parent first. */
  ancestors: TaskRecord[];
  children: TaskRecord[];
  /** Read only when asked for, since that walks the whole tree. */
  descendants: () => TaskRecord[];
  dependencies: TaskRecord[];
}

/** A change that also sets these fields. */
export const including = (change: Change, patch: Partial<TaskRecord>): Change => ({
  ...change,
  patch: { ...change.patch, ...patch },
});

export const refsOf = (tasks: TaskRecord[]): string => tasks.map(refOf).join(', ');

export function requireOpen(task: TaskRecord): void {
  if (task.status !== 'open') throw new CockpitError('TASK_NOT_OPEN', `${refOf(task)} is ${task.status}.`);
}

export function refuseAutomation(task: Pick<TaskRecord, 'purpose'>, what: string): void {
  if (task.purpose === 'automation')
    throw new CockpitError('AUTOMATION_STANDALONE_REQUIRED', `An automation task can have no ${what}.`);
}

/** The patch that takes a result out of the running, and any review of it. */
export function voiding({ result, review }: TaskRecord, why: string): Partial<TaskRecord> {
  return {
    result: result && { ...result, voided: result.voided ?? why },
    review: review?.verdict === 'changes' ? review : null,
  };
}

/** A note for a session, if there is one to tell. */
export const tell = (sessionId: SessionId | null | undefined, text: string): Message[] =>
  sessionId ? [{ sessionId, kind: 'note', text }] : [];
