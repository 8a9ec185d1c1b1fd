import { Monitor, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { CardFrame, CardHeader, showSession, type CardProps } from '../../app';
import { useIsLimited, useReplica } from '../../data';
import { displayPath } from '../../entities';
import { Button, WaitingTime } from '../../ui';

/** A dialog that Wheelhouse cannot answer for the operator. */
export function DialogCard({ item, waiting }: CardProps): ReactNode {
  const session = useReplica(({ sessions }) => sessions[item.id]);
  const question = item.summary;
  const limited = useIsLimited();
  if (!session) return null;
  return (
    <CardFrame
      label={`Answer in the terminal: ${question}`}
      id={item.key}
      waiting={waiting}

      onKeyDown={(event) => {
        if (limited || (event.key !== 't' && event.key !== 'Enter')) return;
        // Or the key would go on to the terminal, and answer the dialog.
        event.preventDefault();
        showSession(session.id, 'terminal');
      }}
    >
      <CardHeader session={session} time={waiting && <WaitingTime since={item.at} />} />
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
          <Button run={() => showSession(session.id, 'terminal')}>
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
