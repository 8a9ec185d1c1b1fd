import { FileDiff } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import type { Session } from '../../../shared/features/sessions/model';
import { page, type Feature } from '../../app';
import { navigate, pageLink, useReplica } from '../../data';
import { latestSessionIn } from '../../entities';
import { attempt, IconButton, type Action } from '../../ui';
import { importBrowserComments } from './comments';
const ChangesPage = lazy(async () => ({ default: (await import('./ChangesView')).ChangesPage }));
const ChangesPanel = lazy(async () => ({ default: (await import('./ChangesView')).ChangesPanel }));

const changesPage = pageLink<{ sessionId: SessionId }>('changes');

const changesAction = ({ id, workspaceId }: Session): Action => ({
  label: 'Changes',
  icon: FileDiff,
  run: () => navigate(changesPage.to({ sessionId: id }, workspaceId)),
});

function ChangesButton({ session }: { session: Session }): ReactNode {
  const inRepository = useReplica(({ workspaces }) => Boolean(workspaces[session.workspaceId ?? '']?.branch));
  return inRepository && <IconButton {...changesAction(session)} />;
}

export const changes: Feature = {
  pages: [page(changesPage, 'Changes', (params) => <ChangesPage {...params} />)],
  panels: { changes: { View: ChangesPanel } },
  menus: {
    session: (session) => [changesAction(session)],
    outcome({ sessionId }) {
      const { sessions, workspaces } = useReplica.getState();
      const session = sessions[sessionId ?? ''];
      const inRepository = session && Boolean(workspaces[session.workspaceId ?? '']?.branch);
      return [inRepository && { ...changesAction(session), label: 'Review', letter: 'C' }];
    },
    worktree({ id }) {
      const session = latestSessionIn(useReplica.getState(), id);
      return [session && changesAction(session)];
    },
  },
  slots: { 'panel.buttons': ChangesButton },
  start: () => attempt(importBrowserComments),
};
