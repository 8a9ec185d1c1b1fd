import { paragraphs } from '../../../shared/lib/text';
import { summarise, type ApprovalRow } from '../../core/approvals/approval-row';
import { unwrapShell } from '../../core/approvals/shell/command-line';

/** What a resumed agent is told of the request that it never got an answer to. */
export function messageFor(row: ApprovalRow): string {
  const { detail, decision, reason, answers } = row;
  const intro = 'You were stopped while this waited for the operator, and have now been resumed:';
  if (detail.kind === 'question' && answers) {
    const answered = detail.questions.map(({ text }, index) => `${text}\nTheir answer: ${answers[index]}`);
    return paragraphs(intro, ...answered, 'Go on with your work.');
  }
  const asked = detail.kind === 'command' ? unwrapShell(detail.command) : summarise(row);
  if (decision === 'deny') return paragraphs(intro, asked, 'They denied it. Go on without it.', reason);
  return paragraphs(intro, asked, 'It did not run. They have allowed it: make exactly that call again, then go on.');
}
