import { relative } from 'node:path';
import { z } from 'zod';
import { CockpitError } from '../../shared/errors';
import { Approval, CHANGE_VERBS, type FileChange, type RequestDetail } from '../../shared/model/approval';
import { oneLine, revealInvisible } from '../../shared/text';
import { AgentRequest } from '../agents/requests';
import type { EventLog } from '../events/event-log';
import { Binding } from '../identity/verify';
import type { SessionStore } from '../sessions/session-store';
import type { Database } from '../store/database';
import { Table } from '../store/table';
import { isWithin } from '../system/files';

const SUMMARY_LENGTH = 200;
const RECENT_COUNT = 20;

const ApprovalRow = Approval.omit({ kind: true, summary: true, subagent: true, takesReason: true }).extend({
  binding: Binding,
  request: AgentRequest,
});
export type ApprovalRow = z.infer<typeof ApprovalRow>;

function describeFile({ change, path }: FileChange, cwd: string): string {
  return `${CHANGE_VERBS[change]} ${isWithin(cwd, path) ? relative(cwd, path) : path}`;
}

function summarise(detail: RequestDetail, cwd: string): string {
  switch (detail.kind) {
    case 'command':
      return detail.command;
    case 'edit':
      return detail.files.map((file) => describeFile(file, cwd)).join(', ');
    case 'question':
      return detail.questions.map(({ text }) => text).join(' ');
    case 'plan':
      return `Plan: ${detail.text.replace(/^[#\s]+/, '')}`;
    case 'tool':
      return `${detail.tool} ${JSON.stringify(detail.input)}`;
  }
}

export function toApproval(row: ApprovalRow): Approval {
  const summary = oneLine(
    revealInvisible(summarise(row.detail, row.cwd).slice(0, 10 * SUMMARY_LENGTH)),
    SUMMARY_LENGTH,
  );
  return Approval.parse({
    ...row,
    kind: row.detail.kind,
    summary,
    subagent: row.request.subagent?.type ?? null,
    takesReason: row.request.channel === 'hook',
  });
}

/** The stored side of approvals. A change goes out as an event, and shows on the asking session. */
export class ApprovalStore {
  readonly #rows: Table<ApprovalRow>;

  constructor(
    db: Database,
    private readonly events: EventLog,
    private readonly sessions: SessionStore,
  ) {
    this.#rows = new Table(db, 'approvals', ApprovalRow, ['binding', 'request', 'detail', 'answers']);
  }

  find(id: string): ApprovalRow | undefined {
    return this.#rows.get(id);
  }

  get(id: string): ApprovalRow {
    const row = this.find(id);
    if (!row)
      throw new CockpitError('APPROVAL_NOT_FOUND', `There is no request "${id}". See: wheelhouse approval list`);
    return row;
  }

  list(all: boolean): Approval[] {
    return this.#rows.select(`${all ? '' : "WHERE state = 'pending'"} ORDER BY createdAt, rowid`).map(toApproval);
  }

  /** Those that are pending, or decided and not yet confirmed. */
  unsettled(): ApprovalRow[] {
    return this.#rows.select("WHERE state IN ('pending', 'decided') ORDER BY createdAt, rowid");
  }

  unsettledOf(sessionId: string): ApprovalRow[] {
    return this.#rows.select("WHERE sessionId = ? AND state IN ('pending', 'decided') ORDER BY createdAt", sessionId);
  }

  recentlySettled(): ApprovalRow[] {
    return this.#rows.select('WHERE settledAt IS NOT NULL ORDER BY settledAt DESC LIMIT ?', RECENT_COUNT);
  }

  insert(row: Partial<ApprovalRow>): ApprovalRow {
    return this.#commit(() => this.#rows.insert(row));
  }

  update(id: string, patch: Partial<ApprovalRow>): ApprovalRow {
    return this.#commit(() => this.#rows.update(id, patch));
  }

  #commit(change: () => ApprovalRow): ApprovalRow {
    return this.events.commit((emit) => {
      const row = change();
      emit({ type: 'approval.saved', approval: toApproval(row) }, row.sessionId);
      const [oldest] = this.unsettledOf(row.sessionId);
      this.sessions.update(row.sessionId, { request: oldest ? toApproval(oldest).summary : null });
      return row;
    });
  }
}
