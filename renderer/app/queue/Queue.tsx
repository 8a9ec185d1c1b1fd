import { Folder, Inbox, Layers, ListFilter } from 'lucide-react';
import { memo, type ReactElement } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { useIsLimited, useReplica, useShortcutLabel } from '../../data';
import { Boundary, EmptyState, MenuButton, moveFocusWithArrows, type Action } from '../../ui';
import { Slot, Toolbar } from '../registry/Slot';
import { AppMenuButton } from './AppMenuButton';
import { PlainCard } from './PlainCard';
import { QueueNote } from './QueueNote';
import { returnToPanels } from './focus';
import { filterBy, setPointerInside, useQueue, useWaitingCount, type Entry } from './store';
import './queue.css';

const Card = memo(function Card({ entry }: { entry: Entry }): ReactElement {
  return (
    <ErrorBoundary
      resetKeys={[entry]}
      fallbackRender={({ resetErrorBoundary }) => <PlainCard entry={entry} retry={resetErrorBoundary} />}
    >
      <entry.kind.Card item={entry} />
    </ErrorBoundary>
  );
});

function filterChoices(): Action[] {
  const workspaces = Object.values(useReplica.getState().workspaces);
  return [
    { label: 'All workspaces', icon: Layers, run: () => filterBy(null) },
    ...workspaces.map(({ id, name }) => ({ label: name, icon: Folder, run: () => filterBy(id) })),
  ];
}

export function Queue(): ReactElement {
  const entries = useQueue((state) => state.entries);
  const workspaceId = useQueue((state) => state.workspaceId);
  const workspace = useReplica((state) => state.workspaces[workspaceId ?? '']);

  const waiting = useWaitingCount();
  const limited = useIsLimited();
  const shown = entries.filter((entry) => !workspace || entry.workspaceId === workspace.id);
  const nothing = limited ? 'No request is waiting' : 'Nothing is waiting';
  const elsewhere = waiting - shown.filter(({ doneAt }) => doneAt === null).length;

  return (
    <aside className="queue" aria-label="Queue">
      <header className="bar">
        <h2 title={useShortcutLabel('queue')}>Queue</h2>
        <span aria-live="polite">{waiting > 0 && <span className="count">{waiting} waiting</span>}</span>
        {limited ? (
          <span className="chip push-right queue-limit">Approvals only</span>
        ) : (
          <div className="panel-buttons push-right">
            <MenuButton label="Filter by workspace" icon={ListFilter} actions={filterChoices} />
            <Toolbar name="queue.header" />
            <AppMenuButton />
          </div>
        )}
      </header>
      <div
        className="queue-list"
        onPointerEnter={() => setPointerInside(true)}
        onPointerLeave={() => setPointerInside(false)}
        onKeyDown={(event) => {
          // An open menu's keys come here too.
          if (!event.currentTarget.contains(event.target as Node) || event.defaultPrevented) return;
          if (event.key === 'Escape') returnToPanels();
          // From a field, the keys that follow would decide another agent's card.
          else if (!(event.target instanceof HTMLInputElement)) moveFocusWithArrows(event, '.card');
        }}
      >
        {shown.length === 0 ? (
          <EmptyState icon={Inbox} title={workspace ? `${nothing} in ${workspace.name}` : nothing}>
            <p>
              When an agent asks for permission, you answer it here.
              {limited && ' Tasks that need you show only at the computer.'}
            </p>
          </EmptyState>
        ) : (
          <div className="cards">
            {shown.map((entry) => (
              <Card key={entry.id} entry={entry} />
            ))}
          </div>
        )}
        <div className="queue-foot">
          <Boundary name="This list">
            <Slot name="queue.end" />
          </Boundary>
        </div>
      </div>

      {workspace && (
        <QueueNote
          text={`Only ${workspace.name}${elsewhere > 0 ? ` · ${elsewhere} waiting elsewhere` : ''}`}
          action="Show all"
          run={() => filterBy(null)}
        />
      )}
      <Slot name="queue.footer" />
    </aside>
  );
}
