import { ArrowLeft } from 'lucide-react';
import type { ReactElement } from 'react';
import { participantsOf, type Task, type TaskDetail } from '../../../shared/features/tasks/model';
import { hasDiff, needIdOf, needOf, boardStatusOf, validResult } from '../../../shared/features/tasks/state';
import { hostOf } from '../../../shared/lib/host-ids';
import { showSession } from '../../app';
import { addSessions, addTasks, cockpit, useFetched, useReplica } from '../../data';
import { HostLabel, showWorkspace, StaleNotice } from '../../entities';
import { FileDiffs } from '../../entities/files/FileDiffs';
import {
  Bullets,
  IconButton,
  ItemList,
  MenuButton,
  Part,
  PlainText,
  useWork,
  VirtualList,
  Visible,
  WhenLoaded,
} from '../../ui';
import { Need } from './Need';
import { TaskIcon } from './TaskIcon';
import { Timeline } from './Timeline';
import { assignAction, mergeAction, taskActions } from './actions';
import { showTask } from './page';
import './tasks.css';

const KINDS = {
  task: 'Task',
  goal: 'Goal',
  code: 'Code step',
  'read-only': 'Read-only step',
  integration: 'Integration step',
};

/** The task, with the relatives and sessions that the page names. */
async function loadWhole(id: string): Promise<TaskDetail> {
  const task = await cockpit.call('task.show', { task: id });
  const { tasks, sessions } = useReplica.getState();
  const relatives = [task.parentId ?? [], task.dependencies].flat().filter((each) => !tasks[each]);
  const members = participantsOf(task).filter((each) => !sessions[each]);
  addTasks([
    task,
    ...(await cockpit.call('task.list', { parent: id })),
    ...(await Promise.all(relatives.map((each) => cockpit.call('task.show', { task: each })))),
  ]);
  addSessions(
    (await Promise.all(members.map((session) => cockpit.call('session.show', { session }).catch(() => [])))).flat(),
  );
  return task;
}

function Links({ heading, tasks }: { heading: string; tasks: Task[] }): ReactElement | null {
  if (tasks.length === 0) return null;
  return (
    <Part heading={heading}>
      <VirtualList items={tasks} keyOf={({ id }) => id} rowHeight={32}>
        {(task) => (
          <button className="link-row" onClick={() => showTask(task)}>
            <TaskIcon task={task} />
            <span className="muted">{task.ref}</span>
            <span className="truncate">
              <Visible text={task.title} />
            </span>
            <span className="muted push-right">{boardStatusOf(task).word}</span>
          </button>
        )}
      </VirtualList>
    </Part>
  );
}

function Member({ role, id }: { role: string; id: string | null | undefined }): ReactElement | null {
  const session = useReplica(({ sessions }) => sessions[id ?? '']);
  if (!session) return null;
  return (
    <button className="chip" onClick={() => showSession(session.id)}>
      {role}: <span className="truncate">{session.title}</span>
    </button>
  );
}

function ResultChanges({ task }: { task: Task }): ReactElement {
  const changes = useFetched(['task.changes', task.id, task.result?.id, task.merged?.commit], () =>
    cockpit.call('task.changes', { task: task.id }),
  );
  return (
    <section aria-label="Changes">
      <h3>
        {task.result?.snapshots ? (
          'Changes in your checkout since it was assigned'
        ) : (
          <>
            Changes at <code>{task.result?.commit?.slice(0, 8)}</code>
          </>
        )}
      </h3>
      <WhenLoaded query={changes} loadingText="Reading the changes…">
        {({ files, otherWork }) => (
          <>
            <ItemList heading="Other work that a merge would bring along" items={otherWork} />
            {files.length > 0 ? <FileDiffs files={files} /> : <p className="muted">It changes no file.</p>}
          </>
        )}
      </WhenLoaded>
    </section>
  );
}

function Body({ task, detail }: { task: Task; detail: TaskDetail }): ReactElement {
  const all = Object.values(useReplica((state) => state.tasks)).sort((a, b) => a.number - b.number);
  const need = needOf(task);
  const workerHost = hostOf(task.attempt?.sessionId ?? task.id);
  return (
    <div className="scrolls">
      <div className="page-body">
        <header>
          <h1>
            <Visible text={task.title} />
          </h1>
          <div className="row">
            <span className="chip">
              <TaskIcon task={task} />
              {boardStatusOf(task).word}
            </span>
            <Member role="Assignee" id={task.goal ? null : task.attempt?.sessionId} />
            <HostLabel host={workerHost} />
            <Member role="Reviewer" id={task.review?.reviewerId} />
            <Member role="Coordinator" id={task.coordinatorId} />
          </div>
        </header>
        <StaleNotice host={task.status === 'open' ? workerHost : task.host} effect="Messages and reports wait." />
        {need && (
          <section className="callout" aria-label="Needs you">
            <Need key={needIdOf(task)} task={task} need={need} />
          </section>
        )}
        {!need && task.stalled && (
          <p className="muted">
            <Visible text={task.stalled} />
          </p>
        )}
        <PlainText text={task.spec} />
        {task.reference && (
          <Part heading="Reference">
            <PlainText text={task.reference} />
          </Part>
        )}
        <Bullets
          heading="Constraints"
          items={[...detail.inheritedConstraints.map((each) => `${each} (inherited)`), ...task.constraints]}
        />
        <Bullets heading="Acceptance criteria" items={task.criteria} />
        <Links heading="Part of" tasks={all.filter(({ id }) => id === task.parentId)} />
        <Links heading="Depends on" tasks={all.filter(({ id }) => task.dependencies.includes(id))} />
        <Links
          heading={task.goal ? 'Steps' : 'Tasks within it'}
          tasks={all.filter(({ parentId }) => parentId === task.id)}
        />
        {hasDiff(validResult(task)) && <ResultChanges task={task} />}
        <Timeline task={task} entries={detail.timeline} />
      </div>
    </div>
  );
}

export default function TaskPage({ id }: { id: string }): ReactElement {
  const task = useReplica(({ tasks }) => tasks[id]);
  const baseBranch = useReplica(
    ({ worktrees }) => worktrees[task?.result?.worktreeId ?? '']?.baseBranch ?? task?.result?.base?.branch,
  );
  const loaded = useFetched(['task', id], () => loadWhole(id), {
    staleAfter: (event) => (event.type === 'task.saved' ? event.task.id === id : event.type === 'task.removed'),
  });
  const { busy, failure, run } = useWork();
  const next =
    task &&
    (task.status === 'open' && !task.attempt && !task.step ? assignAction(task) : mergeAction(task, baseBranch));
  return (
    <section className="sheet" aria-label={`Task ${task?.ref ?? ''}`}>
      <header className="bar">
        <IconButton
          label="Back to the board"
          icon={ArrowLeft}
          run={() => showWorkspace(task?.workspaceId ?? null, 'tasks')}
        />
        {task && (
          <>
            <h2>
              {task.purpose === 'automation' ? 'Automation' : KINDS[task.kind]} {task.ref}
            </h2>
            <span className="muted">Revision {task.revision}</span>
            <div className="row push-right">
              {next && (
                <button className="button primary" aria-disabled={busy} onClick={() => run(next.run)}>
                  <next.icon />
                  {next.label}
                </button>
              )}
              <MenuButton label="Task actions" actions={() => taskActions(task)} />
            </div>
          </>
        )}
      </header>
      {failure && <p className="notice">{failure}</p>}
      <WhenLoaded query={loaded}>{(detail) => <Body task={task ?? detail} detail={detail} />}</WhenLoaded>
    </section>
  );
}
