import { parkedAnswer } from '../../agents/parked-answer';
import { summarise, type ApprovalRow } from '../../core/approvals/approval-row';
import { unwrapShell } from '../../core/approvals/shell/command-line';

export function messageFor(row: ApprovalRow): string {
  const { detail, decision, reason, answers } = row;
  if (detail.kind === 'question' && answers)
    return parkedAnswer.answered(detail.questions.map(({ text }, index) => `${text}\nTheir answer: ${answers[index]}`));
  const asked = detail.kind === 'command' ? unwrapShell(detail.command) : summarise(row);
  return decision === 'deny' ? parkedAnswer.denied(asked, reason) : parkedAnswer.allowed(asked);
}
