import { isDeepStrictEqual } from 'node:util';
import type { RequestDetail } from '../../../shared/features/approvals/model';
import type { Answer } from '../../agents/requests';
import { conversationOf, isResumable, type SessionRow } from '../sessions/session-row';
import { isProven, type ApprovalRow } from './approval-row';
import { currentFingerprint } from './fingerprint';

/** Takes the operator's answer to a parked request to its conversation. */
export interface ParkedAnswers {
  /** `save` stores the decision, and throws if the request is no longer pending. */
  take(row: ApprovalRow, answer: Answer, save: () => void): Promise<void>;
}

/** Whether a request stays when its agent ends: nobody asked for that end, and the conversation can be resumed. */
export function canPark({ state, turnCancelled, request, binding }: ApprovalRow, session: SessionRow): boolean {
  const isWanted = state === 'pending' && !turnCancelled && (session.stopCause?.kind ?? 'parked') === 'parked';
  return (
    isWanted && request.channel !== 'trust' && isResumable(session) && conversationOf(session) === binding.nativeId
  );
}

/** A description is the model's own words, and changes nothing that runs. */
const withoutDescription = (detail: RequestDetail): unknown =>
  JSON.parse(JSON.stringify({ ...detail, description: 0 }));

/** Whether a new request is exactly the parked one that was allowed: in its conversation, and on the same files. */
export async function isAskedAgain(
  parked: ApprovalRow,
  asked: Pick<ApprovalRow, 'binding' | 'evidence' | 'cwd' | 'detail' | 'request'>,
): Promise<boolean> {
  const { editedCommand, grant } = parked;
  const { takes, grants } = asked.request;
  return (
    parked.decision === 'allow' &&
    isProven(asked) &&
    asked.binding.nativeId === parked.binding.nativeId &&
    asked.cwd === parked.cwd &&
    isDeepStrictEqual(withoutDescription(asked.detail), withoutDescription(parked.detail)) &&
    (editedCommand === null || takes.includes('edit')) &&
    (grant === null || grants.some(({ id }) => id === grant)) &&
    (await currentFingerprint(parked)) === parked.fingerprint
  );
}
