import { fields } from '../../contract/print';
import type { Turn } from './model';

export function showTurn({ id, state, reason, origin, result, callback }: Turn): string {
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
    Tokens: tokens,
    Callback: callback && `${callback.origin} ${deliveries}`,
  });
  return result?.message ? `${head}\n\n${result.message}` : head;
}
