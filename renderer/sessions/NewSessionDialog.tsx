import type { LucideIcon } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { hostOf } from '../../shared/contract/ids';
import { ASK_MODE } from '../../shared/features/agents/model';
import { cockpit, refreshAgents } from '../cockpit/connection';
import { useAgents, useCockpit } from '../cockpit/store';
import { useField } from '../drafts/use-fields';
import { StaleNotice } from '../hosts/StaleNotice';
import { withHost } from '../hosts/state';
import { currentWorkspaceId, showSession } from '../stage/store';
import { FormDialog, openDialog } from '../ui/Dialog';
import { Switch } from '../ui/Switch';
import { TextField } from '../ui/TextField';
import { displayPath } from '../ui/paths';
import { pickFolders } from '../workspaces/add-folders';
import { agentIcon } from './agent-icon';
import './sessions.css';

interface OptionProps {
  group: string;
  label: string;
  hint: string;
  icon?: LucideIcon;
  checked: boolean;
  disabled?: boolean;
  autoFocus?: boolean;
  onChoose: () => void;
}

function Option({ group, label, hint, icon: Icon, onChoose, ...input }: OptionProps): ReactElement {
  return (
    <label className="option">
      <input type="radio" name={group} onChange={onChoose} {...input} />
      <span>
        <strong>{label}</strong>
        <small>{hint}</small>
      </span>
      {Icon && <Icon />}
    </label>
  );
}

interface Preset {
  workspaceId?: string;
  agent?: string;
  beside?: boolean;
}

function NewSessionDialog(preset: Preset): ReactElement {
  const workspaces = useCockpit((state) => state.workspaces);
  const { launchAgent, launchMode } = useCockpit.getState().preferences;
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
    showSession(session.id, { beside: preset.beside });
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
      <label className="field">
        <span>Workspace</span>
        <select className="input" value={workspaceId} onChange={(event) => setWorkspaceId(event.target.value)}>
          {Object.values(workspaces).map((each) => (
            <option key={each.id} value={each.id}>
              {withHost(each.name, each)} — {displayPath(each.path, each.host)}
            </option>
          ))}
        </select>
      </label>
      <StaleNotice host={host} effect="Nothing can be started there." />
      <fieldset className="field" hidden={agents.length === 0}>
        <legend>Agent</legend>
        <div className="options">
          {[...found, ...agents.filter(({ program }) => program === null)]
            .filter(({ needsProfile }) => !needsProfile)
            .map(({ name, label, description, program, installHint }) => (
              <Option
                key={name}
                group="agent"
                label={label}
                hint={program === null ? `Not on your login shell’s PATH. ${installHint ?? ''}` : description}
                icon={agentIcon(name)}
                checked={name === agent?.name}
                autoFocus={name === agent?.name}
                disabled={program === null}
                onChoose={() => setAgentName(name)}
              />
            ))}
        </div>
      </fieldset>
      <fieldset className="field" disabled={!asks} hidden={agents.length === 0}>
        <legend>Permissions{asks ? '' : ' (not for Wheelhouse to set)'}</legend>
        <div className="options">
          <Option
            group="mode"
            label="Ask me before acting"
            hint="Its requests come to your queue."
            checked={willAsk}
            onChoose={() => setMode('ask')}
          />
          <Option
            group="mode"
            label={ownMode === null ? 'The agent’s own setting' : `The profile’s mode: ${ownMode}`}
            hint={
              ownMode === null
                ? 'Its own settings decide, so it may act without asking.'
                : 'The session starts in this mode.'
            }
            checked={!willAsk && (asks || ownMode !== null)}
            onChoose={() => setMode('own')}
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
  // A host that is away says so when the session is started.
  refreshAgents(hostOf(workspaceId)).catch(() => undefined);
  return openDialog(<NewSessionDialog {...preset} workspaceId={workspaceId} />, {
    owner: workspaceId,
    name: 'new session',
  });
}
