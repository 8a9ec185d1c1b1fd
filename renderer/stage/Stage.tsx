import { Fragment, lazy, Suspense, type ReactElement, type ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { useCockpit } from '../cockpit/store';
import { useIsPhone } from '../phone/form-factor';
import { Boundary } from '../ui/Boundary';
import { Welcome } from '../workspaces/Welcome';
import { WorkspaceOverview } from '../workspaces/WorkspaceOverview';
import { SessionPanel } from './SessionPanel';
import { columnsOf, MIN_SIZES } from './layout';
import { resizePanels, useStage } from './store';
import './stage.css';

const SessionGrid = lazy(() => import('../grid/SessionGrid'));

const TaskPage = lazy(() => import('../tasks/TaskPage'));
const BackgroundPage = lazy(() => import('../background/BackgroundPage'));
const ChangesPage = lazy(() => import('../changes/ChangesPage'));

interface SplitProps {
  orientation: keyof typeof MIN_SIZES;
  shares: number[];
  onResized: (shares: number[]) => void;
  parts: ReactNode[];
}

function Split({ orientation, shares, onResized, parts }: SplitProps): ReactNode {
  if (parts.length === 1) return parts[0];
  // The group knows parts by place, so that one keeps its size when it shows another session.
  const places = parts.map((_part, index) => `${orientation}-${index}`);
  return (
    <Group
      key={parts.length}
      orientation={orientation}
      style={orientation === 'horizontal' ? { minWidth: parts.length * MIN_SIZES.horizontal } : undefined}
      defaultLayout={Object.fromEntries(places.map((place, index) => [place, shares[index] ?? 100 / parts.length]))}
      onLayoutChanged={(resized, { isUserInteraction }) => {
        if (isUserInteraction) onResized(places.map((place) => resized[place] ?? 0));
      }}
    >
      {parts.map((part, index) => (
        <Fragment key={places[index]}>
          {index > 0 && <Separator className={`divider ${orientation}`} aria-label="Resize panels" />}
          <Panel id={places[index]} minSize={MIN_SIZES[orientation] - 1}>
            {part}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}

function Panels(): ReactElement {
  const layout = useStage((state) => state.layout);
  const phone = useIsPhone();
  const maximised = useStage((state) => state.maximised) || phone;
  const { panels, sizes, heights, focused } = layout;
  const columns = (maximised && focused ? [[focused]] : columnsOf(layout)).map((column) => {
    const first = panels.indexOf(column[0] ?? '');
    const replace = (shares: number[]): number[] =>
      panels.map((_id, index) => shares[index - first] ?? heights[index] ?? 100);
    return (
      <Split
        orientation="vertical"
        shares={heights.slice(first)}
        onResized={(shares) => resizePanels({ heights: replace(shares) })}
        parts={column.map((id) => (
          <SessionPanel id={id} />
        ))}
      />
    );
  });
  return (
    <Split orientation="horizontal" shares={sizes} onResized={(sizes) => resizePanels({ sizes })} parts={columns} />
  );
}

function Scene(): ReactElement {
  const hasPanels = useStage((state) => state.layout.panels.length > 0);
  const overview = useStage((state) => state.overview);
  const grid = useStage((state) => state.grid);
  const workspace = useCockpit(
    ({ workspaces }) => workspaces[overview ?? ''] ?? (hasPanels ? undefined : Object.values(workspaces)[0]),
  );
  const page = useStage((state) => (state.overview === null ? null : state.page));
  if (grid) return <SessionGrid />;
  if (page?.kind === 'background') return <BackgroundPage tab={page.tab} id={page.id} />;
  if (page?.kind === 'task') return <TaskPage key={page.id} id={page.id} />;
  if (page?.kind === 'changes') return <ChangesPage key={page.sessionId} sessionId={page.sessionId} />;
  return workspace ? (
    <WorkspaceOverview workspace={workspace} tab={page?.kind ?? 'agents'} />
  ) : hasPanels ? (
    <Panels />
  ) : (
    <Welcome />
  );
}

export function Stage(): ReactElement {
  const visits = useStage((state) => state.visits);
  return (
    <main className="stage">
      <Boundary name="This page" resetKeys={[visits]}>
        <Suspense>
          <Scene />
        </Suspense>
      </Boundary>
    </main>
  );
}
