import { ArrowLeftToLine, ArrowRightToLine, Columns2, Maximize2, Minimize2, Rows2, X } from 'lucide-react';
import { isListed, type Session } from '../../../shared/features/sessions/model';
import { shortcutLabel, useReplica } from '../../data';
import { agentIcon, byLastActivity } from '../../entities';
import { isPhone, type Action } from '../../ui';
import { menu } from '../registry/registry';
import { columnsOf, type Side } from './layout';
import { closePanel, panelFor, placePanel, showSession, toggleMaximised, useStage } from './store';

const OFFERED_BESIDE = 12;

/** Whether its terminal or its conversation is on the stage. */
const hasPanel = (session: Session): boolean =>
  useStage
    .getState()
    .layout.panels.some((panel) => panel === session.id || panel === panelFor(session, 'conversation'));

export function splitActions(): Action[] {
  const hidden = Object.values(useReplica.getState().sessions).filter(
    (session) => session.archivedAt === null && !hasPanel(session),
  );
  return [
    ...menu('split', null),
    ...byLastActivity(hidden)
      .slice(0, OFFERED_BESIDE)
      .map(({ id, title, agent }) => ({
        label: title,
        icon: agentIcon(agent),
        run: () => showSession(id, undefined, { beside: true }),
      })),
  ];
}

export function sessionActions(session: Session): Action[] {
  if (!isListed(session)) return menu('job', session);
  const beside = {
    label: 'Open beside',
    icon: Columns2,
    run: () => showSession(session.id, undefined, { beside: true }),
  };
  const canOpenBeside = !isPhone() && !hasPanel(session);
  return [...(canOpenBeside ? [beside] : []), ...menu('session', session)];
}

export const maximiseAction = (maximised: boolean): Action => ({
  label: maximised ? 'Show all panels again' : 'Maximise panel',
  icon: maximised ? Minimize2 : Maximize2,
  shortcut: shortcutLabel('maximise'),
  run: toggleMaximised,
});

export const closeAction = (id: string): Action => ({
  label: 'Close panel',
  icon: X,
  run: () => closePanel(id, { passKeyboard: true }),
});

/** What dragging does, for the keyboard. */
export function moveActions(id: string): Action[] {
  const { layout } = useStage.getState();
  const index = layout.panels.indexOf(id);
  const [previous, next] = [layout.panels[index - 1], layout.panels[index + 1]];
  const above = columnsOf(layout)
    .find((column) => column.includes(id))
    ?.find((each) => each !== id);
  const moves: [string, Action['icon'], string | undefined, Side][] = [
    ['Swap with the previous panel', ArrowLeftToLine, previous, 'instead'],
    ['Swap with the next panel', ArrowRightToLine, next, 'instead'],
    ['Move under the previous panel', Rows2, above ? undefined : previous, 'below'],
    ['Move to a column of its own', Columns2, above, 'right'],
  ];
  return moves.flatMap(([label, icon, target, side]) =>
    target ? [{ label, icon, run: () => placePanel(id, target, side) }] : [],
  );
}
