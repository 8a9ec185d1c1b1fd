import { createElement, type ReactElement } from 'react';
import type { Agent } from '../../../shared/features/agents/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { Slot } from '../../app';
import { agentHint, agentIcon, useAgents, useFreshHealth } from '../../entities';
import { attempt } from '../../ui';
import { openNewSession } from './NewSessionDialog';

function AgentRow({ agent, workspaceId }: { agent: Agent; workspaceId: string }): ReactElement {
  const { name, label, program } = agent;
  return (
    <li className="option">
      {createElement(agentIcon(name))}
      <span title={program ?? undefined}>
        <strong>{label}</strong>
        <small>{agentHint(agent)}</small>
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

export function AgentsTab({ workspace }: { workspace: Workspace }): ReactElement {
  const agents = useAgents(workspace.host).toSorted((a, b) => Number(!a.program) - Number(!b.program));
  useFreshHealth(workspace.host);
  return (
    <>
      <ul className="options" aria-label="Agents">
        {agents.map((agent) => (
          <AgentRow key={agent.name} agent={agent} workspaceId={workspace.id} />
        ))}
      </ul>
      <div className="row agents-footer">
        <Slot name="agents.footer" workspace={workspace} />
      </div>
    </>
  );
}
