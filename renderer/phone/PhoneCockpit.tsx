import { Inbox, List, PanelTop, SquareTerminal, type LucideIcon } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCockpit } from '../cockpit/store';
import { Queue } from '../queue/Queue';
import { useWaitingCount } from '../queue/store';
import { Rail } from '../rail/Rail';
import { Stage } from '../stage/Stage';
import { focusedSessionId, useStage, type Page } from '../stage/store';
import { Boundary } from '../ui/Boundary';
import { goTo, useScreen, type Screen } from './screens';
import { useIsLimited } from './this-device';

const PAGE_NAMES: Record<Page['kind'], string> = {
  agents: 'Workspace',
  tasks: 'Tasks',
  worktrees: 'Worktrees',
  task: 'Task',
  changes: 'Changes',
  background: 'Background',
};

function Tab(props: { screen: Screen; icon: LucideIcon; label: string; count?: number }): ReactElement {
  const { screen, icon: Icon, label, count = 0 } = props;
  return (
    <button aria-current={useScreen() === screen} onClick={() => goTo(screen)}>
      <Icon />
      <span className="truncate">{label}</span>
      {count > 0 && <span className="count">{count}</span>}
    </button>
  );
}

/** One screen at a time, and the queue first. */
export function PhoneCockpit(): ReactElement {
  const screen = useScreen();
  const limited = useIsLimited();
  const waiting = useWaitingCount();
  const hasStage = useStage(({ visits }) => visits > 0);
  const sessionId = useStage((stage) => focusedSessionId(stage));
  const title = useCockpit(({ sessions }) => sessions[sessionId ?? '']?.title);
  const page = useStage((stage) => (stage.grid ? 'Overview' : PAGE_NAMES[stage.page.kind]));
  return (
    <div className="phone-cockpit">
      {/* It stays, so that its place in the list outlasts a look at the terminal. */}
      <div className="phone-screen" hidden={!limited && screen !== 'queue'}>
        <Boundary name="The queue">
          <Queue />
        </Boundary>
      </div>
      {!limited && (
        <>
          {screen !== 'queue' && (
            <div className="phone-screen">
              {screen === 'stage' ? (
                <Stage />
              ) : (
                <Boundary name="This list">
                  <Rail />
                </Boundary>
              )}
            </div>
          )}
          <nav className="phone-tabs" aria-label="Screens">
            <Tab screen="queue" icon={Inbox} label="Queue" count={waiting} />
            <Tab screen="sessions" icon={List} label="Sessions" />
            {hasStage && <Tab screen="stage" icon={title ? SquareTerminal : PanelTop} label={title ?? page} />}
          </nav>
        </>
      )}
    </div>
  );
}
