import { ArrowUp, CircleStop } from 'lucide-react';
import type { ReactElement } from 'react';
import { messageDraft } from '../../../shared/features/drafts/model';
import { isRunning } from '../../../shared/features/sessions/model';
import type { Turn } from '../../../shared/features/turns/model';
import { showPanel, Slot, type Slots } from '../../app';
import { cockpit, useTextDraft } from '../../data';
import { useAgent, useIsStale, useKnownTurns } from '../../entities';
import { ErrorText, IconButton, useWork } from '../../ui';
import { openTurns, stateWord } from './TurnsDialog';
import './turns.css';

export function focusComposer(): void {
  document.querySelector<HTMLElement>('.panel[data-focused="true"] .composer textarea')?.focus();
}

/** The one thing most worth saying about a session's turns. */
function summarise(turns: Turn[]): { text: string; needsYou: boolean } {
  const stuck = turns.find(({ state }) => state === 'uncertain' || state === 'stalled');
  if (stuck) return { text: `${stateWord(stuck)}: ${stuck.reason}`, needsYou: true };
  const queued = turns.filter(({ state }) => state === 'queued');
  if (queued[0])
    return { text: [`${queued.length} queued`, queued[0].reason].filter(Boolean).join(': '), needsYou: false };
  const last = turns.at(-1);
  return last?.state === 'failed'
    ? { text: `Failed: ${last.reason}`, needsYou: true }
    : { text: 'Turns', needsYou: false };
}

export function Composer({ session, options }: Slots['composer']): ReactElement {
  const { id } = session;
  const stale = useIsStale(session.host);
  const agent = useAgent(session.agent, session.host);
  const draft = useTextDraft(messageDraft(id));
  const { error, run, clearError } = useWork();
  const turns = useKnownTurns(id);
  const current = turns.findLast(({ state }) => state === 'working' || state === 'waiting');
  const summary = summarise(turns);
  const mode = session.mode === null ? 'Its own setting' : (agent?.modes[session.mode] ?? session.mode);

  function send(): void {
    if (draft.text.trim()) run(() => draft.send((text, key) => cockpit.call('send', { session: id, text }, key)));
  }

  return (
    <div className="composer">
      <ErrorText>{error}</ErrorText>
      <div className="composer-box">
        <textarea
          aria-label="Message"
          rows={1}
          placeholder={session.process === 'reaped' ? 'Send a message to resume it…' : 'Send a message…'}
          value={draft.text}
          onChange={(event) => {
            draft.setText(event.target.value);
            clearError();
          }}
          onKeyDown={(event) => {
            if (event.key === 'Escape') showPanel(id);
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            send();
          }}
        />
        {current && (
          <IconButton
            label="Cancel this turn"
            icon={CircleStop}
            run={() => cockpit.call('turn.cancel', { turn: current.id })}
          />
        )}
        <IconButton label="Send" icon={ArrowUp} run={send} />
      </div>
      <div className="composer-status">
        {isRunning(session) && !stale && <Slot name="composer.status" session={session} />}
        {options}
        {isRunning(session) && !options && (
          <span className="composer-mode truncate" title={`Permission mode: ${mode}`}>
            {mode}
          </span>
        )}
        <button
          className={`turn-summary truncate push-right ${summary.needsYou ? 'state-waiting' : ''}`}
          title={summary.text}
          onClick={() => void openTurns(id)}
        >
          {summary.text}
        </button>
      </div>
    </div>
  );
}
