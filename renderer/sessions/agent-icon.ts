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
import type { AGENT_ICONS } from '../../shared/features/agents/model';
import { useCockpit } from '../cockpit/store';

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
  return ICONS[useCockpit.getState().agents.find((agent) => agent.name === name)?.icon ?? ''] ?? Bot;
}
