import type { approvalCommands } from '../../shared/commands/approvals';
import { CockpitError } from '../../shared/errors';
import type { Answer } from '../agents/requests';
import { hookReply, requestFromHook } from '../agents/hooks/permission-hook';
import { describeRequest } from '../agents/hooks/request-detail';
import type { HandlersFor } from '../api/handlers';
import type { Sessions } from '../sessions/sessions';
import { type ApprovalStore, toApproval } from './approval-store';
import type { Approvals } from './approvals';

export function approvalHandlers(
  approvals: Approvals,
  store: ApprovalStore,
  sessions: Sessions,
): HandlersFor<typeof approvalCommands> {
  return {
    'approval.list': ({ all = false }) => store.list(all),
    'approval.show': ({ id }) => toApproval(store.get(id)),
    'approval.allow': async ({ id, fingerprint }) =>
      toApproval(await approvals.decide(id, fingerprint, { decision: 'allow', reason: null, answers: null })),
    'approval.deny': async ({ id, fingerprint, reason = null }) =>
      toApproval(await approvals.decide(id, fingerprint, { decision: 'deny', reason, answers: null })),
    'approval.answer': async ({ id, fingerprint, answer }) =>
      toApproval(await approvals.decide(id, fingerprint, { decision: 'allow', reason: null, answers: answer })),

    'hook.report': async (hook, { caller, peer }) => {
      if (caller.kind !== 'agent') throw new CockpitError('FORBIDDEN', 'Only an agent reports hooks.');
      const session = await sessions.requireLive(caller.sessionId);
      await session.acceptHook(hook);
      const request = await requestFromHook(hook);
      if (!request) return { reply: null };
      const detail = await describeRequest(request, request.cwd ?? session.cwd);
      const answer = await new Promise<Answer | null>((reply, fail) => {
        approvals.ask(session, { request, detail, channel: { closed: peer.closed, reply } }).catch(fail);
      });
      return { reply: answer && hookReply(request, answer) };
    },
  };
}
