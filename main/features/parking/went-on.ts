import type { Item } from '../../../shared/features/transcripts/conversation';
import type { AgentRequest } from '../../agents/requests';

/**
 * Whether a conversation has passed a request, as when it was answered in the terminal or resumed elsewhere. A failed
 * call alone does not show that: an agent that is hung up on records its open call as failed.
 */
export function hasGoneOn(items: Item[], { callId, askedAt }: Pick<AgentRequest, 'callId' | 'askedAt'>): boolean {
  if (items.some((item) => item.type === 'prompt' && item.at > askedAt)) return true;
  const index = items.findLastIndex((item) => item.type === 'tool' && item.call.id === callId);
  const [asked, ...later] = index < 0 ? [] : items.slice(index);
  if (asked?.type !== 'tool') return false;
  const { status } = asked.call;
  return status === 'completed' || (status === 'failed' && later.some(({ type }) => type !== 'notice'));
}
