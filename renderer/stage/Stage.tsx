import './stage.css';
import { Fragment, type ReactElement } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { useCockpit } from '../cockpit/store';
import { Welcome } from '../workspaces/Welcome';
import { WorkspaceOverview } from '../workspaces/WorkspaceOverview';
import { SessionPanel } from './SessionPanel';
import { resizePanels, useStage } from './store';

const MIN_PANEL_WIDTH = 240;

function Panels(): ReactElement {
  const { panels, sizes } = useStage((state) => state.layout);
  // The group knows panels by place, so that one keeps its width when it shows another session.
  const places = panels.map((_id, index) => `place-${index}`);
  return (
    <Group
      key={panels.length}
      style={{ minWidth: panels.length * MIN_PANEL_WIDTH }}
      defaultLayout={Object.fromEntries(places.map((place, index) => [place, sizes[index] ?? 100 / panels.length]))}
      onLayoutChanged={(shares, { isUserInteraction }) => {
        if (isUserInteraction) resizePanels(places.map((place) => shares[place] ?? 0));
      }}
    >
      {panels.map((id, index) => (
        <Fragment key={places[index]}>
          {index > 0 && <Separator className="divider" aria-label="Resize panels" />}
          <Panel id={places[index]} minSize={MIN_PANEL_WIDTH - 1}>
            <SessionPanel key={id} id={id} />
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}

export function Stage(): ReactElement {
  const hasPanels = useStage((state) => state.layout.panels.length > 0);
  const overview = useStage((state) => state.overview);
  const workspace = useCockpit(
    ({ workspaces }) => workspaces[overview ?? ''] ?? (hasPanels ? undefined : Object.values(workspaces)[0]),
  );
  return (
    <main className="stage">
      {workspace ? <WorkspaceOverview workspace={workspace} /> : hasPanels ? <Panels /> : <Welcome />}
    </main>
  );
}
