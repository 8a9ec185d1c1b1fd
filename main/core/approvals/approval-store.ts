import type { ApprovalId, SessionId } from '../../../shared/contract/ids';
import { describeRules, type Approval, type ApprovalRecord } from '../../../shared/features/approvals/model';
import type { CallDecision } from '../../../shared/features/transcripts/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { EventLog } from '../../foundation/events/event-log';
import type { Database } from '../../foundation/store/database';
import { prepared } from '../../foundation/store/prepared';
import type { SessionStore } from '../sessions/session-store';
import { toApproval, toRecord, toWholeRecord, type ApprovalRow } from './approval-row';
import { ApprovalTable } from './approval-table';

const RECENT_COUNT = 20;
const UNSETTLED = "WHERE state IN ('pending', 'decided') ORDER BY createdAt, rowid";

/** A condition on `approvals`, with the rule's id as its parameter. */
export const ALLOWED_BY_RULE = `? IN (SELECT rule ->> 'id' UNION ALL SELECT value ->> 'id' FROM json_each(otherRules))`;

/** The stored side of approvals. A change goes out as an event, and shows on the asking session. */
export class ApprovalStore {
  readonly #rows: ApprovalTable;

  constructor(
    private readonly db: Database,
    private readonly events: EventLog,
    private readonly sessions: SessionStore,
  ) {
    this.#rows = new ApprovalTable(db);
  }

  find(id: ApprovalId): ApprovalRow | undefined {
    return this.#rows.get(id);
  }

  get(id: ApprovalId): ApprovalRow {
    const row = this.find(id);
    if (!row)
      throw new CockpitError('APPROVAL_NOT_FOUND', `There is no request "${id}". See: wheelhouse approval list`);
    return row;
  }

  toRecord(row: ApprovalRow): ApprovalRecord {
    return toRecord(row, this.sessions.select(row.sessionId));
  }

  whole(id: ApprovalId): ApprovalRecord {
    const row = this.get(id);
    return toWholeRecord(row, this.sessions.select(row.sessionId));
  }

  list(all: boolean): Approval[] {
    return this.#rows
      .selectAbridged(`${all ? '' : "WHERE state = 'pending'"} ORDER BY createdAt, rowid`)
      .map(toApproval);
  }

  /** Those that are pending, or decided and not yet confirmed. */
  unsettled(): ApprovalRow[] {
    return this.#rows.select(UNSETTLED);
  }

  unsettledOf(sessionId: SessionId): ApprovalRow[] {
    return this.#rows.select("WHERE sessionId = ? AND state IN ('pending', 'decided') ORDER BY createdAt", sessionId);
  }

  /** Those that wait for the operator, or with the operator's answer for the resumed agent. */
  parkedOf(sessionId: SessionId): ApprovalRow[] {
    return this.#rows.select(
      "WHERE sessionId = ? AND state IN ('pending', 'decided') AND parked = 'true' ORDER BY createdAt",
      sessionId,
    );
  }

  hasParkedCard(sessionId: SessionId): boolean {
    return this.parkedOf(sessionId).some(({ state }) => state === 'pending');
  }

  /** All that were parked, but for those that turned out to have been answered in the terminal. */
  cutOffIn(sessionId: SessionId): ApprovalRow[] {
    return this.#rows.select(
      "WHERE sessionId = ? AND parked = 'true' AND state != 'answered_elsewhere' AND outcome IS NOT 'went-on'",
      sessionId,
    );
  }

  oldestPendingOf(sessionId: SessionId): ApprovalRow | undefined {
    return this.#rows.select("WHERE sessionId = ? AND state = 'pending' ORDER BY createdAt LIMIT 1", sessionId)[0];
  }

  deniedOf(sessionId: SessionId): ApprovalRow[] {
    return this.#rows.select(
      "WHERE sessionId = ? AND (decision = 'deny' OR outcome IN ('deny-in-terminal', 'deny-by-hook')) ORDER BY createdAt",
      sessionId,
    );
  }

  decisionsIn(sessionId: SessionId): CallDecision[] {
    return this.#rows
      .selectAbridged('WHERE sessionId = ? AND settledAt IS NOT NULL ORDER BY createdAt', sessionId)
      .flatMap((row) => {
        const { state, outcome, rule, device, integration } = toApproval(row);
        const who = rule
          ? ` by ${describeRules(row)}`
          : ` by ${integration ?? 'you'}${device ? ` on ${device.name}` : ''}`;
        const { callId } = row.request;
        return callId === null
          ? []
          : { callId, at: row.createdAt, text: `${outcome}${state === 'delivered' ? who : ''}` };
      });
  }

  idsAllowedBy(ruleId: string): ApprovalId[] {
    return prepared<[string], string>(this.db, `SELECT id FROM approvals WHERE ${ALLOWED_BY_RULE}`).pluck().all(ruleId);
  }

  /** For a snapshot: the latest that were settled, and all that are not. */
  current(): Approval[] {
    return [
      ...this.#rows.selectAbridged('WHERE settledAt IS NOT NULL ORDER BY settledAt DESC LIMIT ?', RECENT_COUNT),
      ...this.#rows.selectAbridged(UNSETTLED),
    ].map(toApproval);
  }

  insert(row: Parameters<ApprovalTable['insert']>[0]): ApprovalRow {
    return this.#commit(() => this.#rows.insert(row));
  }

  update(id: ApprovalId, patch: Partial<ApprovalRow>): ApprovalRow {
    return this.#commit(() => this.#rows.update(id, patch));
  }

  markDispatched(id: ApprovalId): void {
    this.#rows.update(id, { dispatched: true });
  }

  markTurnCancelled(sessionId: SessionId, turnCancelled: boolean): void {
    for (const row of this.unsettledOf(sessionId))
      if (row.turnCancelled !== turnCancelled) this.#rows.update(row.id, { turnCancelled });
  }

  #commit(change: () => ApprovalRow): ApprovalRow {
    return this.events.commit((emit) => {
      const row = change();
      emit({ type: 'approval.saved', approval: toApproval(row) }, row.sessionId);
      // What a rule allowed needs nobody, and no process waits for what is parked.
      const [oldest] = this.#rows.selectAbridged(
        `WHERE sessionId = ? AND state IN ('pending', 'decided') AND rule IS NULL AND parked = 'false'
        ORDER BY createdAt LIMIT 1`,
        row.sessionId,
      );
      this.sessions.update(row.sessionId, { request: oldest ? toApproval(oldest).summary : null });
      return row;
    });
  }
}
