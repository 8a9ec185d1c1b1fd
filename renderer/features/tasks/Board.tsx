import { ListPlus, SquareKanban, Target } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { Task } from '../../../shared/features/tasks/model';
import { boardStatusOf, type Column } from '../../../shared/features/tasks/state';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { addTasks, cockpit, onEvents, useFetched, useReplica } from '../../data';
import { useIsStale } from '../../entities';
import {
  BareSelect,
  Button,
  EmptyState,
  moveFocusWithArrows,
  RightClickMenu,
  VirtualList,
  Visible,
  WhenLoaded,
} from '../../ui';
import { openNewGoal, openNewTask } from './NewTaskDialog';
import { TaskIcon } from './TaskIcon';
import { taskActions } from './actions';
import { showTask } from './page';
import './tasks.css';

const HEADINGS: Record<Column, string> = { waiting: 'To do', active: 'Under way', operator: 'Needs you', done: 'Done' };

function Tile({ task }: { task: Task }): ReactElement {
  const parent = useReplica(({ tasks }) => tasks[task.parentId ?? '']);
  const assignee = useReplica(({ sessions }) =>
    task.step || task.goal ? undefined : sessions[task.attempt?.sessionId ?? '']?.title,
  );
  return (
    <RightClickMenu actions={() => taskActions(task)}>
      <button className="task-tile" onClick={() => showTask(task)}>
        <small className="truncate">
          {[task.ref, task.goal && 'Goal', parent && `${task.step ? 'Step' : 'Part'} of ${parent.ref}`]
            .filter(Boolean)
            .join(' · ')}
        </small>
        <strong>
          <Visible text={task.title} />
        </strong>
        <small>
          <TaskIcon task={task} />
          <span className="truncate">
            {[boardStatusOf(task).word, task.status === 'open' && assignee !== task.title && assignee]
              .filter(Boolean)
              .join(' · ')}
          </span>
        </small>
      </button>
    </RightClickMenu>
  );
}

function BoardColumn({ heading, tasks }: { heading: string; tasks: Task[] }): ReactElement {
  return (
    <section aria-label={heading}>
      <h3>
        {heading} <span>{tasks.length}</span>
      </h3>
      <VirtualList items={tasks} keyOf={({ id }) => id} rowHeight={88}>
        {(task) => <Tile task={task} />}
      </VirtualList>
    </section>
  );
}

export default function Board({ workspace }: { workspace: Workspace }): ReactElement {
  const [purpose, setPurpose] = useState<Task['purpose']>('work');
  const stale = useIsStale(workspace.host);
  async function load(): Promise<null> {
    if (!stale) addTasks(await cockpit.at(workspace.host).call('task.list', { cwd: workspace.path, purpose }));
    return null;
  }
  // Events keep the fetched tasks current, so only a new snapshot calls for another fetch.
  const loaded = useFetched(['task.list', workspace.id, purpose, stale], load, { staleAfter: onEvents() });
  const tasks = Object.values(useReplica((state) => state.tasks)).filter(
    (task) => task.workspaceId === workspace.id && task.purpose === purpose,
  );
  const within = (column: string): Task[] =>
    tasks
      .filter((task) => boardStatusOf(task).column === column)
      .sort((a, b) => (column === 'done' ? b.updatedAt - a.updatedAt : a.number - b.number));
  return (
    <div className="board-tab full-width">
      <div className="row">
        <BareSelect
          label="Purpose"
          className="purpose"
          value={purpose}
          onChange={setPurpose}
          choices={[
            ['work', 'Work'],
            ['automation', 'Automation'],
          ]}
        />
        <button className="button push-right" onClick={() => void openNewGoal(workspace)}>
          <Target />
          New goal…
        </button>
        <Button look="primary" run={() => openNewTask(workspace)}>
          <ListPlus />
          New task…
        </Button>
      </div>
      <WhenLoaded query={loaded}>
        {() =>
          tasks.length === 0 ? (
            <EmptyState icon={SquareKanban} title={purpose === 'work' ? 'No tasks yet' : 'No automation records'}>
              <p>
                {purpose === 'work'
                  ? 'A task gives one agent a brief, and you accept its result. A goal is split into steps that agents build and review.'
                  : 'Tasks that scripts and integrations create as automation show here.'}
              </p>
            </EmptyState>
          ) : (
            <div className="board" onKeyDown={(event) => moveFocusWithArrows(event, '.task-tile')}>
              {Object.entries(HEADINGS).map(([column, heading]) => (
                <BoardColumn key={column} heading={heading} tasks={within(column)} />
              ))}
            </div>
          )
        }
      </WhenLoaded>
    </div>
  );
}
