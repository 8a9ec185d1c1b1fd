import type { ReactElement } from 'react';
import type { Task } from '../../../shared/features/tasks/model';
import { boardStatusOf } from '../../../shared/features/tasks/state';
import { ToneIcon } from '../../ui';

const TONES = { waiting: 'waiting', active: 'active', operator: 'attention', done: 'good' } as const;

export function TaskIcon({ task }: { task: Task }): ReactElement {
  const isGivenUp = task.status === 'closed' || task.execution === 'failed';
  return <ToneIcon tone={isGivenUp ? 'off' : TONES[boardStatusOf(task).column]} />;
}
