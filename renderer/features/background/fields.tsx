import { useState, type ReactElement } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import { ASK_MODE } from '../../../shared/features/agents/model';
import type { DraftPlace } from '../../../shared/features/drafts/model';
import type { InputOf } from '../../../shared/protocol/commands';
import { currentWorkspaceId } from '../../app';
import { useField, useReplica } from '../../data';
import { AgentHealth, useAgent, useLaunchable, withHost } from '../../entities';
import { Select, Switch, TextField } from '../../ui';

export function useRequesterName(): (sessionId: SessionId | null) => string {
  const sessions = useReplica((state) => state.sessions);
  return (sessionId) => (sessionId === null ? 'You' : (sessions[sessionId]?.title ?? 'An agent'));
}

export function useFolder(): { cwd: string | undefined; host: string | undefined; field: ReactElement } {
  const workspaces = useReplica((state) => state.workspaces);
  const [current] = useState(() => currentWorkspaceId() ?? '');
  const [chosen, setId] = useField('workspace', current);
  const id = chosen in workspaces ? chosen : current;
  const choices = Object.values(workspaces).map((each): [string, string] => [each.id, withHost(each.name, each)]);
  return {
    cwd: workspaces[id]?.path,
    host: workspaces[id]?.host,
    field: (
      <Select
        label="Workspace"
        value={id}
        onChange={setId}
        choices={choices.length > 0 ? choices : [['', 'Add a folder first']]}
      />
    ),
  };
}

export function useModes(agent: string, host: string | undefined): [string, string][] {
  return [
    [ASK_MODE, 'Ask me before acting'],
    ...Object.entries(useAgent(agent, host)?.modes ?? {}).filter(([name]) => name !== ASK_MODE),
  ];
}

export function useRunFields(): {
  settings: InputOf<'run.submit'>;
  host: string | undefined;
  isComplete: boolean;
  fields: ReactElement;
} {
  const { cwd, host, field } = useFolder();
  const launchable = useLaunchable(host);
  const [wanted, setAgent] = useField('agent', '');
  const agent = (launchable.find(([name]) => name === wanted) ?? launchable[0])?.[0] ?? '';
  const modes = useModes(agent, host);
  const [chosen, setMode] = useField('mode', ASK_MODE);
  const [prompt, setPrompt] = useField('prompt', '');
  const [minutes, setMinutes] = useField('minutes', '60');
  const [tools, setTools] = useField('tools', '');
  const [turns, setTurns] = useField('turns', '');
  const [worktree, setWorktree] = useField<boolean>('worktree', false);
  const mode = modes.some(([name]) => name === chosen) ? chosen : ASK_MODE;
  return {
    settings: {
      agent,
      cwd,
      mode,
      prompt,
      worktree,
      minutes: Number(minutes) || undefined,
      tools: tools.trim() ? [tools] : undefined,
      maxTurns: turns.trim() ? Number(turns) : undefined,
    },
    host,
    isComplete: Boolean(prompt.trim() && cwd),
    fields: (
      <>
        <TextField label="Prompt" rows={3} value={prompt} onChange={setPrompt} />
        <div className="two-columns">
          {field}
          <Select label="Agent" value={agent} onChange={setAgent} choices={launchable} />
          <Select label="Permissions" value={mode} onChange={setMode} choices={modes} />
          <Select
            label="Time limit"
            value={minutes}
            onChange={setMinutes}
            choices={[
              ['15', '15 minutes'],
              ['60', '1 hour'],
              ['240', '4 hours'],
              ['0', 'None'],
            ]}
          />
          <TextField
            label="Only these tools"
            placeholder="All. For example: Read, Grep"
            spellCheck={false}
            value={tools}
            onChange={setTools}
          />
          <TextField
            label="Turn limit"
            placeholder="None"
            value={turns}
            onChange={(text) => setTurns(text.replace(/\D/g, ''))}
          />
        </div>
        <AgentHealth names={[agent]} host={host} />
        <Switch label="Work in a new worktree" on={worktree} onChange={setWorktree} />
      </>
    ),
  };
}

/** For a dialog that starts in the current workspace. */
export const workspaceDraft = (name: string): DraftPlace => ({ owner: currentWorkspaceId() ?? '', name });
