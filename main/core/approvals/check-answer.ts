import type { Approval } from '../../../shared/features/approvals/model';
import { plural } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Answer } from '../../agents/requests';

function unsupported(request: Approval, { reason, stop, editedCommand, grant }: Answer): string | null {
  if (reason !== null && !request.takesReason) return 'This agent cannot be told a reason. Deny it without one.';
  if (stop && !request.takesStop) return 'This agent cannot be stopped by a denial. Deny it, then cancel its turn.';
  if (editedCommand !== null && !request.takesEdit)
    return 'This request cannot be edited. Allow it as it is, or deny it.';
  if (grant !== null && !request.grants.some(({ id }) => id === grant)) return `It makes no offer "${grant}".`;
  return null;
}

/** Throws unless the answer is for exactly this request, and the agent can act on all of it. */
export function checkAnswer(request: Approval, fingerprint: string, answer: Answer): void {
  if (request.fingerprint !== fingerprint) {
    throw new CockpitError(
      'FINGERPRINT_MISMATCH',
      `That fingerprint is not this request’s${request.kind === 'edit' ? ', or a file has changed since' : ''}. Read it again with: wheelhouse approval show ${request.id}`,
    );
  }
  const refusal = unsupported(request, answer);
  if (refusal) throw new CockpitError('NOT_SUPPORTED', refusal);
  const needed = request.detail.kind === 'question' ? request.detail.questions.length : 0;
  if (answer.decision === 'deny' || (answer.answers?.length ?? 0) === needed) return;
  const advice =
    needed === 0
      ? 'It is not a question. Allow or deny it.'
      : `It needs ${plural(needed, 'answer')}. Use: wheelhouse approval answer`;
  throw new CockpitError('INVALID_INPUT', advice);
}
