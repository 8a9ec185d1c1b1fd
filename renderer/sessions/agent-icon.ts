import { Asterisk, Bot, GraduationCap, type LucideIcon, SquareTerminal } from 'lucide-react';

const ICONS = new Map([
  ['claude', Asterisk],
  ['practice', GraduationCap],
  ['shell', SquareTerminal],
]);

export function agentIcon(name: string): LucideIcon {
  return ICONS.get(name) ?? Bot;
}
