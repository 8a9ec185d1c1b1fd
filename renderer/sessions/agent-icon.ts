import {
  Asterisk,
  Bot,
  CodeXml,
  GraduationCap,
  Hexagon,
  type LucideIcon,
  Sparkles,
  SquareTerminal,
  Wrench,
} from 'lucide-react';
import type { AGENT_ICONS } from '../../shared/model/agent';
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
