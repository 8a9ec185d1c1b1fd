import { ListPlus, SquareKanban, Target } from 'lucide-react';
import { useCallback, useState, type ReactElement } from 'react';
import type { Task } from '../../shared/features/tasks/model';
import { standingOf, type Column } from '../../shared/features/tasks/state';
import type { Workspace } from '../../shared/features/workspaces/model';
import { cockpit } from '../cockpit/connection';
import { addTasks, useCockpit } from '../cockpit/store';
import { useIsStale } from '../hosts/state';
import { Visible } from '../text/Visible';
import { EmptyState } from '../ui/EmptyState';
import { RightClickMenu } from '../ui/Menu';
import { moveFocusWithArrows } from '../ui/arrow-keys';
import { useLoaded, WhenLoaded } from '../ui/use-loaded';
import { openNewGoal, openNewTask } from './NewTaskDialog';
import { TaskIcon } from './TaskIcon';
import { taskActions } from './actions';
import { showTask } from './members';
import './tasks.css';

const HEADINGS: Record<Column, string> = { waiting: 'To do', active: 'Under way', operator: 'Needs you', done: 'Done' };
const PAGE_SIZE = 30;

function Tile({ task }: { task: Task }): ReactElement {
  const parent = useCockpit(({ tasks }) => tasks[task.parentId ?? '']);
  const assignee = useCockpit(({ sessions }) =>
    task.step || task.goal ? undefined : sessions[task.attempt?.sessionId ?? '']?.title,
  );
  return (
    <RightClickMenu actions={() => taskActions(task)}>
      <li>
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
              {[standingOf(task).word, task.status === 'open' && assignee !== task.title && assignee]
                .filter(Boolean)
                .join(' · ')}
            </span>
          </small>
        </button>
      </li>
    </RightClickMenu>
  );
}

function BoardColumn({ heading, tasks }: { heading: string; tasks: Task[] }): ReactElement {
  const [limit, setLimit] = useState(PAGE_SIZE);
  return (
    <section aria-label={heading}>
      <h3>
        {heading} <span>{tasks.length}</span>
      </h3>
      <ul>
        {tasks.slice(0, limit).map((task) => (
          <Tile key={task.id} task={task} />
        ))}
      </ul>
      {tasks.length > limit && (
        <button className="button quiet" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show more
        </button>
      )}
    </section>
  );
}

export default function Board({ workspace }: { workspace: Workspace }): ReactElement {
  const [purpose, setPurpose] = useState<Task['purpose']>('work');
  const stale = useIsStale(workspace.host);
  const load = useCallback(
    () =>
      stale
        ? Promise.resolve()
        : cockpit.at(workspace.host).call('task.list', { cwd: workspace.path, purpose }).then(addTasks),
    [workspace.host, workspace.path, purpose, stale],
  );
  const loaded = useLoaded(
    load,
    useCockpit((state) => state.generation),
  );
  const tasks = Object.values(useCockpit((state) => state.tasks)).filter(
    (task) => task.workspaceId === workspace.id && task.purpose === purpose,
  );
  const within = (column: string): Task[] =>
    tasks
      .filter((task) => standingOf(task).column === column)
      .sort((a, b) => (column === 'done' ? b.updatedAt - a.updatedAt : a.number - b.number));
  return (
    <>
      <div className="row">
        <select
          className="input purpose"
          aria-label="Purpose"
          value={purpose}
          onChange={({ target }) => setPurpose(target.value as Task['purpose'])}
        >
          <option value="work">Work</option>
          <option value="automation">Automation</option>
        </select>
        <button className="button push-right" onClick={() => void openNewGoal(workspace)}>
          <Target />
          New goal…
        </button>
        <button className="button primary" onClick={() => void openNewTask(workspace)}>
          <ListPlus />
          New task…
        </button>
      </div>
      <WhenLoaded loaded={loaded} meanwhile="">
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
    </>
  );
}
