import { Ban, CircleAlert, CircleCheck, CircleDashed, CircleDotDashed } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Task } from '../../shared/features/tasks/model';
import { standingOf } from '../../shared/features/tasks/state';

const ICONS = { waiting: CircleDashed, active: CircleDotDashed, operator: CircleAlert, done: CircleCheck };

export function TaskIcon({ task }: { task: Task }): ReactElement {
  const { column } = standingOf(task);
  const isGivenUp = task.status === 'closed' || task.execution === 'failed';
  const Icon = isGivenUp ? Ban : ICONS[column];
  return <Icon className="task-icon" data-column={isGivenUp ? 'waiting' : column} />;
}
