import { CircleStop, ListFilter, Plus } from 'lucide-react';
import { isRunning } from '../../../shared/features/sessions/model';
import { globalAction, type Feature } from '../../app';
import { agentIcon } from '../../entities';
import { AgentsTab } from './AgentsTab';
import { openNewSession } from './NewSessionDialog';
import { FILTER_ID, Rail } from './Rail';
import { SessionNotices } from './SessionNotices';
import { confirmStop, sessionMenu } from './actions';

const openBeside = (): Promise<void> => openNewSession({ beside: true });

export const sessions: Feature = {
  actions: {
    'new-session': { icon: Plus, run: () => openNewSession() },
    filter: { icon: ListFilter, run: () => document.getElementById(FILTER_ID)?.focus() },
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
  slots: { rail: Rail, 'panel.notices': SessionNotices },
  workspaceTabs: { agents: { label: 'Agents', View: AgentsTab } },
};
