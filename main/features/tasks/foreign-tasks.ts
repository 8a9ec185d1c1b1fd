import * as z from 'zod';
import { MemberId, SessionId, type TaskId } from '../../../shared/contract/ids';
import { RelayedReport } from '../../../shared/features/relay/model';
import { TaskDetail, type Task } from '../../../shared/features/tasks/model';
import type { EventLog } from '../../foundation/events/event-log';
import type { Database } from '../../foundation/store/database';
import { prepared } from '../../foundation/store/prepared';
import { Table } from '../../foundation/store/table';

const ForeignTask = z.object({
  /** Also the subject of its notices. */
  id: z.string(),
  sessionId: SessionId,
  /** What the task's record calls that session. */
  member: MemberId,
  copy: TaskDetail,
  /** The last of the task's messages that became a notice. */
  received: z.number(),
});
export type ForeignTask = z.infer<typeof ForeignTask>;

export const foreignTaskId = (taskId: TaskId, sessionId: SessionId): string => `${taskId} ${sessionId}`;

export const isNamedBy = ({ id, ref }: Task, selector: string): boolean =>
  id === selector.trim() || ref === selector.trim().toUpperCase();

/** Copies of the tasks of other cockpits that our sessions are assigned, and their reports until those are taken. */
export class ForeignTasks {
  readonly rows: Table<ForeignTask>;

  constructor(
    private readonly db: Database,
    private readonly events: EventLog,
  ) {
    this.rows = new Table(db, 'foreignTasks', ForeignTask, ['copy']);
  }

  matching(sessionId: SessionId, selector: string): ForeignTask[] {
    return this.rows.select('WHERE sessionId = ?', sessionId).filter(({ copy }) => isNamedBy(copy, selector));
  }

  reports(id: string): RelayedReport[] {
    const select = 'SELECT seq, report FROM foreignReports WHERE foreignTaskId = ? ORDER BY seq';
    const rows = prepared<[string], { seq: number; report: string }>(this.db, select).all(id);
    return rows.map(({ seq, report }) => RelayedReport.parse({ ...JSON.parse(report), seq }));
  }

  addReport({ id, sessionId }: ForeignTask, report: Omit<RelayedReport, 'seq'>): void {
    this.events.commit((emit) => {
      const insert = 'INSERT INTO foreignReports (foreignTaskId, report) VALUES (?, ?)';
      prepared(this.db, insert).run(id, JSON.stringify(report));
      emit({ type: 'relay.changed', sessionId }, sessionId);
    });
  }

  dropReports(id: string, upTo: number): void {
    prepared(this.db, 'DELETE FROM foreignReports WHERE foreignTaskId = ? AND seq <= ?').run(id, upTo);
  }
}
