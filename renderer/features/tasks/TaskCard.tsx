import { useRef, useState, type ReactElement } from 'react';
import type { Task } from '../../../shared/features/tasks/model';
import { needIdOf, needOf, boardStatusOf } from '../../../shared/features/tasks/state';
import { hostOf } from '../../../shared/lib/host-ids';
import { CardFrame, useIsStable, type CardKind } from '../../app';
import { useReplica } from '../../data';
import { HostLabel } from '../../entities';
import { Visible, WaitingTime } from '../../ui';
import { Need } from './Need';
import { showTask } from './page';

/** One question, plan or result. Each has its own card, so an answer cannot go to the next one. */
function TaskCard({ id, task: current }: { id: string; task: Task }): ReactElement {
  const card = useRef<HTMLElement>(null);
  const isStable = useIsStable(card);
  const waiting = needIdOf(current) === id;
  // The task as it was while it waited, so that the card holds its size while it lingers.
  const [task, setTask] = useState(current);
  if (waiting && task !== current) setTask(current);
  const [since] = useState(current.updatedAt);
  const need = needOf(task);
  return (
    <CardFrame
      ref={card}
      label={`${task.ref}: ${boardStatusOf(task).word}`}
      id={id}
      waiting={waiting}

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
        {task.goal ? 'Goal' : task.step ? 'Step' : 'Task'} {task.ref} · <span>{boardStatusOf(current).word}</span>
      </p>
      <div inert={!waiting}>{need && <Need task={task} need={need} isStable={isStable && waiting} />}</div>
    </CardFrame>
  );
}

export const taskCard: CardKind = {
  Card({ item }) {
    const task = useReplica(({ tasks }) => tasks[item.id]);
    return task && <TaskCard id={item.key} task={task} />;
  },
};
