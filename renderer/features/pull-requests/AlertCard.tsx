import { Check, CircleX, GitPullRequest, MessageSquareText } from 'lucide-react';
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { revealDisguises } from '../../../shared/lib/text';
import { CardFrame, CardHeader, focusAfter, useIsStable, type CardProps } from '../../app';
import { cockpit, useReplica } from '../../data';
import { useIsStale } from '../../entities';
import { ErrorText, TimeAgo, useWork, Visible } from '../../ui';
import { send } from './actions';
import { showPullRequest } from './show';

/** A failed check or a new review, with one click to hand it to the agent. */
export function AlertCard({ item, waiting }: CardProps): ReactNode {
  const card = useRef<HTMLElement>(null);
  const [id] = useState(
    () =>
      Object.values(useReplica.getState().pullRequests).find(({ alerts }) => alerts.some((each) => each.id === item.id))
        ?.id,
  );
  const pull = useReplica(({ pullRequests }) => pullRequests[id ?? '']);
  const session = useReplica(({ sessions }) => sessions[item.sessionId ?? '']);
  const stale = useIsStale(pull?.host);
  const isStable = useIsStable(card, item.summary);
  const { error, busy, run } = useWork(!waiting || stale);
  if (!pull) return null;

  const kind = item.kind === 'checks' ? 'checks' : 'review';
  const heading = kind === 'checks' ? 'A check failed' : 'New review';
  const canSend = pull.sessionId !== null && (kind === 'checks' || pull.counts.comments > 0);
  const steps: Record<string, (() => unknown) | undefined> = {
    S: canSend ? () => send(pull, kind) : undefined,
    O: () => void showPullRequest(pull),
    E: () => cockpit.call('inbox.dismiss', { id: item.id }),
  };

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const letter = event.key === 'Enter' && event.target === card.current ? 'O' : event.key.toUpperCase();
    const step = steps[letter];
    if (!step) return;
    event.preventDefault();
    run(async () => {
      await step();
      if (letter !== 'O' && card.current?.contains(document.activeElement)) focusAfter(card.current);
    });
  }

  const taking = (letter: string): object => ({
    'aria-disabled': !isStable || busy || stale,
    'aria-keyshortcuts': letter,
    onClick: () => isStable && run(() => steps[letter]?.()),
  });
  const time = waiting && <TimeAgo at={item.at} />;
  return (
    <CardFrame
      ref={card}
      className="card outcome"
      label={`${item.title}: ${heading}`}
      id={item.key}
      waiting={waiting}
      onKeyDown={onKeyDown}
    >
      {session ? (
        <CardHeader session={session} time={time} />
      ) : (
        <header className="card-header">
          <strong className="truncate">{revealDisguises(item.title)}</strong>
          {time}
        </header>
      )}
      <p className="outcome-kind" data-kind={kind === 'checks' ? 'failed' : kind}>
        {kind === 'checks' ? <CircleX /> : <MessageSquareText />}
        {heading}
      </p>
      <p>
        <Visible text={item.summary} />
      </p>
      <footer inert={!waiting}>
        {canSend && (
          <button className="button" {...taking('S')}>
            {kind === 'checks' ? 'Send log to agent' : 'Send to agent'} <kbd aria-hidden>S</kbd>
          </button>
        )}
        <div className="panel-buttons push-right">
          <button className="icon-button" aria-label="Pull request" title="Pull request (O)" {...taking('O')}>
            <GitPullRequest />
          </button>
          <button className="icon-button" aria-label="Dismiss" title="Dismiss (E)" {...taking('E')}>
            <Check />
          </button>
        </div>
      </footer>
      {stale && waiting && <p className="card-note">{pull.host} is not connected.</p>}
      {waiting && <ErrorText>{error}</ErrorText>}
    </CardFrame>
  );
}
