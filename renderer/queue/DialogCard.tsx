import { Monitor, SquareTerminal } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { Session } from '../../shared/features/sessions/model';
import { useIsLimited } from '../phone/this-device';
import { showSession } from '../stage/store';
import { displayPath } from '../ui/paths';
import { CardHeader } from './CardHeader';

/** A dialog that Wheelhouse cannot answer for the operator. */
export function DialogCard({ session }: { session: Session }): ReactElement {
  // Kept after it closes, so that the card holds its size while it lingers.
  const [question, setQuestion] = useState(session.dialog);
  if (session.dialog !== null && session.dialog !== question) setQuestion(session.dialog);
  const waiting = session.dialog !== null;
  const limited = useIsLimited();
  return (
    <article
      className="card"
      aria-label={`Answer in the terminal: ${question}`}
      data-id={session.id}
      data-waiting={waiting}
      tabIndex={0}
      onKeyDown={(event) => {
        if (limited || (event.key !== 't' && event.key !== 'Enter')) return;
        // Or the key would go on to the terminal, and answer the dialog.
        event.preventDefault();
        showSession(session.id);
      }}
    >
      <CardHeader session={session} since={waiting ? session.waitingSince : null} />
      <p className="card-lead">
        In <span>{displayPath(session.cwd, session.host)}</span>
      </p>
      <p>{question}</p>
      <footer className={waiting && !limited ? '' : 'muted'}>
        {waiting && limited ? (
          <>
            <Monitor />
            Answer it at the computer
          </>
        ) : waiting ? (
          <button className="button" onClick={() => showSession(session.id)}>
            <SquareTerminal />
            Answer in the terminal
          </button>
        ) : (
          'No longer waiting'
        )}
      </footer>
    </article>
  );
}
