import { fields } from '../../contract/print';
import type { Verification } from '../sessions/model';

export function showVerification({ outcome, nativeId, reason, evidence, candidates, history }: Verification): string {
  return [
    fields({ Identity: outcome, Conversation: nativeId, Reason: reason }),
    ...evidence.map(({ holds, text }) => `  ${holds === null ? '?' : holds ? '✓' : '✗'} ${text}`),
    ...candidates.map((each) => `Candidate ${each.nativeId} ${each.title ?? ''}`),
    ...history.map(
      (each) => `Bound ${new Date(each.since).toISOString()} to ${each.nativeId} (${each.source}, pid ${each.pid})`,
    ),
  ].join('\n');
}
