import { MessagesSquare, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import { useShortcutLabel } from '../../data';
import { panelFor, switchView } from './store';

const VIEWS = [
  ['terminal', 'Terminal', SquareTerminal],
  ['conversation', 'Conversation', MessagesSquare],
] as const;

/** For an agent that has both a terminal and a conversation. */
export function ViewSwitch({ panel, session }: { panel: string; session: Session }): ReactNode {
  const shortcut = useShortcutLabel('switch-view');
  const panels = VIEWS.map(([view]) => panelFor(session, view));
  if (panels[0] === panels[1] || !panels.includes(panel)) return null;
  return (
    <div className="view-switch" role="group" aria-label="View">
      {VIEWS.map(([view, label, Icon], index) => (
        <button
          key={view}
          aria-label={label}
          aria-pressed={panels[index] === panel}
          title={shortcut ? `${label} (${shortcut})` : label}
          onClick={({ metaKey, ctrlKey, altKey }) =>
            panels[index] === panel || switchView(panel, { beside: metaKey || ctrlKey || altKey })
          }
        >
          <Icon />
          <span>{label}</span>
        </button>
      ))}
    </div>
  );
}
