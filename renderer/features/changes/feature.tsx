import { ArrowLeft, FileDiff } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import { parsePanel } from '../../../shared/features/preferences/panels';
import { panelFor, placePanel, useStage, type Feature, type Slots } from '../../app';
import { cockpit, useReplica } from '../../data';
import { hasRepository, latestSessionIn } from '../../entities';
import { attempt, IconButton, type Action } from '../../ui';
import { importBrowserComments } from './comments';
import { changesPanel, showChanges, type Scope } from './store';

const changesAction = (id: SessionId, scope?: Scope): Action => ({
  label: 'Changes',
  icon: FileDiff,
  keywords: 'review diff commit undo',
  run: () => showChanges(id, scope),
});

function ChangesButton({ panel, session }: Slots['panel.buttons']): ReactNode {
  const { id } = session;
  const isInRepository = useReplica((state) => hasRepository(state, id));
  const view = useReplica((state) => state.preferences.sessionView);
  const isAlone = useStage(
    ({ layout }) => layout.panels.filter((each) => parsePanel(each).sessionId === id).length === 1,
  );
  if (panel !== changesPanel(id)) return isInRepository && <IconButton {...changesAction(id)} />;
  const back = (): void => placePanel(panelFor(session, view), panel, 'instead');
  return isAlone && <IconButton label="Back to the session" icon={ArrowLeft} run={back} />;
}

const MAX_CHECKPOINTS_ON_RETURN = 10;

/** Back from the editor. After a click on Allow, the command might write the same file before it was read. */
function noteOwnEdits(): void {
  const waiting = Object.values(useReplica.getState().approvals).filter(({ state }) => state === 'pending');
  const sessions = [...new Set(waiting.map(({ sessionId }) => sessionId))];
  for (const session of sessions.slice(0, MAX_CHECKPOINTS_ON_RETURN)) cockpit.notify('changes.checkpoint', { session });
}

export const changes: Feature = {
  panels: { changes: { View: lazy(() => import('./ChangesPanel')) } },
  menus: {
    session: ({ id }) => [changesAction(id)],
    outcome: ({ sessionId, turnId }) => [
      sessionId !== null &&
        hasRepository(useReplica.getState(), sessionId) && {
          ...changesAction(sessionId, turnId ? `turn ${turnId}` : undefined),
          ...{ label: 'Review', letter: 'C' },
        },
    ],
    worktree({ id }) {
      const session = latestSessionIn(useReplica.getState(), id);
      return [session && changesAction(session.id)];
    },
  },
  slots: { 'panel.buttons': ChangesButton },
  start() {
    attempt(importBrowserComments);
    addEventListener('focus', noteOwnEdits);
    return () => removeEventListener('focus', noteOwnEdits);
  },
};
