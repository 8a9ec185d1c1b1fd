import { paragraphs } from '../../../shared/lib/text';
import { parkedAnswer } from '../../agents/parked-answer';
import { summarise, type ApprovalRow } from '../../core/approvals/approval-row';
import { unwrapShell } from '../../core/approvals/shell/command-line';

/** A subagent's call is not in the conversation that is resumed, so the summary alone would not let it be repeated. */
function subagentsInput({ detail, request }: ApprovalRow): string | null {
  if (!request.subagent) return null;
  const input = detail.kind === 'edit' ? detail.files : detail.kind === 'tool' ? detail.input : undefined;
  return input === undefined ? null : `A subagent of yours asked for it. In full: ${JSON.stringify(input)}`;
}

export function messageFor(row: ApprovalRow): string {
  const { detail, decision, reason, answers } = row;
  if (detail.kind === 'question' && answers)
    return parkedAnswer.answered(detail.questions.map(({ text }, index) => `${text}\nTheir answer: ${answers[index]}`));
  const asked = detail.kind === 'command' ? unwrapShell(detail.command) : summarise(row);
  if (decision === 'deny') return parkedAnswer.denied(asked, reason);
  return parkedAnswer.allowed(paragraphs(asked, subagentsInput(row)));
}
