import type { Task } from '../../../shared/features/tasks/model';
import { navigate, pageLink } from '../../data';

export const taskPage = pageLink<{ id: string }>('task');

export const showTask = ({ id, workspaceId }: Task): void => navigate(taskPage.to({ id }, workspaceId));
