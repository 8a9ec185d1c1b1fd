import { Circle, CircleCheck, CircleDot, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useCockpit } from '../cockpit/store';
import { openShortcuts } from '../shortcuts/ShortcutSheet';
import { IconButton } from '../ui/IconButton';
import { attempt } from '../ui/Toasts';
import { useShortcutLabel } from '../ui/shortcuts';
import { pickFolders } from '../workspaces/add-folders';
import { closeGuide, useGuide } from './store';
import './guide.css';

function Steps({ sessionId }: { sessionId: string }): ReactElement {
  const requestState = useCockpit(
    ({ approvals }) => Object.values(approvals).find((each) => each.sessionId === sessionId)?.state,
  );
  const toQueue = useShortcutLabel('queue');
  const current = requestState === undefined ? 0 : requestState === 'pending' ? 1 : 2;
  const leaveFor = (next: () => unknown) => (): void => {
    closeGuide();
    attempt(next);
  };
  const steps: [title: string, help: ReactNode][] = [
    ['Start an agent', <p>The practice agent is starting in a live terminal.</p>],
    [
      'Answer its request',
      <p>
        It waits until you decide. Read the command on the Practice card above, then click Allow.
        {toQueue && ` By keyboard, ${toQueue} goes to the cards and A allows one.`}
      </p>,
    ],
    [
      'Bring your own work',
      <>
        <p>Every agent’s requests come to this one queue. Add a project, and start your own agent in it.</p>
        <div className="row">
          <button className="button primary" onClick={leaveFor(pickFolders)}>
            Choose a folder…
          </button>
          <button className="button quiet" onClick={() => attempt(openShortcuts)}>
            Shortcuts
          </button>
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

/** It stands under the cards, so that it moves none of their buttons. */
export function Guide(): ReactElement | null {
  const sessionId = useGuide((state) => state.sessionId);
  const exists = useCockpit((state) => (sessionId ?? '') in state.sessions);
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
