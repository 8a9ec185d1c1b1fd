import { useRef, useState, type ReactElement } from 'react';
import { hostOf } from '../../shared/contract/ids';
import type { Task } from '../../shared/features/tasks/model';
import { needIdOf, needOf, standingOf } from '../../shared/features/tasks/state';
import { HostLabel } from '../hosts/HostLabel';
import { Need } from '../tasks/Need';
import { showTask } from '../tasks/members';
import { Visible } from '../text/Visible';
import { WaitingTime } from '../ui/time';
import type { Entry } from './store';
import { useSteady } from './use-steady';

/** One question, plan or result. The next one is another card, so none is answered in its place. */
export function TaskCard({ entry, task: current }: { entry: Entry; task: Task }): ReactElement {
  const card = useRef<HTMLElement>(null);
  const steady = useSteady(card);
  const waiting = needIdOf(current) === entry.id;
  // As it last was, so that the card holds its size while it lingers.
  const [task, setTask] = useState(current);
  if (waiting && task !== current) setTask(current);
  const [since] = useState(current.updatedAt);
  const need = needOf(task);
  return (
    <article
      ref={card}
      className="card"
      aria-label={`${task.ref}: ${standingOf(task).word}`}
      data-id={entry.id}
      data-waiting={waiting}
      tabIndex={0}
      onKeyDown={({ key, target }) => key === 'Enter' && target === card.current && showTask(task)}
    >
      <header className="card-header">
        <button className="card-session truncate" title="Show the task" onClick={() => showTask(task)}>
          <Visible text={task.title} />
        </button>
        <HostLabel host={hostOf(task.attempt?.sessionId ?? task.id)} />
        {waiting && <WaitingTime since={since} />}
      </header>
      <p className="card-lead">
        {task.goal ? 'Goal' : task.step ? 'Step' : 'Task'} {task.ref} · <span>{standingOf(current).word}</span>
      </p>
      <div inert={!waiting}>{need && <Need task={task} need={need} steady={steady && waiting} />}</div>
    </article>
  );
}
