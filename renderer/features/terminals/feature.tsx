import { ExternalLink, Type, ZoomIn, ZoomOut } from 'lucide-react';
import { lazy, type ReactElement } from 'react';
import { isRunning, type Session } from '../../../shared/features/sessions/model';
import { Slot, type Feature, type PanelProps } from '../../app';
import { cockpit } from '../../data';
import { isPhone, useIsPhone } from '../../ui';
import { SessionTerminal } from './SessionTerminal';
import { TerminalSettings } from './TerminalSettings';
import { TerminalColours, zoom } from './preferences';

const PhoneTerminal = lazy(() => import('./PhoneTerminal'));

function TerminalPanel({ session, wantsFocus }: PanelProps): ReactElement {
  const phone = useIsPhone();
  return (
    <>
      {session.process !== 'starting' &&
        (phone ? (
          <PhoneTerminal key={`terminal ${session.id}`} session={session} />
        ) : (
          <SessionTerminal session={session} wantsFocus={wantsFocus} />
        ))}
      <Slot key={session.id} name="composer" session={session} />
    </>
  );
}

const canOpenOutside = (session: Session): boolean =>
  session.shows === 'terminal' && isRunning(session) && !session.adopted && !session.host && !isPhone();

export const terminals: Feature = {
  // Making an xterm.js is the slowest part of a switch between sessions.
  panels: { terminal: { View: TerminalPanel, isReused: true } },
  actions: {
    'zoom-in': { icon: ZoomIn, run: () => zoom(1) },
    'zoom-out': { icon: ZoomOut, run: () => zoom(-1) },
    'zoom-reset': { icon: Type, run: () => zoom(0) },
  },
  menus: {
    session: (session) => [
      canOpenOutside(session) && {
        label: 'Open in my own terminal',
        icon: ExternalLink,
        run: () => cockpit.call('session.open-terminal', { session: session.id }),
      },
    ],
  },
  slots: { desktop: TerminalColours },
  settings: { Terminals: TerminalSettings },
};
