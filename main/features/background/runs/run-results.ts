import type { SessionId } from '../../../../shared/contract/ids';
import type { Run } from '../../../../shared/features/background/model';
import { paragraphs } from '../../../../shared/lib/text';
import { summarise } from '../../../core/approvals/approval-row';
import type { Outcomes } from '../../../core/inbox/outcomes';
import type { TurnStore } from '../../../core/turns/turn-store';
import { currentOrigin } from '../../../foundation/events/origin';
import type { RunCalls, RunCallsContext } from './run-calls';
import type { RunRow } from './run-row';

export type Result = NonNullable<Run['result']>;

export interface RunResultsContext extends RunCallsContext {
  turnStore: TurnStore;
  outcomes: Outcomes;
}

export const hasIssues = ({ toolErrors, denied, unknownEffects, operations }: Result): boolean =>
  toolErrors.length + denied.length + unknownEffects.length > 0 ||
  operations.some(({ effect }) => effect !== 'applied');

function reportOf({ id, state, reason, result }: RunRow): string {
  const issues = [
    ...(result?.toolErrors ?? []).map((each) => `Tool error: ${each}`),
    ...(result?.denied ?? []).map((each) => `Denied: ${each}`),
    ...(result?.unknownEffects ?? []).map((each) => `Cut off, of unknown effect: ${each}`),
  ];
  return paragraphs(
    `The Wheelhouse run "${id}" that you asked for is over: ${state}.`,
    reason,
    result?.message && `Its last message:\n${result.message}`,
    issues.join('\n'),
  );
}

/** Gathers what came of a run, and tells whoever asked for it. */
export class RunResults {
  constructor(
    private readonly context: RunResultsContext,
    private readonly calls: RunCalls,
    private readonly operationsOf: (sessionId: SessionId) => Result['operations'],
  ) {}

  of({ id, sessionId, turnId }: RunRow): Result {
    const { turnStore, approvalStore } = this.context;
    const message = turnStore.find(turnId ?? '')?.result?.message ?? null;
    const toolErrors = turnStore.of(sessionId ?? '').flatMap(({ result }) => result?.toolErrors ?? []);
    return {
      message,
      toolErrors,
      denied: approvalStore.deniedOf(sessionId ?? '').map(summarise),
      unknownEffects: this.calls.open(id).flatMap(({ text }) => text || []),
      operations: this.operationsOf(sessionId ?? ''),
    };
  }

  /** An agent gets a message, and the operator an inbox item. */
  announce(run: RunRow): void {
    if (run.askedBy) this.#report(run, run.askedBy);
    else this.#raiseOutcome(run);
  }

  #raiseOutcome({ id: runId, state, reason, result, sessionId }: RunRow): void {
    const session = this.context.sessionStore.find(sessionId ?? '');
    // The operator did that themselves.
    if (state === 'cancelled' || (sessionId !== null && !session) || session?.stopCause?.kind === 'stopped') return;
    const { failure } = session ?? {};
    const isDone = state === 'succeeded' || state === 'completed_with_issues';
    this.context.outcomes.raise({
      kind: isDone ? 'finished' : (failure?.kind ?? 'failed'),
      sessionId,
      runId,
      text: (isDone ? result?.message : reason) ?? '',
      ...(failure && { turnId: failure.turnId, resetsAt: failure.resetsAt }),
    });
  }

  #report(run: RunRow, askedBy: SessionId): void {
    const { notices } = this.context;
    const origin = currentOrigin();
    if (origin.kind === 'agent' && origin.sessionId === askedBy) return;
    // A session that is unreachable gets a schedule's latest result, and not every one.
    const subject = run.scheduleId ?? run.id;
    notices.withdraw(subject);
    notices.add(subject, { sessionId: askedBy, kind: 'result', text: reportOf(run) });
  }
}
