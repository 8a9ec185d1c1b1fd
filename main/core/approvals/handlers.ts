import { sessionIdOf } from '../../../shared/contract/origin';
import type { approvalCommands } from '../../../shared/features/approvals/commands';
import type { Approval } from '../../../shared/features/approvals/model';
import { hookReply, requestFromHook } from '../../agents/hooks/permission-hook';
import { ALLOW, DENY, type Answer } from '../../agents/requests';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { Sessions } from '../sessions/sessions';
import { toApproval } from './approval-row';
import type { ApprovalStore } from './approval-store';
import type { Approvals } from './approvals';
import { awaitAnswer } from './await-answer';

export function approvalHandlers(
  approvals: Approvals,
  store: ApprovalStore,
  sessions: Sessions,
): HandlersFor<typeof approvalCommands> {
  const decide = async ({ id, fingerprint }: Pick<Approval, 'id' | 'fingerprint'>, answer: Answer): Promise<Approval> =>
    toApproval(await approvals.decide(id, fingerprint, answer));

  return {
    'approval.list': ({ all = false }) => store.list(all),
    'approval.show': ({ id }) => store.whole(id),
    'approval.allow': ({ command = null, grant = null, ...request }) =>
      decide(request, { ...ALLOW, editedCommand: command, grant }),
    'approval.deny': ({ reason = null, stop = false, ...request }) => decide(request, { ...DENY, reason, stop }),
    'approval.answer': ({ answer, ...request }) => decide(request, { ...ALLOW, answers: answer }),
    'approval.set-aside': ({ id }) => toApproval(approvals.setAside(id, true)),
    'approval.bring-back': ({ id }) => toApproval(approvals.setAside(id, false)),

    'hook.report': async (hook, { caller, peer }) => {
      const session = await sessions.forHook(sessionIdOf(caller) ?? '', hook);
      if (!session) return { reply: null };
      await session.acceptHook(hook);
      const request = await requestFromHook(hook, session.adapter);
      if (!request) return { reply: null };
      const answer = await awaitAnswer(approvals, session, request, peer.closed);
      return { reply: answer && hookReply(request, answer) };
    },
  };
}
