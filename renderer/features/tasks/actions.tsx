import {
  CirclePause,
  CirclePlay,
  CircleX,
  Eye,
  GitMerge,
  ListPlus,
  PenLine,
  RotateCcw,
  Settings2,
  Trash2,
  UserRoundPlus,
} from 'lucide-react';
import { useRef, useState, type ReactElement } from 'react';
import { ASK_MODE } from '../../../shared/features/agents/model';
import { canDo, isRunning } from '../../../shared/features/sessions/model';
import type { Task, TaskChanges } from '../../../shared/features/tasks/model';
import { hasOwnCommit, isInReview, noteToUpdate, validResult } from '../../../shared/features/tasks/state';
import type { InputOf } from '../../../shared/protocol/commands';
import { toFailure } from '../../../shared/protocol/errors';
import { askForText, cockpit, openForm, useField, useReplica } from '../../data';
import { AgentHealth, showWorkspace, useAgent, useLaunchable } from '../../entities';
import {
  confirmChoice,
  confirmDanger,
  FormDialog,
  ItemList,
  openDialog,
  reasonIn,
  Select,
  TextField,
  useShown,
  type Action,
} from '../../ui';
import { openNewTask, useLinks, useTaskFields } from './NewTaskDialog';
import { useMembers, useRemoteMembers } from './members';

/** Names the task as the operator saw it, so that nothing is done to one that has changed since. */
const asSeen = ({ id, revision }: Task): { task: string; revision: number } => ({ task: id, revision });

function MemberDialog({
  task,
  verb,
  note,
}: {
  task: Task;
  verb: 'assign' | 'request-review';
  note?: string;
}): ReactElement {
  const [here, elsewhere] = [useMembers(task.workspaceId), useRemoteMembers(task)];
  const members = verb === 'assign' ? [...here, ...elsewhere] : here.filter(([id]) => !task.workers.includes(id));
  const workspace = useReplica(({ workspaces }) => workspaces[task.workspaceId ?? '']);
  // With nobody to choose, it starts someone.
  const newcomers = useLaunchable(task.host).map(([name, label]): [string, string] => [name, `A new ${label}`]);
  const [isStarting] = useState(members.length === 0 && workspace !== undefined);
  const choices = isStarting ? newcomers : members;
  const [chosen, setChosen] = useState<string>();
  const session = chosen ?? choices[0]?.[0];
  const agent = useAgent(session ?? '', task.host);
  const started = useRef<Record<string, string>>({});
  const [title, label] =
    verb === 'assign' ? [`Assign ${task.ref}`, 'Assign'] : [`Have ${task.ref} reviewed`, 'Request review'];
  async function start(name: string, cwd: string): Promise<string> {
    const mode = agent?.canAsk ? ASK_MODE : undefined;
    // A second try after a refusal starts no second session.
    return (started.current[name] ??= (await cockpit.at(task.host).call('session.new', { agent: name, cwd, mode })).id);
  }
  async function run(): Promise<void> {
    const id = isStarting && workspace ? await start(session ?? '', workspace.path) : session;
    await cockpit.call(`task.${verb}`, { ...asSeen(task), session: id ?? '' });
  }
  return (
    <FormDialog title={title} submit={{ label, run, disabled: !session }}>
      {note && <p className="muted">{note}</p>}
      {session ? (
        <Select label="Session" value={session} choices={choices} onChange={setChosen} />
      ) : (
        <p className="muted">
          No {verb === 'assign' ? '' : 'other '}agent runs in this workspace, and none can be started there.
        </p>
      )}
      {isStarting && <AgentHealth names={[session]} host={task.host} />}
      {elsewhere.some(([id]) => id === session) && (
        <p className="muted">The commits that its clone lacks are sent there, and its result’s commits come back.</p>
      )}
      {verb === 'assign' && task.attempt && (
        <p className="muted">This replaces the present attempt, and voids its result.</p>
      )}
    </FormDialog>
  );
}

function ReviseDialog({ task }: { task: Task }): ReactElement {
  const { description, fields } = useTaskFields(task);
  const [note, setNote] = useField('note', '');
  const changed = Object.fromEntries(
    Object.entries(description).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(task[name as keyof typeof description]),
    ),
  );
  const run = (): Promise<unknown> =>
    cockpit.call('task.revise', { ...asSeen(task), ...changed, note: note.trim() || undefined });
  return (
    <FormDialog
      title={`Revise ${task.ref}`}
      submit={{ label: 'Revise', run, disabled: !note.trim() && Object.keys(changed).length === 0 }}
    >
      {task.result && (
        <p className="muted">This voids its result{task.status === 'accepted' && ', and opens it again'}.</p>
      )}
      <TextField label="What must change" rows={3} value={note} onChange={setNote} autoFocus />
      {fields}
    </FormDialog>
  );
}

