import { MessageSquare } from 'lucide-react';
import { useEffect, useState, type ReactElement } from 'react';
import { isRunning } from '../../../shared/features/sessions/model';
import { stateOf } from '../../../shared/features/sessions/state';
import { clearFocusRequest, runAction, Slot, type PanelProps } from '../../app';
import { useTranscript } from '../../entities';
import { Boundary, Button, EmptyState } from '../../ui';
import { AgentOptions } from './AgentOptions';
import { TranscriptItem } from './TranscriptItem';
import './transcript.css';

const PAGE = 200;

/** What an ACP agent has in place of a terminal. */
export function TranscriptPanel({ session, wantsFocus }: PanelProps): ReactElement {
  const { items, options, usage } = useTranscript(session.id);
  const [limit, setLimit] = useState(PAGE);

  useEffect(() => {
    if (!wantsFocus) return;
    runAction('message');
    clearFocusRequest();
  }, [wantsFocus]);

  const { kind } = stateOf(session);
  const turnStart =
    kind === 'working' || kind === 'waiting' ? items.findLastIndex(({ type }) => type === 'prompt') : Infinity;
  const first = Math.max(0, items.length - limit);
  const isReady = isRunning(session) && kind !== 'starting';
  return (
    <>
      <div className="transcript" role="log" aria-label="Transcript" tabIndex={0}>
        <div>
          {first > 0 && <Button run={() => setLimit(limit + PAGE)}>Show earlier</Button>}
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
      <Slot
        name="composer"
        session={session}
        options={<AgentOptions session={session.id} options={isReady ? options : []} usage={usage} />}
      />
    </>
  );
}
