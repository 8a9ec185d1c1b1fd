import { ArrowLeft, ArrowRight, BellRing, Inbox, Maximize2, Power, SquareTerminal } from 'lucide-react';
import { desktop } from '../../data';
import { focusQueue, showNextWaiting } from '../queue/focus';
import type { Feature } from '../registry/feature';
import { maximiseAction } from '../stage/panel-actions';
import { focusNeighbour, toggleMaximised, useStage } from '../stage/store';

/** The shell's own actions. */
export const shell: Feature = {
  actions: {
    queue: { icon: Inbox, run: focusQueue },
    'next-waiting': { icon: BellRing, run: showNextWaiting },
    'next-panel': { icon: ArrowRight, run: () => focusNeighbour(1) },
    'previous-panel': { icon: ArrowLeft, run: () => focusNeighbour(-1) },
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
