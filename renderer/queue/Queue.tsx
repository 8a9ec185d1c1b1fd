import { Folder, Inbox, Layers, ListFilter } from 'lucide-react';
import type { ReactElement } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { Guide } from '../guide/Guide';
import { onThisMachine } from '../hosts/state';
import { HISTORY, RULES } from '../palette/app-actions';
import { useIsLimited } from '../phone/this-device';
import { AppMenuButton } from '../shortcuts/AppMenuButton';
import { Boundary } from '../ui/Boundary';
import { EmptyState } from '../ui/EmptyState';
import { IconButton } from '../ui/IconButton';
import { MenuButton } from '../ui/Menu';
import { attempt } from '../ui/Toasts';
import type { Action } from '../ui/action';
import { moveFocusWithArrows } from '../ui/arrow-keys';
import { useShortcutLabel } from '../ui/shortcuts';
import { DialogCard } from './DialogCard';
import { PlainCard } from './PlainCard';
import { Recent } from './Recent';
import { RequestCard } from './RequestCard';
import { SelectionBar } from './SelectionBar';
import { TaskCard } from './TaskCard';
import { returnToTerminal } from './focus';
import { filterBy, setPointerInside, useQueue, useWaitingCount, type Entry } from './store';
import './queue.css';

function Card(entry: Entry): ReactElement {
  const { kind, id, sessionId, taskId = '' } = entry;
  const task = useCockpit((state) => state.tasks[taskId]);
  const approval = useCockpit((state) => state.approvals[id]);
  const session = useCockpit((state) => state.sessions[sessionId]);
  return (
    <ErrorBoundary
      resetKeys={[approval, task]}
      fallbackRender={({ resetErrorBoundary }) => (
        <PlainCard entry={entry} title={(task ?? session)?.title} approval={approval} retry={resetErrorBoundary} />
      )}
    >
      {kind === 'task' && task && <TaskCard entry={entry} task={task} />}
      {kind === 'dialog' && session && <DialogCard session={session} />}
      {kind === 'request' && session && approval && <RequestCard approval={approval} session={session} />}
    </ErrorBoundary>
  );
}

function filterChoices(): Action[] {
  const workspaces = Object.values(useCockpit.getState().workspaces);
  return [
    { label: 'All workspaces', icon: Layers, run: () => filterBy(null) },
    ...workspaces.map(({ id, name }) => ({ label: name, icon: Folder, run: () => filterBy(id) })),
  ];
}

function Note({ text, action, run }: { text: string; action: string; run: () => unknown }): ReactElement {
  return (
    <p className="notice queue-note">
      <span>{text}</span>
      <button className="button quiet" onClick={() => attempt(run)}>
        {action}
      </button>
    </p>
  );
}

export function Queue(): ReactElement {
  const entries = useQueue((state) => state.entries);
  const workspaceId = useQueue((state) => state.workspaceId);
  const workspace = useCockpit((state) => state.workspaces[workspaceId ?? '']);
  const sessions = useCockpit((state) => state.sessions);
  const tasks = useCockpit((state) => state.tasks);
  const rulesPaused = useCockpit((state) => state.preferences.rulesPaused);
  const waiting = useWaitingCount();
  const limited = useIsLimited();
  const shown = entries.filter(
    ({ sessionId, taskId = '' }) => !workspace || (tasks[taskId] ?? sessions[sessionId])?.workspaceId === workspace.id,
  );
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
            <IconButton {...RULES} />
            <IconButton {...HISTORY} />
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
          if (event.key === 'Escape') returnToTerminal();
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
              <Card key={entry.id} {...entry} />
            ))}
          </div>
        )}
        <div className="queue-foot">
          <Boundary name="This list">
            <Recent />
          </Boundary>
        </div>
      </div>
      <Guide />
      {workspace && (
        <Note
          text={`Only ${workspace.name}${elsewhere > 0 ? ` · ${elsewhere} waiting elsewhere` : ''}`}
          action="Show all"
          run={() => filterBy(null)}
        />
      )}
      {rulesPaused && (
        <Note text={onThisMachine('Rules are paused')} action="Resume" run={() => cockpit.call('rule.resume', {})} />
      )}
      <SelectionBar />
    </aside>
  );
}
