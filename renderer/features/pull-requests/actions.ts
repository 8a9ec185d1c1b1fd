import type { FeedbackKind, PullRequest } from '../../../shared/features/pull-requests/model';
import { cockpit, useReplica } from '../../data';
import { showToast } from '../../ui';

export const refresh = ({ id }: Pick<PullRequest, 'id'>): Promise<unknown> =>
  cockpit.call('pr.refresh', { worktree: id });

export async function send({ id, sessionId }: PullRequest, what: FeedbackKind): Promise<void> {
  const turn = await cockpit.call('pr.send', { worktree: id, what, session: sessionId ?? undefined });
  showToast('note', `Sent to ${useReplica.getState().sessions[turn.sessionId]?.title ?? 'the agent'}.`);
}