function ConfigureDialog({ task }: { task: Task }): ReactElement {
  const { links, fields } = useLinks(task.workspaceId, task);
  const { coordinatorId, ...rest } = links;
  const coordinator = coordinatorId === task.coordinatorId ? undefined : (coordinatorId ?? '');
  const run = (): Promise<unknown> => cockpit.call('task.configure', { ...asSeen(task), ...rest, coordinator });
  return (
    <FormDialog title={`Configure ${task.ref}`} submit={{ label: 'Save', run }}>
      {fields}
    </FormDialog>
  );
}

function RetryStepDialog({ task, step }: { task: Task; step: NonNullable<Task['step']> }): ReactElement {
  const profiles = useReplica(({ workspaces }) => workspaces[task.workspaceId ?? '']?.profiles) ?? [];
  const keepsResult = validResult(task) !== null && task.review?.verdict !== 'changes';
  const [worker, setWorker] = useState(keepsResult ? '' : step.worker);
  const [reviewer, setReviewer] = useState(step.reviewer);
  const choices = (own: string): [string, string][] =>
    [...new Set([own, ...profiles])].map((name) => [name, `A new ${name}`]);
  const run = (): Promise<unknown> =>
    cockpit.call('task.retry', { ...asSeen(task), worker: worker || undefined, reviewer });
  return (
    <FormDialog title={`Retry ${task.ref}`} submit={{ label: 'Retry', run }}>
      <div className="two-columns">
        <Select
          label="Worker"
          value={worker}
          onChange={setWorker}
          choices={keepsResult ? [['', 'Keep its result'], ...choices(step.worker)] : choices(step.worker)}
        />
        <Select label="Reviewer" value={reviewer} onChange={setReviewer} choices={choices(step.reviewer)} />
      </div>
      <p className="muted">A new worker starts afresh. The earlier sessions and their worktree stay.</p>
    </FormDialog>
  );
}

function confirmClose(task: Task): Promise<void> {
  return askForText({
    owner: task.id,
    title: `Close ${task.ref}?`,
    note: 'Its open children close with it. No terminal is stopped, and you can open it again.',
    label: 'Why (optional)',
    optional: true,
    submit: 'Close task',
    run: (note) => cockpit.call('task.close', { ...asSeen(task), note: note || undefined }),
  });
}

const confirmDelete = ({ id, ref, workspaceId }: Task): Promise<void> =>
  confirmDanger(
    `Delete ${ref}?`,
    'Its record and timeline are deleted, with those of its children. No session, file or worktree is touched.',
    'Delete',
    () => cockpit.call('task.delete', { task: id }).then(() => showWorkspace(workspaceId, 'tasks')),
  );

export const acceptTask = (task: Task): Promise<Task> =>
  cockpit.call('task.accept', {
    ...asSeen(task),
    result: task.result?.id ?? '',
    commit: task.result?.commit ?? undefined,
  });

export const assignAction = (task: Task): Action => ({
  label: 'Assign…',
  icon: UserRoundPlus,
  run: () => openDialog(<MemberDialog task={task} verb="assign" />),
});
export const reviseAction = (task: Task): Action => ({
  label: 'Revise…',
  icon: PenLine,
  run: () => openForm(<ReviseDialog task={task} />, { owner: task.id, name: 'revision' }),
});

function SessionEndedDialog({ task }: { task: Task }): ReactElement {
  const session = useReplica(({ sessions }) => sessions[task.attempt?.sessionId ?? '']);
  const [resumable] = useState(session && canDo(session, 'resume') ? session : undefined);
  if (!resumable) return <MemberDialog task={task} verb="assign" note="Its session has ended, so it needs another." />;
  async function resumeAndRetry(id: string): Promise<void> {
    if (session && !isRunning(session)) await cockpit.call('session.resume', { session: id });
    await cockpit.call('task.retry', asSeen(task));
  }
  return (
    <FormDialog
      title={`Retry ${task.ref}`}
      submit={{ label: 'Resume and retry', busyLabel: 'Resuming…', run: () => resumeAndRetry(resumable.id) }}
      alternative={{ label: 'Assign to another…', run: async () => void (await assignAction(task).run()) }}
    >
      <p className="muted">Its session, “{resumable.title}”, has ended.</p>
    </FormDialog>
  );
}

