import type { Session } from '../../../shared/features/sessions/model';
import { navigate, pageLink, useReplica } from '../../data';

export const comparisonPage = pageLink<{ comparisonId: string }>('comparison');

export function showComparison({ id, workspaceId }: Session): void {
  const candidate = useReplica.getState().candidates[id];
  if (candidate) navigate(comparisonPage.to({ comparisonId: candidate.comparisonId }, workspaceId));
}
