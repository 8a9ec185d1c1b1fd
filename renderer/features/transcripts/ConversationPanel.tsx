import { ArrowLeft, MessageSquare } from 'lucide-react';
import { useEffect, useRef, useState, type ReactElement } from 'react';
import { isRunning, type Session } from '../../../shared/features/sessions/model';
import { stateOf } from '../../../shared/features/sessions/state';
import type { CallDecision } from '../../../shared/features/transcripts/model';
import { clearFocusRequest, showSession, Slot, useFind, type PanelProps } from '../../app';
import { useCommand } from '../../data';
import { useTranscript } from '../../entities';
import { Button, EmptyState, ErrorText } from '../../ui';
import { ConversationFind } from './ConversationFind';
import { ConversationItem } from './ConversationItem';
import { ConversationList } from './ConversationList';
import './conversation.css';

const NO_DECISIONS: CallDecision[] = [];

/** What the list begins with: a subagent's thread or the session's own, from an offset or else its end. */
interface Start {
  thread?: string;
  at?: number;
}

interface ThreadProps extends Start {
  session: Session;
  target: number | undefined;
  open: (start: Start) => void;
}

function Thread({ session, thread, at, target, open }: ThreadProps): ReactElement {
  const transcript = useTranscript(session.id, thread, at);
  const { items, openFrom, hasEarlier, isLive, error } = transcript;
  const [unfolded, setUnfolded] = useState<Record<string, boolean>>({});
  const { data: decisions = NO_DECISIONS } = useCommand(
    'transcript.decisions',
    { session: session.id },
    { staleAfter: (event) => event.type === 'approval.saved' && event.approval.sessionId === session.id },
  );

  const isBefore = target !== undefined && hasEarlier && target < (items?.[0]?.offset ?? 0);
  const isAfter = target !== undefined && items && !isLive && target > (items.at(-1)?.offset ?? Infinity);
  useEffect(() => {
    if ((isBefore || isAfter) && at !== target) open({ thread, at: target });
  }, [isBefore, isAfter, at, target, thread, open]);

  const { kind } = stateOf(session);
  const isBusy = kind === 'working' || kind === 'waiting';
  const found = target === undefined ? undefined : items?.findLast(({ offset }) => offset <= target)?.offset;
  if (items?.length === 0 && !hasEarlier && isLive && !error)
    return (
      <EmptyState icon={MessageSquare} title={kind === 'starting' ? 'Starting the agent…' : 'Nothing has been said'}>
        {!isRunning(session) && <p>If it had a conversation, the agent no longer has its log.</p>}
      </EmptyState>
    );
  return (
    <>
      <ErrorText>{error}</ErrorText>
      {items && (
        <ConversationList transcript={{ ...transcript, items }} target={target} showLatest={() => open({ thread })}>
          {(item, index) => (
            <ConversationItem
              item={item}
              sessionId={session.id}
              cwd={session.cwd}
              thread={thread}
              decisions={decisions}
              turn={isBusy && isLive && index >= openFrom ? kind : 'over'}
              isOpen={unfolded[item.key] ?? item.offset === found}
              setUnfolded={setUnfolded}
              open={open}
            />
          )}
        </ConversationList>
      )}
    </>
  );
}

/** What the agent is doing while its log says nothing new. */
function Activity({ session }: { session: Session }): ReactElement | null {
  if (session.dialog === null)
    return session.activity === 'working' ? <p className="conversation-activity">Working…</p> : null;
  return (
    <p className="notice">
      <span>{session.dialog}</span>
      <Button run={() => showSession(session.id, 'terminal')}>Answer in the terminal</Button>
    </p>
  );
}

/** All that an agent and its operator said and did, drawn from the agent's log. */
export function ConversationPanel({ panel, session, wantsFocus }: PanelProps): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const isFinding = useFind((state) => state.panel === panel);
  const place = useFind((state) => (state.panel === panel ? state.place : undefined));
  const [start, setStart] = useState<Start>({ thread: place?.thread, at: place?.offset });
  if (place && place.thread !== start.thread) setStart({ thread: place.thread, at: place.offset });
  const [open] = useState(() => (next: Start): void => {
    if (next.at === undefined) useFind.setState(({ panel: finding }) => (finding === panel ? { panel: null } : {}));
    setStart(next);
  });

  useEffect(() => {
    if (!wantsFocus) return;
    const box = frame.current?.parentElement?.querySelector<HTMLElement>('.composer textarea');
    (box ?? frame.current)?.focus();
    clearFocusRequest();
  }, [wantsFocus]);

  return (
    <>
      {start.thread && (
        <p className="notice">
          <span>A subagent’s conversation</span>
          <Button run={() => open({})}>
            <ArrowLeft />
            Back
          </Button>
        </p>
      )}
      <div ref={frame} className="conversation" tabIndex={-1}>
        <Thread key={`${start.thread} ${start.at}`} {...start} session={session} target={place?.offset} open={open} />
        {isFinding && <ConversationFind session={session.id} />}
      </div>
      <Activity session={session} />
      <Slot name="conversation.end" session={session} />
      <Slot name="composer" session={session} />
    </>
  );
}
