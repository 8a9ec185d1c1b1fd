import {
  Bell,
  Check,
  CircleCheck,
  CircleHelp,
  CircleX,
  Gauge,
  Hourglass,
  KeyRound,
  type LucideIcon,
} from 'lucide-react';
import { useRef, useState, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';
import { messageDraft } from '../../../shared/features/drafts/model';
import { OUTCOME_WORDS, type Outcome, type OutcomeKind } from '../../../shared/features/inbox/model';
import { CardFrame, CardHeader, focusAfter, useIsStable, type CardProps } from '../../app';
import { cockpit, useReplica, useTextDraft } from '../../data';
import { resetTime, useIsStale } from '../../entities';
import { ErrorText, Foldable, Markdown, MenuButton, PlainText, TimeAgo, useWork } from '../../ui';
import { stepsFor, type Step } from './steps';

const ICONS: Record<OutcomeKind, LucideIcon> = {
  finished: CircleCheck,
  failed: CircleX,
  crashed: CircleX,
  limited: Gauge,
  login: KeyRound,
  stalled: Hourglass,
  uncertain: CircleHelp,
  notification: Bell,
};

/** As many as fit beside Dismiss in a narrow inbox. The rest are in the menu. */
function buttonsAmong(steps: Step[]): Step[] {
  const pair = steps.slice(0, 2);
  return pair.map(({ label }) => label).join('').length > 14 ? steps.slice(0, 1) : pair;
}

function Body({ outcome: { kind, text, resetsAt } }: { outcome: Outcome }): ReactElement {
  const Icon = ICONS[kind];
  return (
    <>
      <p className="outcome-kind" data-kind={kind}>
        <Icon />
        {OUTCOME_WORDS[kind]}
        {resetsAt !== null && <span className="muted">until {resetTime(resetsAt)}</span>}
      </p>
      {text && (
        <div className="outcome-text" data-kind={kind}>
          <Foldable lineCount={1}>
            {() => (kind === 'finished' ? <Markdown text={text} /> : <PlainText text={text} />)}
          </Foldable>
        </div>
      )}
    </>
  );
}

/** What came of an agent's work, with the next steps. */
export function OutcomeCard({ item, waiting }: CardProps): ReactNode {
  const card = useRef<HTMLElement>(null);
  // An outcome never changes, and is kept while its card lingers.
  const [outcome] = useState(() => useReplica.getState().outcomes[item.id]);
  const session = useReplica(({ sessions }) => sessions[item.sessionId ?? '']);
  const stale = useIsStale(outcome?.host);
  const isStable = useIsStable(card);
  const [isReplying, setIsReplying] = useState(false);
  const isUsable = waiting || isReplying;
  const { error, busy, run } = useWork(!isUsable || stale);
  const draft = useTextDraft(messageDraft(item.sessionId ?? ''));
  if (!outcome) return null;

  const steps = stepsFor(outcome, session, () => setIsReplying(true));
  const dismiss: Step = {
    label: 'Dismiss',
    icon: Check,
    letter: 'E',
    settles: true,
    run: () => cockpit.call('inbox.dismiss', { id: item.id }),
  };
  const send: Step = {
    ...dismiss,
    run: () => draft.send((text, key) => cockpit.call('send', { session: item.sessionId ?? '', text }, key)),
  };

  function take(step: Step, byKey = false): void {
    run(async () => {
      await step.run();
      if (byKey && step.settles && card.current?.contains(document.activeElement)) focusAfter(card.current);
    });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const isTyping = (event.target as Element).closest('textarea, [role="menu"]');
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const letter = event.key === 'Enter' && event.target === card.current ? 'O' : event.key.toUpperCase();
    const step = [...steps, dismiss].find((each) => each.letter === letter);
    if (!step) return;
    event.preventDefault();
    take(step, true);
  }

  function onReplyKey(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || event.shiftKey || !['Enter', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Enter') return void (draft.text.trim() && take(send, true));
    setIsReplying(false);
    card.current?.focus();
  }

  const time = waiting && <TimeAgo at={item.at} />;
  const buttons = isReplying ? [{ ...send, label: 'Send', letter: undefined }] : buttonsAmong(steps);
  const more = steps.filter((step) => !buttons.includes(step));
  return (
    <CardFrame
      ref={card}
      className="card outcome"
      label={`${item.title}: ${OUTCOME_WORDS[outcome.kind]}`}
      id={item.key}
      waiting={waiting}
      onKeyDown={onKeyDown}
    >
      {session ? (
        <CardHeader session={session} time={time} />
      ) : (
        <header className="card-header">
          <strong>{item.title}</strong>
          {time}
        </header>
      )}
      <Body outcome={outcome} />
      {isReplying && (
        <textarea
          className="input outcome-reply"
          aria-label="Reply"
          placeholder="Your reply, then Enter"
          autoFocus
          value={draft.text}
          onChange={({ target }) => draft.setText(target.value)}
          onKeyDown={onReplyKey}
        />
      )}
      <footer inert={!isUsable}>
        {buttons.map((step) => (
          <button
            key={step.label}
            className="button"
            aria-disabled={!isStable || busy || stale}
            aria-keyshortcuts={step.letter}
            onClick={() => isStable && take(step)}
          >
            {step.label} {step.letter && <kbd aria-hidden>{step.letter}</kbd>}
          </button>
        ))}
        <div className="panel-buttons push-right">
          <button
            className="icon-button"
            aria-label="Dismiss"
            aria-keyshortcuts="E"
            aria-disabled={!isStable || busy || stale}
            title="Dismiss (E)"
            onClick={() => isStable && take(dismiss)}
          >
            <Check />
          </button>
          {more.length > 0 && (
            <MenuButton label="More" actions={() => more.map((step) => ({ ...step, run: () => take(step) }))} />
          )}
        </div>
      </footer>
      {stale && waiting && <p className="card-note">{outcome.host} is not connected.</p>}
      {isUsable && <ErrorText>{error}</ErrorText>}
    </CardFrame>
  );
}
