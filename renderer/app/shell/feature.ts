import {
  ArrowLeft,
  ArrowRight,
  BellRing,
  Inbox,
  Maximize2,
  MessagesSquare,
  PanelLeft,
  PanelRight,
  Power,
  Search,
  SquareTerminal,
} from 'lucide-react';
import { parsePanel } from '../../../shared/features/preferences/panels';
import { desktop } from '../../data';
import { isPhone } from '../../ui';
import { focusInbox, showNextWaiting } from '../inbox/focus';
import type { Feature } from '../registry/feature';
import { runAction } from '../registry/actions';
import { toggleSidebar } from '../sidebars/store';
import { findIn } from '../stage/find';
import { maximiseAction } from '../stage/panel-actions';
import { focusedSession, focusNeighbour, switchView, toggleMaximised, useStage } from '../stage/store';

function find(): void {
  const panel = focusedSession() && useStage.getState().layout.focused;
  // With no terminal or conversation to look in, the palette searches everything.
  if (panel && parsePanel(panel).kind !== 'changes') findIn(panel);
  else runAction('commands');
}

const SIDEBAR_ACTION = { keywords: 'toggle show hide sidebar', isListed: () => !isPhone() };

/** The shell's own actions. */
export const shell: Feature = {
  actions: {
    queue: { icon: Inbox, run: focusInbox },
    'next-waiting': { icon: BellRing, run: showNextWaiting },
    'next-panel': { icon: ArrowRight, run: () => focusNeighbour(1) },
    'previous-panel': { icon: ArrowLeft, run: () => focusNeighbour(-1) },
    'switch-view': {
      icon: MessagesSquare,
      run: () => focusedSession() && switchView(useStage.getState().layout.focused ?? ''),
    },
    find: { icon: Search, run: find },
    'toggle-rail': { icon: PanelLeft, run: () => toggleSidebar('rail'), ...SIDEBAR_ACTION },
    'toggle-inbox': { icon: PanelRight, run: () => toggleSidebar('inbox'), ...SIDEBAR_ACTION },
    maximise: { icon: Maximize2, run: toggleMaximised, isListed: () => false },
  },
  menus: {
    palette() {
      const { layout, maximised } = useStage.getState();
      return [
        desktop && {
          label: 'Install or remove the wheelhouse command…',
          keywords: 'CLI PATH',
          icon: SquareTerminal,
          run: () => desktop?.offerCommand(),
        },
        desktop && { label: 'Quit Wheelhouse', icon: Power, run: () => desktop?.quit() },
        layout.panels.length > 1 && { ...maximiseAction(maximised), place: 'last' },
      ];
    },
  },
};
