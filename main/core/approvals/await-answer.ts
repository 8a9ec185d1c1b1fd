import type { RequestDetail } from '../../../shared/features/approvals/model';
import { describeRequest } from '../../agents/hooks/request-detail';
import type { AgentRequest, Answer } from '../../agents/requests';
import { doneWriting } from '../../foundation/events/origin';
import type { LiveSession } from '../sessions/live-session';
import type { Approvals } from './approvals';

/** Puts a hook's or the mod's request in the queue. Null when it gets no answer from us. */
export async function awaitAnswer(
  approvals: Approvals,
  session: LiveSession,
  request: AgentRequest,
  closed: AbortSignal,
): Promise<Answer | null> {
  const redescribe = (): Promise<RequestDetail> => describeRequest(request, request.cwd ?? session.cwd);
  const detail = await redescribe();
  return new Promise((reply, fail) => {
    // The card may wait for hours.
    approvals.ask(session, { request, detail, redescribe, channel: { closed, reply } }).then(doneWriting, fail);
  });
}