export function retryAction(task: Task): Action {
  const { step } = task;
  if (step)
    return { label: 'Retry…', icon: RotateCcw, run: () => openDialog(<RetryStepDialog task={task} step={step} />) };
  const run = (): Promise<unknown> =>
    cockpit.call('task.retry', asSeen(task)).catch((error: unknown) => {
      if (!['SESSION_ENDED', 'SESSION_NOT_FOUND'].includes(toFailure(error).code)) throw error;
      return openDialog(<SessionEndedDialog task={task} />);
    });
  return { label: isInReview(task) ? 'Withdraw the review' : 'Retry', icon: RotateCcw, run };
}

async function merge(input: InputOf<'task.merge'>): Promise<void> {
  await cockpit.call('task.merge', input).catch((error: unknown) => {
    const { code, message } = toFailure(error);
    if (code !== 'CONFLICT_MARKERS') throw error;
    void confirmDanger('Merge it with conflict markers?', reasonIn(message), 'Merge anyway', () =>
      cockpit.call('task.merge', { ...input, allowMarkers: true }),
    );
  });
}

function OtherWorkDialog(props: { task: Task; label: string; changes: TaskChanges }): ReactElement {
  const { task, label, changes } = props;
  const [{ head, otherWork, fingerprint }, act] = useShown(changes, () =>
    cockpit.call('task.changes', { task: task.id }),
  );
  const run = act(() => merge({ task: task.id, commit: head, fingerprint }));
  return (
    <FormDialog title={`${label}?`} submit={{ label: 'Merge all of it', busyLabel: 'Merging…', danger: true, run }}>
      <p className="muted">The branch of {task.ref} holds more than its own work, and a merge takes all of it.</p>
      <ItemList heading="Other work" items={otherWork} />
    </FormDialog>
  );
}

const offerToSendBack = (task: Task, base: string, refusal: string): Promise<void> =>
  confirmChoice(
    `Send ${task.ref} back?`,
    `${refusal.split(' Send it back')[0]} Its agent will merge ${base} and report a new result, for you to accept.`,
    {
      label: 'Send it back',
      run: () => cockpit.call('task.revise', { ...asSeen(task), note: noteToUpdate(task, base) }),
    },
  );

/** Null when there is nothing to merge. */
export function mergeAction(task: Task, baseBranch: string | null | undefined): Action | null {
  const { id, status, result, merged, step } = task;
  if (status !== 'accepted' || !hasOwnCommit(result) || !baseBranch || merged || step) return null;
  const label = `Merge into ${baseBranch}`;
  const run = (): Promise<unknown> =>
    merge({ task: id, commit: result?.commit ?? undefined }).catch(async (error: unknown) => {
      const { code, message } = toFailure(error);
      if (code === 'MERGE_CONFLICT' || code === 'NOT_FAST_FORWARD') return offerToSendBack(task, baseBranch, message);
      if (code !== 'OTHER_WORK') throw error;
      const changes = await cockpit.call('task.changes', { task: id });
      return openDialog(<OtherWorkDialog task={task} label={label} changes={changes} />);
    });
  return { label, icon: GitMerge, run };
}

export function taskActions(task: Task): Action[] {
  const { status, step, attempt, paused, kind, purpose } = task;
  const workspace = useReplica.getState().workspaces[task.workspaceId ?? ''];
  const control = (verb: 'pause' | 'resume' | 'reopen') => () => cockpit.call(`task.${verb}`, asSeen(task));
  const offered: (Action | false | null | undefined)[] =
    status === 'open'
      ? [
          !step && assignAction(task),
          reviseAction(task),
          purpose === 'work' &&
            validResult(task) && {
              label: 'Request a review…',
              icon: Eye,
              run: () => openDialog(<MemberDialog task={task} verb="request-review" />),
            },
          (attempt ?? step) && retryAction(task),
          paused
            ? { label: 'Resume', icon: CirclePlay, run: control('resume') }
            : { label: 'Pause', icon: CirclePause, run: control('pause') },
          kind === 'task' &&
            purpose === 'work' &&
            workspace && { label: 'New task within it…', icon: ListPlus, run: () => openNewTask(workspace, task) },
          kind === 'task' && {
            label: 'Configure…',
            icon: Settings2,
            run: () => openDialog(<ConfigureDialog task={task} />),
          },
          { label: 'Close…', icon: CircleX, run: () => confirmClose(task) },
        ]
      : [
          status === 'closed' ? { label: 'Reopen', icon: RotateCcw, run: control('reopen') } : reviseAction(task),
          !step && { label: 'Delete…', icon: Trash2, run: () => confirmDelete(task) },
        ];
  return offered.filter((action) => !!action);
}
