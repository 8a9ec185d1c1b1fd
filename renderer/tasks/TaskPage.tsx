import { ArrowLeft } from 'lucide-react';
import { useCallback, type ReactElement, type ReactNode } from 'react';
import { hostOf } from '../../shared/contract/ids';
import type { Task, TaskDetail } from '../../shared/features/tasks/model';
import { hasOwnCommit, needIdOf, needOf, standingOf, validResult } from '../../shared/features/tasks/state';
import { FileDiffs } from '../changes/FileDiff';
import { Listed } from '../changes/dialogs';
import { cockpit } from '../cockpit/connection';
import { addSessions, addTasks, useCockpit } from '../cockpit/store';
import { HostLabel } from '../hosts/HostLabel';
import { StaleNotice } from '../hosts/StaleNotice';
import { showSession, showWorkspace } from '../stage/store';
import { PlainText } from '../text/PlainText';
import { Visible } from '../text/Visible';
import { IconButton } from '../ui/IconButton';
import { MenuButton } from '../ui/Menu';
import { useLoaded, WhenLoaded } from '../ui/use-loaded';
import { useWork } from '../ui/use-work';
import { Need } from './Need';
import { TaskIcon } from './TaskIcon';
import { Timeline } from './Timeline';
import { assignAction, mergeAction, taskActions } from './actions';
import { showTask } from './members';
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
  const { tasks, sessions } = useCockpit.getState();
  const relatives = [task.parentId ?? [], task.dependencies].flat().filter((each) => !tasks[each]);
  const people = [task.coordinatorId ?? [], task.review?.reviewerId ?? [], task.workers]
    .flat()
    .filter((each) => !sessions[each]);
  addTasks([
    task,
    ...(await cockpit.call('task.list', { parent: id })),
    ...(await Promise.all(relatives.map((each) => cockpit.call('task.show', { task: each })))),
  ]);
  addSessions(
    (await Promise.all(people.map((session) => cockpit.call('session.show', { session }).catch(() => [])))).flat(),
  );
  return task;
}

function Part({ heading, children }: { heading: string; children: ReactNode[] }): ReactElement | null {
  return children.length === 0 ? null : (
    <section aria-label={heading}>
      <h3>{heading}</h3>
      <ul className="task-list">{children}</ul>
    </section>
  );
}

const bullets = (items: string[]): ReactElement[] =>
  items.map((item, index) => (
    <li key={index} className="bullet">
      <Visible text={item} />
    </li>
  ));

const links = (tasks: Task[]): ReactElement[] =>
  tasks.map((task) => (
    <li key={task.id}>
      <button className="task-link" onClick={() => showTask(task)}>
        <TaskIcon task={task} />
        <span className="muted">{task.ref}</span>
        <span className="truncate">
          <Visible text={task.title} />
        </span>
        <span className="muted push-right">{standingOf(task).word}</span>
      </button>
    </li>
  ));

function Member({ role, id }: { role: string; id: string | null | undefined }): ReactElement | null {
  const session = useCockpit(({ sessions }) => sessions[id ?? '']);
  if (!session) return null;
  return (
    <button className="chip" onClick={() => showSession(session.id)}>
      {role}: <span className="truncate">{session.title}</span>
    </button>
  );
}

function ResultChanges({ task }: { task: Task }): ReactElement {
  const load = useCallback(() => cockpit.call('task.changes', { task: task.id }), [task.id]);
  return (
    <section aria-label="Changes">
      <h3>
        Changes at <code>{task.result?.commit?.slice(0, 8)}</code>
      </h3>
      <WhenLoaded
        loaded={useLoaded(load, `${task.result?.commit} ${task.merged?.commit}`)}
        meanwhile="Reading the changes…"
      >
        {({ files, otherWork }) => (
          <>
            <Listed heading="Other work that a merge would bring along" items={otherWork} />
            {files.length > 0 ? <FileDiffs files={files} /> : <p className="muted">It changes no file.</p>}
          </>
        )}
      </WhenLoaded>
    </section>
  );
}

function Body({ task, detail }: { task: Task; detail: TaskDetail }): ReactElement {
  const all = Object.values(useCockpit((state) => state.tasks)).sort((a, b) => a.number - b.number);
  const need = needOf(task);
  const workerHost = hostOf(task.attempt?.sessionId ?? task.id);
  return (
    <div className="scrolls">
      <div className="task-body">
        <header>
          <h1>
            <Visible text={task.title} />
          </h1>
          <div className="row">
            <span className="chip">
              <TaskIcon task={task} />
              {standingOf(task).word}
            </span>
            <Member role="Assignee" id={task.goal ? null : task.attempt?.sessionId} />
            <HostLabel host={workerHost} />
            <Member role="Reviewer" id={task.review?.reviewerId} />
            <Member role="Coordinator" id={task.coordinatorId} />
          </div>
        </header>
        <StaleNotice host={task.status === 'open' ? workerHost : task.host} effect="Messages and reports wait." />
        {need && (
          <section className="task-need" aria-label="Needs you">
            <Need key={needIdOf(task)} task={task} need={need} />
          </section>
        )}
        {!need && task.stalled && (
          <p className="muted">
            <Visible text={task.stalled} />
          </p>
        )}
        <PlainText text={task.spec} />
        <Part heading="Constraints">
          {bullets([...detail.inheritedConstraints.map((each) => `${each} (inherited)`), ...task.constraints])}
        </Part>
        <Part heading="Acceptance criteria">{bullets(task.criteria)}</Part>
        <Part heading="Part of">{links(all.filter(({ id }) => id === task.parentId))}</Part>
        <Part heading="Depends on">{links(all.filter(({ id }) => task.dependencies.includes(id)))}</Part>
        <Part heading={task.goal ? 'Steps' : 'Tasks within it'}>
          {links(all.filter(({ parentId }) => parentId === task.id))}
        </Part>
        {hasOwnCommit(validResult(task)) && <ResultChanges task={task} />}
        <Timeline task={task} entries={detail.timeline} />
      </div>
    </div>
  );
}

export default function TaskPage({ id }: { id: string }): ReactElement {
  const task = useCockpit(({ tasks }) => tasks[id]);
  const baseBranch = useCockpit(
    ({ worktrees }) => worktrees[task?.result?.worktreeId ?? '']?.baseBranch ?? task?.result?.base?.branch,
  );
  const loaded = useLoaded(
    useCallback(() => loadWhole(id), [id]),
    task,
  );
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
          run={() => showWorkspace(task?.workspaceId ?? null, { kind: 'tasks' })}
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
      <WhenLoaded loaded={loaded} meanwhile="">
        {(detail) => <Body task={task ?? detail} detail={detail} />}
      </WhenLoaded>
    </section>
  );
}
