import { Inbox as InboxIcon, List, PanelTop, SquareTerminal, type LucideIcon } from 'lucide-react';
import type { ReactElement } from 'react';
import { sessionOf } from '../../../shared/features/preferences/panels';
import { navigate, screenOf, useIsLimited, useReplica, useRoute, type Route, type StageRoute } from '../../data';
import { workspacePage } from '../../entities';
import { Boundary } from '../../ui';
import { Inbox } from '../inbox/Inbox';
import { useWaitingCount } from '../inbox/store';
import { Slot } from '../registry/Slot';
import { registry } from '../registry/registry';
import { Stage } from '../stage/Stage';
import { useStage } from '../stage/store';

function Tab(props: { route: Route; icon: LucideIcon; label: string; count?: number }): ReactElement {
  const { route, icon: Icon, label, count = 0 } = props;
  const isCurrent = useRoute((state) => screenOf(state.route) === screenOf(route));
  return (
    <button aria-current={isCurrent} onClick={() => navigate(route)}>
      <Icon />
      <span className="truncate">{label}</span>
      {count > 0 && <span className="count">{count}</span>}
    </button>
  );
}

function StageTab({ route }: { route: StageRoute }): ReactElement {
  const focused = useStage(({ layout }) => sessionOf(layout.focused ?? ''));
  const title = useReplica(({ sessions }) => sessions[focused]?.title);
  if (route.kind === 'panels' && title) return <Tab route={route} icon={SquareTerminal} label={title} />;
  const { name, params } = route.kind === 'page' ? route : workspacePage.to({});
  return <Tab route={route} icon={PanelTop} label={registry().pages.get(name)?.title(params) ?? name} />;
}

/** One screen at a time, and the inbox first. */
export function PhoneLayout(): ReactElement {
  const { route, stage } = useRoute();
  const screen = screenOf(route);
  const limited = useIsLimited();
  const waiting = useWaitingCount();

  return (
    <div className="phone-layout">
      {/* The inbox stays mounted, to keep its scroll position. */}
      <div className="phone-screen" hidden={!limited && screen !== 'inbox'}>
        <Boundary name="The inbox">
          <Inbox />
        </Boundary>
      </div>
      {!limited && (
        <>
          {screen !== 'inbox' && (
            <div className="phone-screen">
              {screen === 'stage' ? (
                <Stage />
              ) : (
                <Boundary name="This list">
                  <Slot name="rail" />
                </Boundary>
              )}
            </div>
          )}
          <nav className="phone-tabs" aria-label="Screens">
            <Tab route={{ kind: 'inbox' }} icon={InboxIcon} label="Inbox" count={waiting} />
            <Tab route={{ kind: 'rail' }} icon={List} label="Sessions" />
            {stage && <StageTab route={stage} />}
          </nav>
        </>
      )}
    </div>
  );
}
