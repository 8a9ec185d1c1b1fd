import { Monitor, SquareTerminal } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import { CardFrame, CardHeader, showPanel } from '../../app';
import { useIsLimited } from '../../data';
import { displayPath } from '../../entities';
import { Button } from '../../ui';

/** A dialog that Wheelhouse cannot answer for the operator. */
export function DialogCard({ session }: { session: Session }): ReactElement {
  // The question is kept after the dialog closes, so that the card holds its size while it lingers.
  const [question, setQuestion] = useState(session.dialog);
  if (session.dialog !== null && session.dialog !== question) setQuestion(session.dialog);
  const waiting = session.dialog !== null;
  const limited = useIsLimited();
  return (
    <CardFrame
      label={`Answer in the terminal: ${question}`}
      id={session.id}
      waiting={waiting}

      onKeyDown={(event) => {
        if (limited || (event.key !== 't' && event.key !== 'Enter')) return;
        // Or the key would go on to the terminal, and answer the dialog.
        event.preventDefault();
        showPanel(session.id);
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
          <Button run={() => showPanel(session.id)}>
            <SquareTerminal />
            Answer in the terminal
          </Button>
        ) : (
          'No longer waiting'
        )}
      </footer>
    </CardFrame>
  );
}
