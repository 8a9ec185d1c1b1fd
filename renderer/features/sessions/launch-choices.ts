import { Cpu, Folder, Server, Shield, ShieldQuestion } from 'lucide-react';
import { useState } from 'react';
import type { Agent } from '../../../shared/features/agents/model';
import type { Preferences } from '../../../shared/features/preferences/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { cockpit, useReplica } from '../../data';
import { agentHint, agentIcon, displayPath, withHost } from '../../entities';
import type { PickerChoice } from '../../ui';

type Remembered = Pick<Preferences, 'launchAgent' | 'launchMode' | 'launchModels' | 'launchWorktree'>;

/** The choices beside the prompt. Each is saved as it is made, so it also outlasts a dialog that is closed. */
export function useRemembered(agent: string | undefined): [Remembered, (changes: Partial<Remembered>) => void] {
  const [choices, setChoices] = useState<Remembered>(() => {
    const { preferences } = useReplica.getState();
    return { ...preferences, launchAgent: agent ?? preferences.launchAgent };
  });
  function choose(changes: Partial<Remembered>): void {
    setChoices({ ...choices, ...changes });
    // An agent that only a host has cannot be this cockpit's preference.
    const isLocal = useReplica.getState().agents.some(({ name }) => name === changes.launchAgent);
    cockpit.notify('preferences.set', { ...changes, launchAgent: isLocal ? changes.launchAgent : undefined });
  }
  return [choices, choose];
}

export const workspaceChoices = (workspaces: Workspace[]): PickerChoice<string>[] =>
  workspaces.map((each) => ({
    value: each.id,
    label: withHost(each.name, each),
    hint: displayPath(each.path, each.host),
    icon: each.host ? Server : Folder,
  }));

/** A folder's list is fetched once, since that starts a shell. The usual list follows each check. */
export function withLatestHealth(agent: Agent, usual: Agent[]): Agent {
  const latest = usual.find(({ name, program }) => name === agent.name && program !== null);
  return latest && agent.program !== null ? { ...agent, health: latest.health } : agent;
}

/** Those that are not installed come last, and say how to get them. */
export const agentChoices = (agents: Agent[]): PickerChoice<string>[] =>
  agents
    .filter(({ needsProfile }) => !needsProfile)
    .map((each) => ({
      value: each.name,
      label: each.label,
      hint: agentHint(each),
      icon: agentIcon(each.name),
      disabled: each.program === null,
    }))
    .sort((a, b) => Number(a.disabled) - Number(b.disabled));

/** The empty value passes no model. With none to offer, there is no choice. */
export function modelChoices({ models }: Agent): PickerChoice<string>[] {
  const own = { value: '', label: 'Default model', hint: 'The agent’s own settings decide.', icon: Cpu };
  return models.length === 0 ? [] : [own, ...models.map(({ value, name }) => ({ value, label: name, icon: Cpu }))];
}

/** Empty for an agent whose mode is not for Wheelhouse to set. */
export function modeChoices({ modes, canAsk, ownMode }: Agent): PickerChoice<Preferences['launchMode']>[] {
  const asks = canAsk && Object.keys(modes).length > 0;
  const ask = { label: 'Ask me before acting', hint: 'Its requests come to your inbox.', icon: ShieldQuestion };
  const own =
    ownMode === null
      ? { label: 'The agent’s own setting', hint: 'Its own settings decide, so it may act without asking.' }
      : { label: modes[ownMode] ?? ownMode, hint: 'The profile’s mode. The session starts in it.' };
  return [
    ...(asks ? [{ value: 'ask' as const, ...ask }] : []),
    ...(asks || ownMode !== null ? [{ value: 'own' as const, icon: Shield, ...own }] : []),
  ];
}
