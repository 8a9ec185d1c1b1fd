import { CircleStop, ListFilter, Plus } from 'lucide-react';
import { isRunning } from '../../../shared/features/sessions/model';
import { expandSidebar, globalAction, type Feature } from '../../app';
import { agentIcon } from '../../entities';
import { AgentsTab } from './AgentsTab';
import { openNewSession } from './NewSessionDialog';
import { NumberKeys } from './NumberKeys';
import { FILTER_ID, Rail } from './Rail';
import { SessionNotices } from './SessionNotices';
import { confirmStop, sessionMenu } from './actions';

const openBeside = (): Promise<void> => openNewSession({ beside: true });

function focusFilter(): void {
  expandSidebar('rail');
  document.getElementById(FILTER_ID)?.focus();
}

export const sessions: Feature = {
  actions: {
    'new-session': { icon: Plus, run: () => openNewSession() },
    filter: { icon: ListFilter, run: focusFilter },
  },
  menus: {
    'rail.header': () => [globalAction('new-session')],
    session: sessionMenu,
    job: (session) => [isRunning(session) && { label: 'Kill…', icon: CircleStop, run: () => confirmStop(session) }],
    workspace: ({ id }) => [
      { label: 'New session…', icon: Plus, place: 'first', run: () => openNewSession({ workspaceId: id }) },
    ],
    split: () => [{ label: 'New session…', icon: Plus, run: openBeside }],
    'palette.session': ({ agent }) => [{ label: 'New session beside…', icon: agentIcon(agent), run: openBeside }],
  },
  slots: { rail: Rail, desktop: NumberKeys, 'panel.notices': SessionNotices },
  workspaceTabs: { agents: { label: 'Agents', View: AgentsTab } },
};
