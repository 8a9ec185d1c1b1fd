import { Columns3 } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { currentWorkspaceId, page, type Feature } from '../../app';
import { openForm, useReplica } from '../../data';
import { IconButton, type Action } from '../../ui';
import { comparisonPage, showComparison } from './page';
import './comparisons.css';

const ComparisonPage = lazy(() => import('./ComparisonPage'));
const NewComparisonDialog = lazy(() => import('./NewComparisonDialog'));

function starting(workspace: Workspace | undefined): Action[] {
  if (!workspace?.branch) return [];
  const run = (): unknown =>
    openForm(<NewComparisonDialog workspace={workspace} />, { owner: workspace.id, name: 'comparison' });
  return [{ label: 'Compare agents…', icon: Columns3, keywords: 'models side by side best of', run }];
}

const showAction = (session: Session): Action => ({
  label: 'Compare',
  icon: Columns3,
  run: () => showComparison(session),
});

function showing(id: string | null): Action[] {
  const { sessions, candidates } = useReplica.getState();
  const session = sessions[id ?? ''];
  return session && candidates[session.id] ? [showAction(session)] : [];
}

function CompareButton({ session }: { session: Session }): ReactNode {
  const isCompared = useReplica(({ candidates }) => session.id in candidates);
  return isCompared && <IconButton {...showAction(session)} />;
}

export const comparisons: Feature = {
  pages: [page(comparisonPage, 'Compare', (params) => <ComparisonPage {...params} />)],
  menus: {
    palette: () => starting(useReplica.getState().workspaces[currentWorkspaceId() ?? '']),
    workspace: starting,
    session: ({ id }) => showing(id),
    outcome: ({ sessionId }) => showing(sessionId),
  },
  slots: { 'panel.buttons': CompareButton },
};
