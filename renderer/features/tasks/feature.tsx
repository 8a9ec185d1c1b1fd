import { ListPlus, SquareKanban, Target } from 'lucide-react';
import { lazy } from 'react';
import { currentWorkspaceId, globalAction, page, type Feature } from '../../app';
import { pickFolders, showWorkspace } from '../../entities';
import { openNewGoal, openNewTask } from './NewTaskDialog';
import { taskCard } from './TaskCard';
import { taskPage } from './page';

const TaskPage = lazy(() => import('./TaskPage'));

function showBoard(): unknown {
  const id = currentWorkspaceId();
  return id === undefined ? pickFolders() : showWorkspace(id, 'tasks');
}

export const tasks: Feature = {
  pages: [page(taskPage, 'Task', ({ id }) => <TaskPage key={id} id={id} />)],
  workspaceTabs: { tasks: { label: 'Tasks', View: lazy(() => import('./Board')) } },
  cards: { task: taskCard },
  actions: { tasks: { icon: SquareKanban, run: showBoard } },
  menus: {
    'rail.footer': () => [globalAction('tasks')],
    workspace: (workspace) => [
      { label: 'Tasks', icon: SquareKanban, run: () => showWorkspace(workspace.id, 'tasks') },
      { label: 'New task…', icon: ListPlus, run: () => openNewTask(workspace) },
      { label: 'New goal…', icon: Target, run: () => openNewGoal(workspace) },
    ],
  },
};
