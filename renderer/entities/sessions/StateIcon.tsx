import {
  Circle,
  CircleAlert,
  CircleDashed,
  CircleDot,
  CircleSlash,
  CircleX,
  Contrast,
  type LucideIcon,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import { stateOf, type StateKind } from '../../../shared/features/sessions/state';

// None of them moves: an animation would keep the window drawing for as long as any agent works.
const ICONS: Record<StateKind, LucideIcon> = {
  starting: CircleDashed,
  running: CircleDot,
  idle: Circle,
  working: Contrast,
  waiting: CircleAlert,
  ended: CircleSlash,
  failed: CircleX,
};

export function StateIcon({ session }: { session: Session }): ReactElement {
  const { kind, word } = stateOf(session);
  const Icon = ICONS[kind];
  return <Icon className={`state-icon state-${kind}`} role="img" aria-label={word} />;
}
