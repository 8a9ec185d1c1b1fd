import type { SessionId } from '../../../shared/contract/ids';
import type { AgentRequest } from '../../agents/requests';
import type { Follower } from './follower';
import type { Source } from './sources';

/** Tells from the agents' logs when the calls that they asked about are over. */
export interface Calls {
  changes: Follower['changes'];
  /** A session's conversation, or a subagent's, brought up to date. */
  sourceOf: (id: SessionId, thread?: string) => Promise<Source>;
  isFinished(sessionId: SessionId, request: Pick<AgentRequest, 'callId' | 'subagent'>): Promise<boolean>;
}

export function callsIn(follower: Follower, current: Calls['sourceOf']): Calls {
  return {
    changes: follower.changes,
    sourceOf: current,
    async isFinished(sessionId, { callId, subagent }) {
      if (callId === null) return false;
      const { entries } = await (await current(sessionId, subagent?.id)).before(Infinity);
      // An ACP agent may use an id again, so only the latest word counts.
      const status = entries
        .flatMap((entry) => (entry.type === 'tool' && entry.call.id === callId && entry.call.status) || [])
        .at(-1);
      return status === 'completed' || status === 'failed';
    },
  };
}
