import { randomUUID } from 'node:crypto';
import type { SessionId } from '../../../shared/contract/ids';
import { Outcome, type OutcomeKind } from '../../../shared/features/inbox/model';
import { isRunning } from '../../../shared/features/sessions/model';
import { adapterOf } from '../../agents/registry';
import type { Clock } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { currentOrigin } from '../../foundation/events/origin';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';
import { describeEndOf } from '../sessions/end-cause';
import type { SessionRow } from '../sessions/session-row';
import type { SessionStore } from '../sessions/session-store';
import { reasonOf, type TurnRow } from '../turns/turn-row';
import type { TurnStore } from '../turns/turn-store';

const MAX_TEXT_LENGTH = 20_000;

/** A reply ends with its question, so its end is kept. */
const shortened = (text: string): string => (text.length > MAX_TEXT_LENGTH ? `…${text.slice(-MAX_TEXT_LENGTH)}` : text);

/** Whether something other than the operator takes up what came of a turn. */
export type Consumer = (turn: TurnRow, kind: OutcomeKind) => boolean;

function kindOf({ state, failure }: TurnRow): OutcomeKind | null {
  if (state === 'failed') return failure?.kind ?? 'failed';
  return state === 'completed' ? 'finished' : state === 'stalled' || state === 'uncertain' ? state : null;
}

/** Raises and clears outcomes in the transaction of their cause, so that no crash comes between the two. */
export class Outcomes {
  readonly #rows: Table<Outcome>;
  readonly #consumers: Consumer[] = [];

  constructor(
    db: Database,
    private readonly events: EventLog,
    private readonly sessions: SessionStore,
    private readonly turns: TurnStore,
    private readonly clock: Clock,
  ) {
    this.#rows = new Table(db, 'outcomes', Outcome);
    sessions.changes.on('seen', (id) => this.#clear('sessionId = ?', id));
    sessions.changes.on('changed', (before, after) => this.#onSession(before, after));
    turns.changes.on(
      'changed',
      (before, after) =>
        (before.state !== after.state || before.stallCause !== after.stallCause) && this.#onTurn(after),
    );
    turns.changes.on('added', ({ sessionId, origin, subjectId }) => {
      // The operator's own message answers it. One from the cockpit or the agent does not.
      if (subjectId === null && origin !== 'agent') this.#clear('sessionId = ?', sessionId);
    });
  }

  addConsumer(consumes: Consumer): void {
    this.#consumers.push(consumes);
  }

  all(): Outcome[] {
    return this.#rows.select('ORDER BY rowid');
  }

  of(sessionId: SessionId): Outcome | undefined {
    return this.#rows.select('WHERE sessionId = ?', sessionId)[0];
  }

  /** It takes the place of the session's last one. */
  raise(fields: Pick<Outcome, 'kind' | 'sessionId' | 'text'> & Partial<Outcome>): void {
    this.events.commit((emit) => {
      const { sessionId, runId, text } = fields;
      this.#clear('sessionId = ?', sessionId);
      const at = this.clock.now();
      const outcome = this.#rows.insert({ ...fields, id: randomUUID(), text: shortened(text), at });
      emit({ type: 'outcome.raised', outcome }, sessionId ?? runId ?? undefined);
      if (sessionId !== null) this.sessions.update(sessionId, { unread: true });
    });
  }

  dismiss({ id, sessionId }: { id: string; sessionId: SessionId | null }): void {
    if (sessionId === null) this.#clear('id = ?', id);
    else this.sessions.markRead(sessionId);
  }

  withdraw({ id }: Outcome): void {
    this.#clear('id = ?', id);
  }

  clearRun(runId: string): void {
    this.#clear('runId = ?', runId);
  }

  /** `where` is SQL from the source. */
  #clear(where: string, value: string | null): void {
    for (const { id } of this.#rows.select(`WHERE ${where}`, value)) {
      this.events.commit((emit) => {
        this.#rows.delete(id);
        emit({ type: 'outcome.cleared', id });
      });
    }
  }

  #isConsumed(turn: TurnRow | undefined, kind: OutcomeKind): boolean {
    return turn !== undefined && this.#consumers.some((consumes) => consumes(turn, kind));
  }

  #onTurn(turn: TurnRow): void {
    const { id: turnId, sessionId, result, failure } = turn;
    // A turn that was stalled or uncertain has moved on.
    this.#clear('turnId = ?', turnId);
    const kind = kindOf(turn);
    if (kind === null || this.#isConsumed(turn, kind)) return;
    // A message that was already queued when the one before it failed does not answer that failure.
    const [last] = this.#rows.select('WHERE sessionId = ? AND turnId IS NOT NULL', sessionId);
    if (kind === 'finished' && last && last.kind !== 'finished' && turn.createdAt <= last.at) return;
    const text = (kind === 'finished' ? result?.message : reasonOf(turn)) ?? '';
    this.raise({ kind, sessionId, turnId, text, resetsAt: failure?.resetsAt });
  }

  #onSession(before: SessionRow, after: SessionRow): void {
    const { id: sessionId, exitCause, launch } = after;
    // A finished run's session is archived before the operator has seen its outcome.
    const isPutAway = before.archivedAt === null && after.archivedAt !== null && currentOrigin().kind !== 'cockpit';
    if (isPutAway) return this.#clear('sessionId = ?', sessionId);
    if (isRunning(before) === isRunning(after)) return;
    if (isRunning(after)) return this.#clear("sessionId = ? AND kind = 'crashed'", sessionId);
    if (!exitCause || !adapterOf(launch).conversations) return;
    const last = this.turns.latest(sessionId);
    const cutsWorkShort = this.turns.open(sessionId).some(({ state }) => state !== 'uncertain');
    // An idle session that a reboot ends has lost nothing, and the rail offers to resume it.
    const crashed =
      ['failed', 'signal', 'agent-error'].includes(exitCause.kind) ||
      (cutsWorkShort && ['lost', 'exited', 'left-pane', 'app-closed'].includes(exitCause.kind));
    if (crashed && !this.#isConsumed(last, 'crashed'))
      this.raise({ kind: 'crashed', sessionId, text: describeEndOf(after) ?? '' });
  }
}
