import { bulleted, fields } from '../../contract/print';
import { paragraphs } from '../../lib/text';
import type { Question } from '../approvals/model';
import type { Turn } from './model';

export function showTurn(turn: Turn & { questions?: Question[] }): string {
  const { id, state, reason, origin, sender, reference, result, callback, questions = [] } = turn;
  const tokens =
    result?.tokens && `${result.tokens.input} in (${result.tokens.cached} cached), ${result.tokens.output} out`;
  const deliveries = callback?.deliveries
    .map((each) => `${each.event} ${each.state}${each.lastError ? ` (${each.lastError})` : ''}`)
    .join(', ');
  const head = fields({
    Turn: id,
    State: state,
    Reason: reason,
    Origin: origin,
    Sender: sender?.kind === 'agent' ? sender.sessionId : sender?.kind === 'integration' ? sender.name : null,
    Reference: reference,
    Tokens: tokens,
    Callback: callback && `${callback.origin} ${deliveries}`,
  });
  const asked = questions.map(({ text, options }) => [text, ...options.map(({ label }) => `[${label}]`)].join(' '));
  return paragraphs(head, bulleted('It asks', asked), result?.message ?? '');
}
