import { MessageSquare } from 'lucide-react';
import { useEffect, useState, type ReactElement } from 'react';
import { isRunning, type Session } from '../../shared/features/sessions/model';
import { stateOf } from '../../shared/features/sessions/state';
import { Composer, focusComposer } from '../turns/Composer';
import { Boundary } from '../ui/Boundary';
import { useIsDialogOpen } from '../ui/Dialog';
import { EmptyState } from '../ui/EmptyState';
import { AgentSettings } from './AgentSettings';
import { TranscriptItem } from './TranscriptItem';
import { useTranscript } from './use-transcript';
import './transcript.css';

const PAGE = 200;

interface Props {
  session: Session;
  composes: boolean;
  wantsFocus: boolean;
  onFocused: () => void;
}

/** What an ACP agent has in place of a terminal. */
export function TranscriptPanel({ session, composes, wantsFocus, onFocused }: Props): ReactElement {
  const { items, options, usage } = useTranscript(session.id);
  const [limit, setLimit] = useState(PAGE);
  const covered = useIsDialogOpen();
  useEffect(() => {
    if (!wantsFocus || covered) return;
    focusComposer();
    onFocused();
  }, [wantsFocus, covered, onFocused]);

  const { kind } = stateOf(session);
  const turnStart =
    kind === 'working' || kind === 'waiting' ? items.findLastIndex(({ type }) => type === 'prompt') : Infinity;
  const first = Math.max(0, items.length - limit);
  const isReady = isRunning(session) && kind !== 'starting';
  return (
    <>
      <div className="transcript" role="log" aria-label="Transcript" tabIndex={0}>
        <div>
          {first > 0 && (
            <button className="button" onClick={() => setLimit(limit + PAGE)}>
              Show earlier
            </button>
          )}
          {items.slice(first).map((item, offset) => (
            <Boundary key={first + offset} name="This entry" resetKeys={[item]}>
              <TranscriptItem item={item} cwd={session.cwd} isCurrent={first + offset > turnStart} />
            </Boundary>
          ))}
          {kind === 'starting' && <p className="muted">Starting the agent…</p>}
          {kind === 'working' && <p className="muted">Working…</p>}
          {kind === 'idle' && items.length === 0 && (
            <EmptyState icon={MessageSquare} title="Ready">
              <p>Send a message below. Its requests come to your queue.</p>
            </EmptyState>
          )}
        </div>
      </div>
      {composes && (
        <Composer
          session={session}
          settings={<AgentSettings session={session.id} options={isReady ? options : []} usage={usage} />}
        />
      )}
    </>
  );
}
