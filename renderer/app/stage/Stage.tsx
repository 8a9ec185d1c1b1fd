import { Fragment, Suspense, type ReactElement, type ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { useRoute, type StageRoute } from '../../data';
import { workspacePage } from '../../entities';
import { Boundary, useIsPhone } from '../../ui';
import { lookUp, registry } from '../registry/registry';
import { PanelFrame } from './PanelFrame';
import { columnsOf, MIN_SIZES } from './layout';
import { resizePanels, useStage } from './store';
import './stage.css';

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

export function Panels(): ReactElement {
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
          <PanelFrame id={id} />
        ))}
      />
    );
  });
  return (
    <Split orientation="horizontal" shares={sizes} onResized={(sizes) => resizePanels({ sizes })} parts={columns} />
  );
}

function Content({ route }: { route: StageRoute | null }): ReactElement {
  const hasPanels = useStage((state) => state.layout.panels.length > 0);
  if (route?.kind !== 'page' && hasPanels) return <Panels />;
  const { name, params } = route?.kind === 'page' ? route : workspacePage.to({});
  return lookUp(registry().pages, name).render(params);
}

export function Stage(): ReactElement {
  const route = useRoute((state) => state.stage);
  return (
    <main className="stage">
      <Boundary name="This page" resetKeys={[route]}>
        <Suspense>
          <Content route={route} />
        </Suspense>
      </Boundary>
    </main>
  );
}
