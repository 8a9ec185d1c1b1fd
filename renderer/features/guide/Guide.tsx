import { Circle, CircleCheck, CircleDot, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import { runAction } from '../../app';
import { useReplica, useShortcutLabel } from '../../data';
import { Button, IconButton } from '../../ui';
import { closeGuide, useGuide } from './store';
import './guide.css';

function Steps({ sessionId }: { sessionId: SessionId }): ReactElement {
  const requestState = useReplica(
    ({ approvals }) => Object.values(approvals).find((each) => each.sessionId === sessionId)?.state,
  );
  const toInbox = useShortcutLabel('queue');
  const current = requestState === undefined ? 0 : requestState === 'pending' ? 1 : 2;
  function chooseFolder(): void {
    closeGuide();
    runAction('add-folder');
  }
  const steps: [title: string, help: ReactNode][] = [
    ['Start an agent', <p>The practice agent is starting in a live terminal.</p>],
    [
      'Answer its request',
      <p>
        It waits until you decide. Read the command on the Practice card above, then click Allow.
        {toInbox && ` By keyboard, ${toInbox} goes to the cards and A allows one.`}
      </p>,
    ],
    [
      'Bring your own work',
      <>
        <p>Every agent’s requests come to this one inbox. Add a project, and start your own agent in it.</p>
        <div className="row">
          <Button look="primary" run={chooseFolder}>
            Choose a folder…
          </Button>
          <Button look="quiet" run={() => runAction('shortcuts')}>
            Shortcuts
          </Button>
        </div>
      </>,
    ],
  ];
  return (
    <ol aria-live="polite">
      {steps.map(([title, help], index) => (
        <li key={title} aria-current={index === current ? 'step' : undefined}>
          {index < current ? <CircleCheck className="added" /> : index === current ? <CircleDot /> : <Circle />}
          <div>
            <h3>{title}</h3>
            {index === current && help}
          </div>
        </li>
      ))}
    </ol>
  );
}

/** Shown below the cards, so that it moves none of their buttons. */
export function Guide(): ReactElement | null {
  const sessionId = useGuide((state) => state.sessionId);
  const exists = useReplica((state) => (sessionId ?? '') in state.sessions);
  if (sessionId === null || !exists) return null;
  return (
    <section className="guide" aria-label="Guide">
      <header>
        <h2>Your first minute</h2>
        <IconButton label="Dismiss the guide" icon={X} run={closeGuide} />
      </header>
      <Steps sessionId={sessionId} />
    </section>
  );
}
