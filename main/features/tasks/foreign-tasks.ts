import * as z from 'zod';
import type { SessionId } from '../../../shared/contract/ids';
import { RelayedReport } from '../../../shared/features/relay/model';
import { TaskDetail, type Task } from '../../../shared/features/tasks/model';
import type { EventLog } from '../../foundation/events/event-log';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';

const ForeignTask = z.object({
  /** Also the subject of its notices. */
  id: z.string(),
  sessionId: z.string(),
  /** What the task's record calls that session. */
  member: z.string(),
  copy: TaskDetail,
  /** The last of the task's messages that became a notice. */
  received: z.number(),
});
export type ForeignTask = z.infer<typeof ForeignTask>;

export const foreignTaskId = (taskId: string, sessionId: string): string => `${taskId} ${sessionId}`;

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
    const rows = this.db.prepare<[string], { seq: number; report: string }>(select).all(id);
    return rows.map(({ seq, report }) => RelayedReport.parse({ ...JSON.parse(report), seq }));
  }

  addReport({ id, sessionId }: ForeignTask, report: Omit<RelayedReport, 'seq'>): void {
    this.events.commit((emit) => {
      this.db
        .prepare('INSERT INTO foreignReports (foreignTaskId, report) VALUES (?, ?)')
        .run(id, JSON.stringify(report));
      emit({ type: 'relay.changed', sessionId }, sessionId);
    });
  }

  dropReports(id: string, upTo: number): void {
    this.db.prepare('DELETE FROM foreignReports WHERE foreignTaskId = ? AND seq <= ?').run(id, upTo);
  }
}
