import * as z from 'zod';
import { TaskId, type SessionId } from '../../../shared/contract/ids';
import { RelayedMessage } from '../../../shared/features/relay/model';
import { TaskBase } from '../../../shared/features/tasks/model';
import { hostOf } from '../../../shared/lib/host-ids';
import type { Database } from '../../foundation/store/database';
import { prepared } from '../../foundation/store/prepared';
import { Table } from '../../foundation/store/table';
import type { Message } from './change';

export const isRemote = (sessionId: SessionId): boolean => hostOf(sessionId) !== undefined;

const RemoteMember = z.object({
  id: z.string(),
  taskId: TaskId,
  /** Where the task's checkout stood when it was assigned; null outside a repository. */
  base: TaskBase.nullable(),
  /** The commits that its own checkout lacked then, for the brief of a retry. */
  toMerge: z.array(z.string()),
  /** The last of its reports that was applied or refused. */
  taken: z.number(),
});
type RemoteMember = z.infer<typeof RemoteMember>;

/** What a task keeps for its assignees on other hosts. A relay fetches their messages. */
export class RemoteMembers {
  readonly #members: Table<RemoteMember>;

  constructor(private readonly db: Database) {
    this.#members = new Table(db, 'remoteMembers', RemoteMember, ['base', 'toMerge']);
  }

  member(taskId: TaskId, sessionId: SessionId): RemoteMember | undefined {
    return this.#members.get(`${taskId} ${sessionId}`);
  }

  setMember(taskId: TaskId, sessionId: SessionId, fields: Partial<Omit<RemoteMember, 'id' | 'taskId'>>): void {
    const id = `${taskId} ${sessionId}`;
    this.#members.replace({ id, taskId, base: null, toMerge: [], taken: 0, ...this.#members.get(id), ...fields });
  }

  add(taskId: TaskId, { sessionId, kind, text }: Message): void {
    const insert = 'INSERT INTO remoteMessages (taskId, sessionId, kind, text) VALUES (?, ?, ?, ?)';
    prepared(this.db, insert).run(taskId, sessionId, kind, text);
  }

  withdraw(taskId: TaskId, kinds: string[]): void {
    const remove = 'DELETE FROM remoteMessages WHERE taskId = ? AND kind IN (SELECT value FROM json_each(?))';
    prepared(this.db, remove).run(taskId, JSON.stringify(kinds));
  }

  messagesAfter(seq: number, taskId: TaskId, sessionId: SessionId): RelayedMessage[] {
    const select = 'SELECT * FROM remoteMessages WHERE taskId = ? AND sessionId = ? AND seq > ? ORDER BY seq';
    return RelayedMessage.array().parse(prepared(this.db, select).all(taskId, sessionId, seq));
  }
}
