import { useState, type ReactElement } from 'react';
import { hostOf } from '../../../shared/contract/ids';
import { ASK_MODE } from '../../../shared/features/agents/model';
import { currentWorkspaceId, showPanel } from '../../app';
import { cockpit, openForm, refreshAgents, useField, useReplica } from '../../data';
import { agentHint, agentIcon, displayPath, pickFolders, StaleNotice, useAgents, withHost } from '../../entities';
import { FormDialog, Option, Select, Switch, TextField } from '../../ui';

interface Preset {
  workspaceId?: string;
  agent?: string;
  beside?: boolean;
}

function NewSessionDialog(preset: Preset): ReactElement {
  const workspaces = useReplica((state) => state.workspaces);
  const { launchAgent, launchMode } = useReplica.getState().preferences;
  const [workspaceId, setWorkspaceId] = useState(preset.workspaceId ?? '');
  const [agentName, setAgentName] = useState(preset.agent ?? launchAgent);
  const [mode, setMode] = useState(launchMode);
  const [title, setTitle] = useField('title', '');

  const [wantsWorktree, setWantsWorktree] = useField<boolean>('wantsWorktree', false);
  const [branch, setBranch] = useField('branch', '');

  const { path: cwd, branch: base, setup, host } = workspaces[workspaceId] ?? {};
  const agents = useAgents(host);
  const found = agents.filter((each) => each.program !== null);
  const agent = found.find((each) => each.name === agentName) ?? found[0];
  const asks = Object.keys(agent?.modes ?? {}).length > 0 && agent?.canAsk === true;
  const willAsk = asks && mode === 'ask';
  const ownMode = agent?.ownMode ? (agent.modes[agent.ownMode] ?? agent.ownMode) : null;
  const worktree = wantsWorktree && Boolean(base);

  async function start(): Promise<void> {
    if (!agent || cwd === undefined) return;
    const session = await cockpit.at(host).call('session.new', {
      agent: agent.name,
      cwd,
      title: title.trim() || undefined,
      mode: willAsk ? ASK_MODE : undefined,
      worktree,
      branch: (worktree && branch.trim()) || undefined,
    });
    cockpit.notify('preferences.set', { launchAgent: host ? undefined : agent.name, launchMode: mode });
    showPanel(session.id, { beside: preset.beside });
  }

  return (
    <FormDialog
      title="New session"
      submit={{
        label: 'Start',
        busyLabel: worktree && setup ? 'Setting up…' : 'Starting…',
        run: start,
        disabled: !agent || !cwd,
      }}
    >
      <Select
        label="Workspace"
        value={workspaceId}
        onChange={setWorkspaceId}
        choices={Object.values(workspaces).map((each) => [
          each.id,
          `${withHost(each.name, each)} — ${displayPath(each.path, each.host)}`,
        ])}
      />
      <StaleNotice host={host} effect="Nothing can be started there." />
      <fieldset className="field" hidden={agents.length === 0}>
        <legend>Agent</legend>
        <div className="options">
          {[...found, ...agents.filter(({ program }) => program === null)]
            .filter(({ needsProfile }) => !needsProfile)
            .map((each) => (
              <Option
                key={each.name}
                name="agent"
                label={each.label}
                hint={agentHint(each)}
                icon={agentIcon(each.name)}
                checked={each === agent}
                autoFocus={each === agent}
                disabled={each.program === null}
                onChange={() => setAgentName(each.name)}
              />
            ))}
        </div>
      </fieldset>
      <fieldset className="field" disabled={!asks} hidden={agents.length === 0}>
        <legend>Permissions{asks ? '' : ' (not for Wheelhouse to set)'}</legend>
        <div className="options">
          <Option
            name="mode"
            label="Ask me before acting"
            hint="Its requests come to your inbox."
            checked={willAsk}
            onChange={() => setMode('ask')}
          />
          <Option
            name="mode"
            label={ownMode === null ? 'The agent’s own setting' : `The profile’s mode: ${ownMode}`}
            hint={
              ownMode === null
                ? 'Its own settings decide, so it may act without asking.'
                : 'The session starts in this mode.'
            }
            checked={!willAsk && (asks || ownMode !== null)}
            onChange={() => setMode('own')}
          />
        </div>
      </fieldset>
      {base && <Switch label={`Work in a new worktree, from ${base}`} on={worktree} onChange={setWantsWorktree} />}
      <div className={worktree ? 'two-columns' : ''}>
        <TextField label="Title" placeholder="Automatic, from what it works on" value={title} onChange={setTitle} />
        {worktree && <TextField label="Branch" placeholder="Automatic" value={branch} onChange={setBranch} />}
      </div>
    </FormDialog>
  );
}

/** With no workspace yet, it asks for one first. */
export function openNewSession(preset: Preset = {}): Promise<void> {
  const workspaceId = preset.workspaceId ?? currentWorkspaceId();
  if (workspaceId === undefined) return pickFolders();
  // An offline host is reported when the session is started.
  refreshAgents(hostOf(workspaceId)).catch(() => undefined);
  return openForm(<NewSessionDialog {...preset} workspaceId={workspaceId} />, {
    owner: workspaceId,
    name: 'new session',
  });
}
