import './queue.css';
import { Inbox } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCockpit } from '../cockpit/store';
import { GO_TO_QUEUE } from '../palette/app-actions';
import { moveFocusWithArrows } from '../ui/arrow-keys';
import { EmptyState } from '../ui/EmptyState';
import { shortcutLabel } from '../ui/shortcuts';
import { DialogCard } from './DialogCard';
import { returnToTerminal } from './focus';
import { Recent } from './Recent';
import { RequestCard } from './RequestCard';
import { type Entry, setPointerInside, useQueue, useWaitingCount } from './store';

function Card({ kind, id }: Entry): ReactElement | null {
  const approval = useCockpit((state) => state.approvals[id]);
  const session = useCockpit((state) => state.sessions[approval?.sessionId ?? id]);
  if (!session) return null;
  if (kind === 'dialog') return <DialogCard session={session} />;
  return approval ? <RequestCard approval={approval} session={session} /> : null;
}

export function Queue(): ReactElement {
  const entries = useQueue((state) => state.entries);
  const waiting = useWaitingCount();
  return (
    <aside className="queue" aria-label="Queue">
      <header className="bar">
        <h2>Queue</h2>
        <span aria-live="polite">{waiting > 0 && <span className="count">{waiting} waiting</span>}</span>
        {waiting > 0 && <kbd className="push-right">{shortcutLabel(GO_TO_QUEUE.shortcut)}</kbd>}
      </header>
      <div
        className="queue-list"
        onPointerEnter={() => setPointerInside(true)}
        onPointerLeave={() => setPointerInside(false)}
        onKeyDown={(event) => (event.key === 'Escape' ? returnToTerminal() : moveFocusWithArrows(event, '.card'))}
      >
        {entries.length === 0 ? (
          <EmptyState icon={Inbox} title="Nothing is waiting">
            <p>When an agent asks for permission, you answer it here.</p>
          </EmptyState>
        ) : (
          <div className="cards">
            {entries.map((entry) => (
              <Card key={entry.id} {...entry} />
            ))}
          </div>
        )}
        <Recent />
      </div>
    </aside>
  );
}
