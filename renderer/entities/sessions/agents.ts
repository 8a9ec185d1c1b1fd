import {
  Asterisk,
  Bot,
  CodeXml,
  GraduationCap,
  Hexagon,
  Sparkles,
  SquareTerminal,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import {
  describeHealth,
  hasProblem,
  HEALTH_WORDS,
  type Agent,
  type AGENT_ICONS,
} from '../../../shared/features/agents/model';
import { useReplica, type Replica } from '../../data';

const ICONS: Record<string, LucideIcon> = {
  bot: Bot,
  asterisk: Asterisk,
  hexagon: Hexagon,
  'graduation-cap': GraduationCap,
  terminal: SquareTerminal,
  sparkles: Sparkles,
  wrench: Wrench,
  code: CodeXml,
} satisfies Record<(typeof AGENT_ICONS)[number], LucideIcon>;

export function agentIcon(name: string): LucideIcon {
  return ICONS[useReplica.getState().agents.find((agent) => agent.name === name)?.icon ?? ''] ?? Bot;
}

const NO_AGENTS: Agent[] = [];

const agentsOn = ({ agents, hostAgents }: Replica, host: string | undefined): Agent[] =>
  host === undefined ? agents : (hostAgents[host] ?? NO_AGENTS);

/** None is offered until the login shell has said which are installed. */
export const useAgents = (host: string | undefined): Agent[] =>
  useReplica((state) => (state.isStarting ? NO_AGENTS : agentsOn(state, host)));

/** Falls back on the local agent of that name until the host has listed its own. */
export function findAgent(state: Replica, name: string, host?: string): Agent | undefined {
  const isMeant = (agent: Agent): boolean => agent.name === name;
  return agentsOn(state, host).find(isMeant) ?? state.agents.find(isMeant);
}

export const useAgent = (name: string, host?: string): Agent | undefined =>
  useReplica((state) => findAgent(state, name, host));

export const agentLabel = (name: string, host?: string): string =>
  findAgent(useReplica.getState(), name, host)?.label ?? name;

/** What a list of agents says under an agent's name. */
export const agentHint = ({ program, health, installHint, description }: Agent): string =>
  program === null ? (health?.advice ?? installHint ?? '') : hasProblem(health) ? describeHealth(health) : description;

/** The agents and profiles that can be started to take messages. */
export function useLaunchable(host: string | undefined): [name: string, label: string][] {
  return useAgents(host)
    .filter(({ program, needsProfile, takesTurns }) => program !== null && !needsProfile && takesTurns)
    .map(({ name, label, health }) => [
      name,
      hasProblem(health) ? `${label} (${HEALTH_WORDS[health.state].toLowerCase()})` : label,
    ]);
}
