import { Plus } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { useEffect, useState, type ReactElement } from 'react';
import { hostOf } from '../../../shared/lib/host-ids';
import { oneLine } from '../../../shared/lib/text';
import { useFetched, useReplica } from '../../data';
import { isStale, StaleNotice } from '../../entities';
import {
  attempt,
  EmptyState,
  moveFocusWithArrows,
  TabList,
  TimeAgo,
  ToneIcon,
  VirtualList,
  Visible,
  WhenLoaded,
} from '../../ui';
import { jobs } from './jobs';
import { operations } from './operations';
import { showBackground, type BackgroundParams, type BackgroundTab } from './page';
import { staleAfter, type Item } from './parts';
import { runs } from './runs';
import { schedules } from './schedules';
import './background.css';

const TABS = { jobs, runs, schedules, operations };

function Listing({ tab, id, items }: BackgroundParams & { items: Item[] }): ReactElement {
  const { Detail, label, icon, whenEmpty } = TABS[tab];
  const hosts = useReplica((state) => state.hosts);
  // An item that has left the list was deleted. One that was never listed is newer than the list, or too old for it.
  const [lastListed, setLastListed] = useState<string>();
  const isListed = items.some((item) => item.id === id);
  if (isListed && id !== lastListed) setLastListed(id);
  const shown = (isListed || id !== lastListed ? id : undefined) ?? items[0]?.id;
  // The route names the item, so that a new arrival does not put its own buttons under the pointer.
  useEffect(() => void (shown !== id && showBackground(tab, shown)), [tab, id, shown]);
  if (!shown)
    return (
      <EmptyState icon={icon} title={`No ${label.toLowerCase()}`}>
        <p>{whenEmpty}</p>
      </EmptyState>
    );
  return (
    <>
      <VirtualList
        className="background-list"
        aria-label={label}
        items={items}
        keyOf={(item) => item.id}
        rowHeight={52}
        onKeyDown={(event) => moveFocusWithArrows(event, 'button')}
      >
        {(item) => (
          <button aria-current={item.id === shown} onClick={() => showBackground(tab, item.id)}>
            <ToneIcon tone={item.tone} />
            <span className="truncate">
              <Visible text={oneLine(item.title, 100)} />
            </span>
            <TimeAgo at={item.at} />
            <small className="truncate">
              {[item.word, hostOf(item.id), isStale(hosts, hostOf(item.id)) && 'stale'].filter(Boolean).join(' · ')}
            </small>
          </button>
        )}
      </VirtualList>
      <div className="scrolls">
        <div className="page-body">
          <StaleNotice host={hostOf(shown)} effect="Its work there goes on." />
          {!isStale(hosts, hostOf(shown)) && <Detail key={shown} id={shown} />}
        </div>
      </div>
    </>
  );
}

function Tab(props: BackgroundParams): ReactElement {
  return (
    <WhenLoaded query={useFetched(['background', props.tab], TABS[props.tab].list, { staleAfter })}>
      {(items) => <Listing {...props} items={items} />}
    </WhenLoaded>
  );
}

/** All the work that goes on without the operator. */
export default function BackgroundPage({ tab, id }: BackgroundParams): ReactElement {
  const { create } = TABS[tab];
  return (
    <Tabs.Root asChild value={tab} onValueChange={(next) => showBackground(next as BackgroundTab)}>
      <section className="sheet background" aria-label="Background work">
        <header className="bar">
          <TabList label="Background work" tabs={Object.entries(TABS).map(([name, { label }]) => [name, label])} />
          <button className="button push-right" onClick={() => attempt(create.run)}>
            <Plus />
            {create.label}
          </button>
        </header>
        <Tabs.Content value={tab} className="background-tab" tabIndex={-1}>
          <Tab key={tab} tab={tab} id={id} />
        </Tabs.Content>
      </section>
    </Tabs.Root>
  );
}
