import { Plus } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { useEffect, useState, type ReactElement } from 'react';
import { hostOf } from '../../shared/contract/ids';
import { oneLine } from '../../shared/lib/text';
import { useCockpit } from '../cockpit/store';
import { StaleNotice } from '../hosts/StaleNotice';
import { isStale } from '../hosts/state';
import { showBackground, type BackgroundTab } from '../stage/store';
import { Visible } from '../text/Visible';
import { EmptyState } from '../ui/EmptyState';
import { attempt } from '../ui/Toasts';
import { moveFocusWithArrows } from '../ui/arrow-keys';
import { TimeAgo } from '../ui/time';
import { WhenLoaded } from '../ui/use-loaded';
import { jobs } from './jobs';
import { operations } from './operations';
import { ToneIcon, useFresh, type Item } from './parts';
import { runs } from './runs';
import { schedules } from './schedules';
import '../tasks/tasks.css';
import './background.css';

const KINDS = { jobs, runs, schedules, operations };

interface Props {
  tab: BackgroundTab;
  id: string | undefined;
}

function Listing({ tab, id, items }: Props & { items: Item[] }): ReactElement {
  const { Detail, label, icon, whenEmpty } = KINDS[tab];
  const hosts = useCockpit((state) => state.hosts);
  // One that has left the list was deleted. One that was never in it is newer than the list, or too old for it.
  const [lastListed, setLastListed] = useState<string>();
  const isListed = items.some((item) => item.id === id);
  if (isListed && id !== lastListed) setLastListed(id);
  const shown = (isListed || id !== lastListed ? id : undefined) ?? items[0]?.id;
  // Pinned, so that a new arrival does not put its buttons under the pointer.
  useEffect(() => void (shown !== id && showBackground(tab, shown)), [tab, id, shown]);
  if (!shown)
    return (
      <EmptyState icon={icon} title={`No ${label.toLowerCase()}`}>
        <p>{whenEmpty}</p>
      </EmptyState>
    );
  return (
    <>
      <ul className="background-list" aria-label={label} onKeyDown={(event) => moveFocusWithArrows(event, 'button')}>
        {items.map((item) => (
          <li key={item.id}>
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
          </li>
        ))}
      </ul>
      <div className="scrolls">
        <div className="task-body">
          <StaleNotice host={hostOf(shown)} effect="Its work there goes on." />
          {!isStale(hosts, hostOf(shown)) && <Detail key={shown} id={shown} />}
        </div>
      </div>
    </>
  );
}

function Tab(props: Props): ReactElement {
  return (
    <WhenLoaded loaded={useFresh(KINDS[props.tab].list)} meanwhile="">
      {(items) => <Listing {...props} items={items} />}
    </WhenLoaded>
  );
}

/** All the work that goes on without the operator. */
export default function BackgroundPage({ tab, id }: Props): ReactElement {
  const { create } = KINDS[tab];
  return (
    <Tabs.Root asChild value={tab} onValueChange={(next) => showBackground(next as BackgroundTab)}>
      <section className="sheet background" aria-label="Background work">
        <header className="bar">
          <Tabs.List className="tabs" aria-label="Background work">
            {Object.entries(KINDS).map(([name, { label }]) => (
              <Tabs.Trigger key={name} value={name}>
                {label}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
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
