import { Folder, Inbox as InboxIcon, Layers, ListFilter } from 'lucide-react';
import { memo, useState, type ReactElement } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { useIsLimited, useReplica, useShortcutLabel } from '../../data';
import { withHost } from '../../entities';
import { Boundary, Button, EmptyState, MenuButton, moveFocusWithArrows, type Action } from '../../ui';
import { lookUp, registry } from '../registry/registry';
import { Slot, Toolbar } from '../registry/Slot';
import { SidebarToggle } from '../sidebars/SidebarToggle';
import { AppMenuButton } from './AppMenuButton';
import { PlainCard } from './PlainCard';
import { InboxNote } from './InboxNote';
import { returnToPanels } from './focus';
import { filterBy, useInbox, useWaitingCount, type Entry } from './store';
import './inbox.css';

// Cards hold typed text and the keyboard, so they are drawn a page at a time and not dropped as they scroll away.
const PAGE = 50;

const Card = memo(function Card({ entry }: { entry: Entry }): ReactElement {
  const kind = lookUp(registry().cards, entry.kind);
  return (
    <ErrorBoundary
      resetKeys={[entry]}
      fallbackRender={({ resetErrorBoundary }) => <PlainCard entry={entry} retry={resetErrorBoundary} />}
    >
      <kind.Card item={entry} waiting={entry.doneAt === null} />
    </ErrorBoundary>
  );
});

function filterChoices(): Action[] {
  const workspaces = Object.values(useReplica.getState().workspaces);
  return [
    { label: 'All workspaces', icon: Layers, run: () => filterBy(null) },
    ...workspaces.map((each) => ({ label: withHost(each.name, each), icon: Folder, run: () => filterBy(each.id) })),
  ];
}

export function Inbox(): ReactElement {
  const entries = useInbox((state) => state.entries);
  const workspaceId = useInbox((state) => state.workspaceId);
  const workspace = useReplica((state) => state.workspaces[workspaceId ?? '']);

  const waiting = useWaitingCount();
  const limited = useIsLimited();
  const [limit, setLimit] = useState(PAGE);
  const shown = entries.filter((entry) => !workspace || entry.workspaceId === workspace.id);
  const nothing = limited ? 'No request is waiting' : 'Nothing is waiting';
  const elsewhere = entries.filter((entry) => entry.doneAt === null && !shown.includes(entry)).length;

  return (
    <aside className="inbox" aria-label="Inbox">
      <header className="bar">
        <h2 title={useShortcutLabel('queue')}>Inbox</h2>
        <span aria-live="polite">{waiting > 0 && <span className="count">{waiting} waiting</span>}</span>
        {limited ? (
          <span className="chip push-right inbox-limit">Approvals only</span>
        ) : (
          <div className="panel-buttons push-right">
            <MenuButton label="Filter by workspace" icon={ListFilter} actions={filterChoices} />
            <Toolbar name="inbox.header" />
            <AppMenuButton />
            <SidebarToggle name="inbox" />
          </div>
        )}
      </header>
      <div
        className="inbox-list"
        onKeyDown={(event) => {
          // An open menu's keys come here too.
          if (!event.currentTarget.contains(event.target as Node) || event.defaultPrevented) return;
          if (event.key === 'Escape') returnToPanels();
          // From a field, the keys that follow would decide another agent's card.
          else if (!(event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement))
            moveFocusWithArrows(event, '.card');
        }}
      >
        {shown.length === 0 ? (
          <EmptyState icon={InboxIcon} title={workspace ? `${nothing} in ${workspace.name}` : nothing}>
            <p>
              {limited
                ? 'When an agent asks for permission, you answer it here.'
                : 'Requests, finished work and failures come here.'}
              {limited && ' Tasks that need you show only at the computer.'}
            </p>
          </EmptyState>
        ) : (
          <div className="cards">
            {shown.slice(0, limit).map((entry) => (
              <Card key={entry.key} entry={entry} />
            ))}
            {shown.length > limit && (
              <Button look="quiet" run={() => setLimit(limit + PAGE)}>
                Show more ({shown.length - limit} left)
              </Button>
            )}
          </div>
        )}
        <div className="inbox-foot">
          <Boundary name="This list">
            <Slot name="inbox.end" />
          </Boundary>
        </div>
      </div>

      {workspace && (
        <InboxNote
          text={`Only ${workspace.name}${elsewhere > 0 ? ` · ${elsewhere} waiting elsewhere` : ''}`}
          action="Show all"
          run={() => filterBy(null)}
        />
      )}
      <Slot name="inbox.footer" />
    </aside>
  );
}
