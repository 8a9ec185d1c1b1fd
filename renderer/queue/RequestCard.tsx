import { type KeyboardEvent, type ReactElement, useRef, useState } from 'react';
import { MAX_REASON_LENGTH } from '../../shared/commands/approvals';
import { toFailure } from '../../shared/errors';
import type { Approval, Decision } from '../../shared/model/approval';
import type { Session } from '../../shared/model/session';
import { cockpit } from '../cockpit/connection';
import { showSession } from '../stage/store';
import { CardHeader } from './CardHeader';
import { focusAfter } from './focus';
import { outcomeOf } from './outcome';
import { Questions } from './Questions';
import { RequestDetail } from './RequestDetail';
import { useSteady } from './use-steady';

// A key that comes this soon after the focus moved here was meant for the card before.
const AFTER_FOCUS_MS = 300;

export function RequestCard({ approval, session }: { approval: Approval; session: Session }): ReactElement {
  const { id, fingerprint } = approval;
  const card = useRef<HTMLElement>(null);
  const focusedAt = useRef(0);
  const [reason, setReason] = useState<string | null>(null);
  const [sending, setSending] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const pending = approval.state === 'pending';
  const ready = useSteady(card) && pending && !sending;
  const outcome = outcomeOf(approval);

  const questions = approval.detail.kind === 'question' ? approval.detail.questions : null;
  const [answers, setAnswers] = useState(questions?.map(() => '') ?? []);
  const canAllow = ready && answers.every((answer) => answer.trim() !== '');
  const denying = reason !== null && reason.trim() !== '';

  function decide(decision: Decision, byKey: boolean): void {
    if (decision === 'allow' ? !canAllow : !ready) return;
    setSending(true);
    const call =
      decision === 'deny'
        ? cockpit.call('approval.deny', { id, fingerprint, reason: reason?.trim() || undefined })
        : questions
          ? cockpit.call('approval.answer', { id, fingerprint, answer: answers })
          : cockpit.call('approval.allow', { id, fingerprint });
    call.catch((failure: unknown) => {
      setError(toFailure(failure).message);
      setSending(false);
    });
    if (byKey && card.current) focusAfter(card.current);
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey || event.repeat)
      return;
    const key = event.key.toLowerCase();
    const deliberate = event.timeStamp - focusedAt.current > AFTER_FOCUS_MS;
    if (key === 'a' && deliberate) decide('allow', true);
    else if (key === 'd' && deliberate) decide('deny', true);
    else if (key === 'r' && approval.takesReason) setReason(reason ?? '');
    else if (key === 't') showSession(session.id);
    else return;
    event.preventDefault();
  }

  return (
    <article
      ref={card}
      className="card"
      aria-label={`Request: ${approval.summary}`}
      data-waiting={pending}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onFocus={(event) => {
        if (event.relatedTarget?.closest('.card') && event.relatedTarget.closest('.card') !== card.current)
          focusedAt.current = event.timeStamp;
      }}
    >
      <CardHeader session={session} subagent={approval.subagent} since={pending ? approval.createdAt : null} />
      <RequestDetail approval={approval} />
      {questions && (
        <Questions
          questions={questions}
          answers={answers}
          onChange={setAnswers}
          onSubmit={() => decide('allow', true)}
        />
      )}
      {reason !== null && (
        <input
          className="input"
          aria-label="Reason for denying"
          placeholder="Tell the agent why. Enter denies."
          autoFocus
          readOnly={!pending}
          maxLength={MAX_REASON_LENGTH}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && !event.nativeEvent.isComposing && decide('deny', true)}
        />
      )}
      {pending ? (
        <footer>
          <button
            className={denying ? 'button' : 'button primary'}
            aria-disabled={!canAllow}
            aria-keyshortcuts="A"
            onClick={() => decide('allow', false)}
          >
            {questions ? 'Answer' : 'Allow'} <kbd aria-hidden>A</kbd>
          </button>
          <button
            className={denying ? 'button primary' : 'button'}
            aria-disabled={!ready}
            aria-keyshortcuts="D"
            onClick={() => decide('deny', false)}
          >
            {questions ? 'Decline' : 'Deny'} <kbd aria-hidden>D</kbd>
          </button>
          {reason === null && approval.takesReason && !questions && (
            <button className="button quiet push-right" aria-keyshortcuts="R" onClick={() => setReason('')}>
              Reason… <kbd aria-hidden>R</kbd>
            </button>
          )}
        </footer>
      ) : (
        <footer className={outcome.tone} role="status">
          <outcome.icon />
          <span className="truncate" title={outcome.text}>
            {outcome.text}
          </span>
        </footer>
      )}
      {error && pending && (
        <p className="error" role="alert">
          {error}
        </p>
      )}
    </article>
  );
}
