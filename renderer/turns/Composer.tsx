import { ArrowUp, CircleStop } from 'lucide-react';
import { useState, type ReactElement, type ReactNode } from 'react';
import { isRunning, type Session } from '../../shared/features/sessions/model';
import type { Turn } from '../../shared/features/turns/model';
import { toFailure } from '../../shared/protocol/errors';
import { cockpit } from '../cockpit/connection';
import { useAgent } from '../cockpit/store';
import { IdentityBadge } from '../conversations/Identity';
import { messageDraft, useTextDraft } from '../drafts/use-text-draft';
import { useIsStale } from '../hosts/state';
import { showSession } from '../stage/store';
import { IconButton } from '../ui/IconButton';
import { openTurns, stateWord } from './TurnsDialog';
import { useKnownTurns } from './use-turns';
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

/** `settings` takes the place of the mode. */
export function Composer({ session, settings }: { session: Session; settings?: ReactNode }): ReactElement {
  const { id } = session;
  const stale = useIsStale(session.host);
  const agent = useAgent(session.agent, session.host);
  const draft = useTextDraft(messageDraft(id));
  const [sending, setSending] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const turns = useKnownTurns(id);
  const current = turns.findLast(({ state }) => state === 'working' || state === 'waiting');
  const summary = summarise(turns);
  const mode = session.mode === null ? 'Its own setting' : (agent?.modes[session.mode] ?? session.mode);

  function send(): void {
    if (sending || !draft.text.trim()) return;
    setSending(true);
    draft
      .send((text, key) => cockpit.call('send', { session: id, text }, key))
      .catch((failure: unknown) => setError(toFailure(failure).message))
      .finally(() => setSending(false));
  }

  return (
    <div className="composer">
      {error && (
        <p className="error" role="alert">
          {error}
        </p>
      )}
      <div className="composer-box">
        <textarea
          aria-label="Message"
          rows={1}
          placeholder={session.process === 'reaped' ? 'Send a message to resume it…' : 'Send a message…'}
          value={draft.text}
          onChange={(event) => {
            draft.setText(event.target.value);
            setError(null);
          }}
          onKeyDown={(event) => {
            if (event.key === 'Escape') showSession(id);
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
        {isRunning(session) && !stale && <IdentityBadge session={session} />}
        {settings}
        {isRunning(session) && !settings && (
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
