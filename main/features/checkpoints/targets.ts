import type { SessionId } from '../../../shared/contract/ids';
import { rulesOf } from '../../../shared/features/approvals/model';
import { oneLine } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { summarise } from '../../core/approvals/approval-row';
import type { ApprovalStore } from '../../core/approvals/approval-store';
import type { TurnStore } from '../../core/turns/turn-store';
import { mayExist } from '../../foundation/files/files';
import type { Subject } from './effects';
import { KEPT_DAYS } from './pruning';
import type { Recorder } from './recorder';
import { RULE_WAIT_MS } from './request-spans';
import type { Span, Step, Tables } from './tables';

/** What is to be shown or undone. */
export interface Target {
  subject: Subject;
  /** As in "Undid the turn …". */
  name: string;
  steps: Step[];
  /** Whose checkout stands for it when it changed nothing. */
  sessionId?: SessionId;
  /** How many of a rule's requests have no checkpoints of their own. */
  uncovered: number;
}

export interface TargetContext {
  tables: Tables;
  recorder: Recorder;
  turnStore: TurnStore;
  approvalStore: ApprovalStore;
}

const WHY_MISSING = {
  slow: `A checkpoint took too long in this repository, and the agent was not held up for it: a rule’s answer waits ${RULE_WAIT_MS} ms at most.`,
  failed: 'A checkpoint could not be taken, or Wheelhouse was closed meanwhile.',
  none: `Checkpoints are taken in a git repository while Wheelhouse runs, and are kept for ${KEPT_DAYS} days.`,
};

export const inShort = (text: string): string => oneLine(text, 80);

const isCovered = ({ state }: Span): boolean => state === 'open' || state === 'closed';

function requireCovered(span: Span | undefined, advice: string): void {
  if (span && isCovered(span)) return;
  const why = WHY_MISSING[span?.state === 'slow' || span?.state === 'failed' ? span.state : 'none'];
  throw new CockpitError('NO_CHECKPOINT', `It has no checkpoints of its own. ${why} ${advice}`);
}

export async function turnTarget({ tables, recorder, turnStore }: TargetContext, id: string): Promise<Target> {
  const { sessionId, text } = turnStore.get(id);
  await recorder.flush(sessionId);
  requireCovered(tables.spans.get(id), 'Discard its changes by file or by hunk instead.');
  const steps = tables.steps.select('WHERE sessionId = ? AND turnId = ? ORDER BY rowid', sessionId, id);
  return { subject: { turnId: id }, name: `the turn “${inShort(text)}”`, steps, sessionId, uncovered: 0 };
}

export async function requestTarget({ tables, recorder, approvalStore }: TargetContext, id: string): Promise<Target> {
  const row = approvalStore.get(id);
  const { sessionId, state, decision, outcome } = row;
  if (state === 'answered_elsewhere' ? outcome?.startsWith('deny') : decision !== 'allow' || state === 'withdrawn')
    throw new CockpitError('NOTHING_TO_UNDO', 'That request was not allowed, so it changed nothing.');
  await recorder.flush(sessionId);
  requireCovered(tables.spans.get(id), 'Undo its turn instead.');
  const steps = tables.steps.select(
    'WHERE sessionId = ? AND instr(requests, ?) ORDER BY rowid',
    sessionId,
    JSON.stringify(id),
  );
  const name = `the request “${inShort(summarise(row))}”`;
  return { subject: { requestIds: new Set([id]) }, name, steps, sessionId, uncovered: 0 };
}

export async function ruleTarget({ tables, recorder, approvalStore }: TargetContext, id: string): Promise<Target> {
  const requestIds = new Set(approvalStore.idsAllowedBy(id));
  const spansNow = (): Span[] => [...requestIds].flatMap((each) => tables.spans.get(each) ?? []);
  for (const sessionId of new Set(spansNow().map((span) => span.sessionId))) await recorder.flush(sessionId);
  const spans = spansNow();
  const [first = ''] = requestIds;
  if (!first) throw new CockpitError('NOTHING_TO_UNDO', 'That rule has allowed nothing. See: wheelhouse rule list');
  requireCovered(spans.find(isCovered) ?? spans[0], 'Undo the turns that used this rule instead.');
  const steps = [];
  for (const step of tables.steps.select("WHERE requests != '[]' ORDER BY rowid"))
    if (step.requests.some((each) => requestIds.has(each.id)) && (await mayExist(step.root))) steps.push(step);
  const rule = rulesOf(approvalStore.get(first)).find((each) => each.id === id);
  const name = `all that the rule “${inShort(rule?.text ?? '')}” allowed`;
  return { subject: { requestIds }, name, steps, uncovered: requestIds.size - spans.filter(isCovered).length };
}
