import { CirclePause } from 'lucide-react';
import { useEffect, useRef, type KeyboardEvent, type ReactElement } from 'react';
import { MAX_REASON_LENGTH } from '../../../shared/features/approvals/commands';
import { describeParked, type Approval, type Decision } from '../../../shared/features/approvals/model';
import type { Session } from '../../../shared/features/sessions/model';
import { CardFrame, CardHeader, focusAfter, useIsStable } from '../../app';
import { useIsLimited } from '../../data';
import { outcomeOf, RequestDetail, useIsStale, useWhole } from '../../entities';
import { attempt, Button, ErrorText, MenuButton, showToast, WaitingTime } from '../../ui';
import { Questions } from './Questions';
import { WhyAsked } from './WhyAsked';
import { alwaysAction, moreActions } from './card-actions';
import { decideSelected, select, useSelection } from './selection';
import { useAnswer } from './use-answer';

// A key that comes this soon after the focus moved here was meant for the card before.
const AFTER_FOCUS_MS = 300;
const LABELS: Record<string, [allow: string, deny: string]> = {
  question: ['Answer', 'Decline'],
  plan: ['Approve', 'Send back'],
  trust: ['Trust', 'Stop it'],
};
const RULED_KINDS = ['command', 'edit', 'tool'];
const DECIDING_KEYS: Record<string, Decision> = { A: 'allow', D: 'deny' };

