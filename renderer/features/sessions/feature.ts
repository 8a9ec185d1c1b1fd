import { CircleStop, ListFilter, Plus, SquareTerminal } from 'lucide-react';
import { isRunning } from '../../../shared/features/sessions/model';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { expandSidebar, focusedSession, globalAction, showSession, type Feature } from '../../app';
import { addSessions, cockpit } from '../../data';
import { agentIcon, worktreeOf } from '../../entities';
import type { Action } from '../../ui';
import { AgentsTab } from './AgentsTab';
import { openNewSession } from './NewSessionDialog';
import { NumberKeys } from './NumberKeys';
import { FILTER_ID, Rail } from './Rail';
import { SessionNotices } from './SessionNotices';
import { confirmStop, sessionMenu } from './actions';

const openIn = (worktree: Worktree | undefined, beside = false): Promise<void> =>
  openNewSession({ worktree, workspaceId: worktree?.workspaceId ?? undefined, beside });

const openBeside = (): Promise<void> => openIn(worktreeOf(focusedSession()), true);

function shellAction({ cwd, host }: { cwd: string; host?: string }, beside: boolean): Action {
  async function run(): Promise<void> {
    const session = await cockpit.at(host).call('session.new', { agent: 'shell', cwd });
    addSessions([session]);
    showSession(session.id, undefined, { beside });
  }
  return { label: 'New shell here', icon: SquareTerminal, keywords: 'terminal', run };
}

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
    worktree: (worktree) => [
      { label: 'New session here…', icon: Plus, run: () => openIn(worktree) },
      shellAction({ ...worktree, cwd: worktree.cwd ?? worktree.path }, false),
    ],
    split() {
      const session = focusedSession();
      return [{ label: 'New session…', icon: Plus, run: openBeside }, session && shellAction(session, true)];
    },
    'palette.session': (session) => [
      { label: 'New session beside…', icon: agentIcon(session.agent), run: openBeside },
      shellAction(session, true),
    ],
  },
  slots: { rail: Rail, desktop: NumberKeys, 'panel.notices': SessionNotices },
  workspaceTabs: { agents: { label: 'Agents', View: AgentsTab } },
};
