import { History, Link } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { createElement, lazy, Suspense, type ReactElement } from 'react';
import type { Agent } from '../../shared/features/agents/model';
import type { Workspace } from '../../shared/features/workspaces/model';
import { useAgents } from '../cockpit/store';
import { openAdoption } from '../conversations/AdoptDialog';
import { openImport } from '../conversations/ImportDialog';
import { HostLabel } from '../hosts/HostLabel';
import { openNewSession } from '../sessions/NewSessionDialog';
import { agentIcon } from '../sessions/agent-icon';
import { showWorkspace } from '../stage/store';
import { attempt } from '../ui/Toasts';
import { displayPath } from '../ui/paths';
import { Branch } from './Branch';
import './workspaces.css';

function AgentRow({ agent, workspaceId }: { agent: Agent; workspaceId: string }): ReactElement {
  const { name, label, description, program, installHint } = agent;
  return (
    <li className="option">
      {createElement(agentIcon(name))}
      <span title={program ?? undefined}>
        <strong>{label}</strong>
        <small>{program === null ? `Not on your login shell’s PATH. ${installHint ?? ''}` : description}</small>
      </span>
      {program !== null && (
        <button
          className="button"
          aria-label={`Start ${label}`}
          onClick={() => attempt(() => openNewSession({ workspaceId, agent: name }))}
        >
          Start…
        </button>
      )}
    </li>
  );
}

function Agents({ workspace }: { workspace: Workspace }): ReactElement {
  const agents = useAgents(workspace.host);
  return (
    <>
      <ul className="options" aria-label="Agents">
        {agents.map((agent) => (
          <AgentRow key={agent.name} agent={agent} workspaceId={workspace.id} />
        ))}
      </ul>
      <div className="overview-more">
        <button className="button quiet" onClick={() => attempt(() => openAdoption(workspace.host))}>
          <Link />
          Adopt from your tmux…
        </button>
        <button className="button quiet" onClick={() => attempt(() => openImport(workspace))}>
          <History />
          Import past conversations…
        </button>
      </div>
    </>
  );
}

const TABS = {
  agents: { label: 'Agents', Content: Agents },
  tasks: { label: 'Tasks', Content: lazy(() => import('../tasks/Board')) },
  worktrees: { label: 'Worktrees', Content: lazy(() => import('../changes/Worktrees')) },
};
type Tab = keyof typeof TABS;

export function WorkspaceOverview({ workspace, tab }: { workspace: Workspace; tab: Tab }): ReactElement {
  const { Content } = TABS[tab];
  return (
    <Tabs.Root asChild value={tab} onValueChange={(kind) => showWorkspace(workspace.id, { kind: kind as Tab })}>
      <section className="page overview" aria-label={`Workspace ${workspace.name}`}>
        <header>
          <h1>{workspace.name}</h1>
          <p className="muted">
            <HostLabel host={workspace.host} />
            <span>{displayPath(workspace.path, workspace.host)}</span>
            <Branch name={workspace.branch} />
          </p>
        </header>
        <Tabs.List className="tabs" aria-label="Workspace">
          {Object.entries(TABS).map(([name, { label }]) => (
            <Tabs.Trigger key={name} value={name}>
              {label}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <Tabs.Content value={tab} className={`overview-tab ${tab}-tab`} tabIndex={-1}>
          <Suspense>
            <Content key={workspace.id} workspace={workspace} />
          </Suspense>
        </Tabs.Content>
      </section>
    </Tabs.Root>
  );
}