export function RequestCard(props: { approval: Approval; session: Session }): ReactElement {
  const { session } = props;
  const { approval, failure, retry } = useWhole(props.approval);
  const { id, detail, abridged } = approval;
  const card = useRef<HTMLElement>(null);
  const focusedAt = useRef(0);
  const answer = useAnswer(approval);
  const isSelected = useSelection((selected) => selected.some((each) => each.id === id));
  const waiting = approval.state === 'pending' && !approval.setAside;
  const stale = useIsStale(approval.host);
  const ready =
    useIsStable(card, `${approval.fingerprint} ${approval.parked} ${abridged}`) &&
    waiting &&
    !stale &&
    !answer.isSending;
  // A selection is decided as it was asked, which would drop an edit or guidance, also one from another tab.
  const isWrittenOn = answer.command !== null || answer.reason !== null;
  const selectable = ready && !abridged && detail.kind !== 'question' && !isWrittenOn;
  useEffect(() => {
    if (isWrittenOn && isSelected) select(approval, false);
  }, [approval, isSelected, isWrittenOn]);
  const denying = Boolean(answer.reason?.trim());
  const [allowLabel, denyLabel] = LABELS[detail.kind] ?? ['Allow', 'Deny'];
  const outcome = outcomeOf(approval);
  const always = alwaysAction(approval, answer);
  // Always comes and goes with the rules, so its place is kept.
  const hasPlaceForAlways = !useIsLimited() && RULED_KINDS.includes(detail.kind) && answer.command === null;

  function decide(decision: Decision, byKey: boolean): void {
    if (!ready || (decision === 'allow' && !answer.isComplete)) return;
    answer[decision]();
    if (byKey && card.current) focusAfter(card.current);
  }

  function decideSelection(decision: Decision): void {
    const decided = useSelection.getState().map((each) => each.id);
    if (decided.length === 0) return showToast('note', 'No card is selected. X selects one.');
    decideSelected(decision);
    if (card.current && decided.includes(id)) focusAfter(card.current, decided);
  }

  /** In a field, Enter decides and Esc puts the field away. */
  function onFieldKey(event: KeyboardEvent, decision: Decision): void {
    if (event.nativeEvent.isComposing || event.shiftKey || !['Enter', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Enter') return decide(decision, true);
    answer.close(decision === 'allow' ? 'command' : 'reason');
    card.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const isTyping = (event.target as Element).closest(
      'textarea, input:not([type="checkbox"], [type="radio"]), [role="menu"]',
    );
    if (isTyping || !waiting || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const letter = event.key.toUpperCase();
    const decision = DECIDING_KEYS[letter];
    const action = [always, ...moreActions(approval, session, answer)].find((each) => each?.letter === letter);
    if (!decision && !action && letter !== 'X') return;
    event.preventDefault();
    const deliberate = ready && event.timeStamp - focusedAt.current > AFTER_FOCUS_MS;
    if (letter === 'X' && selectable) select(approval, !isSelected);
    else if (decision && deliberate) (event.shiftKey ? decideSelection : decide)(decision, true);
    else if (action && (deliberate || !action.settles)) {
      attempt(action.run);
      if (action.settles) focusAfter(event.currentTarget);
    }
  }

  const editor = answer.command !== null && (
    <textarea
      className="input command-editor"
      aria-label="Command"
      title="Enter allows it. Esc goes back to the agent’s own."
      autoFocus={answer.opened === 'command'}
      spellCheck={false}
      readOnly={!waiting}
      value={answer.command}
      onFocus={({ target }) => target.setSelectionRange(target.value.length, target.value.length)}
      onChange={({ target }) => answer.change({ command: target.value })}
      onKeyDown={(event) => onFieldKey(event, 'allow')}
    />
  );

  return (
    <CardFrame
      ref={card}
      label={`Request: ${approval.summary}`}
      id={id}
      waiting={waiting}
      data-selected={isSelected}

      onKeyDown={onKeyDown}
      onFocus={(event) => {
        if (event.relatedTarget?.closest('.card') && event.relatedTarget.closest('.card') !== card.current)
          focusedAt.current = event.timeStamp;
      }}
    >
      <CardHeader
        session={session}
        subagent={approval.subagent}
        time={
          <>
            {approval.parked && waiting && (
              <span className="chip parked">
                <CirclePause /> Parked
              </span>
            )}
            {waiting && <WaitingTime since={approval.createdAt} />}
          </>
        }
      >
        {detail.kind !== 'question' && (
          <input
            type="checkbox"
            aria-label="Select"
            title="Select (X)"
            aria-disabled={!selectable}
            checked={isSelected}
            onChange={() => selectable && select(approval, !isSelected)}
          />
        )}
      </CardHeader>
      <RequestDetail approval={approval} editor={editor} />
      {abridged && (
        <p className="card-note" role="status">
          {failure === null ? 'Loading the whole request…' : `The whole request could not be loaded. ${failure} `}
          {failure !== null && <Button run={retry}>Try again</Button>}
        </p>
      )}
      {detail.kind === 'question' && !abridged && (
        <Questions
          questions={detail.questions}
          replies={answer.replies}
          onChange={(replies) => waiting && answer.change({ replies })}
          onSubmit={() => decide('allow', true)}
        />
      )}
      {answer.reason !== null && (
        <input
          className="input"
          aria-label="Guidance"
          placeholder="What to do instead, then Enter"
          autoFocus={answer.opened === 'reason'}
          readOnly={!waiting}
          maxLength={MAX_REASON_LENGTH}
          value={answer.reason}
          onChange={({ target }) => answer.change({ reason: target.value })}
          onKeyDown={(event) => onFieldKey(event, 'deny')}
        />
      )}
      {approval.parked ? (
        <p className="card-note">{describeParked(detail)}</p>
      ) : (
        detail.kind !== 'trust' && <WhyAsked reason={approval.whyAsked?.reason} />
      )}
      {waiting ? (
        <footer className="answers">
          <button
            className={denying ? 'button' : 'button primary'}
            aria-disabled={!ready || !answer.isComplete}
            aria-keyshortcuts="A"
            onClick={() => decide('allow', false)}
          >
            {editor ? 'Allow as edited' : allowLabel} <kbd aria-hidden>A</kbd>
          </button>
          {hasPlaceForAlways && (
            <button
              className="button"
              style={{ visibility: always ? undefined : 'hidden' }}
              aria-disabled={!ready}
              aria-keyshortcuts="W"
              onClick={() => ready && always?.run()}
            >
              Always <kbd aria-hidden>W</kbd>
            </button>
          )}
          <button
            className={denying ? 'button primary' : 'button'}
            aria-disabled={!ready}
            aria-keyshortcuts="D"
            onClick={() => decide('deny', false)}
          >
            {denyLabel} <kbd aria-hidden>D</kbd>
          </button>
          <MenuButton label="More" actions={() => moreActions(approval, session, answer)} />
        </footer>
      ) : (
        <footer className={outcome.tone} role="status">
          <outcome.icon />
          <span className="truncate" title={outcome.text}>
            {outcome.text}
          </span>
        </footer>
      )}
      {stale && waiting && (
        <p className="card-note" role="status">
          {answer.isSending
            ? `The link was cut. Asking ${approval.host} whether your answer arrived…`
            : `${approval.host} is not connected. You can answer once it is back.`}
        </p>
      )}
      {waiting && <ErrorText>{answer.error}</ErrorText>}
    </CardFrame>
  );
}
