import { sessionIdOf } from '../../../shared/contract/origin';
import type { taskCommands } from '../../../shared/features/tasks/commands';
import { refOf, type Task, type TaskEntry, type TaskRecord } from '../../../shared/features/tasks/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { AssigneeCommands } from './assignee-handlers';
import { refsOf, type Change, type Relatives } from './change';
import type { TaskContext } from './context';
import * as control from './control';
import * as exchange from './exchange';
import { byCaller, selectMember, steered } from './select';
import { toTask } from './task-store';

type Elsewhere = 'create' | 'configure' | 'delete' | 'list' | 'members' | 'split' | 'retry';
type Commands = Omit<typeof taskCommands, 'goal.create' | `task.${Elsewhere}` | keyof AssigneeCommands>;

/** The verbs of the operator, a coordinator and a reviewer. */
export function taskVerbHandlers({ store, sessionStore, worktrees, ownWork }: TaskContext): HandlersFor<Commands> {
  const apply = (task: TaskRecord, verb: (task: TaskRecord, relatives: Relatives) => Change): Task =>
    toTask(store.apply(task, verb(task, store.relativesOf(task))));

  const closingOf = (task: TaskRecord): TaskEntry | undefined =>
    store.timeline(task).findLast(({ kind }) => kind === 'close');

  return {
    'task.assign': async (input, { caller }) => {
      const { id } = selectMember(sessionStore, steered(store, caller, input).workspaceId, input.session);
      const start = await ownWork.startIn(sessionStore.select(id).cwd);
      return store.atOnce(() => {
        const task = steered(store, caller, input);
        if (task.step)
          throw new CockpitError(
            'TASK_STATE',
            `${refOf(task)} is a step, which gets its own session. Retry it instead.`,
          );
        const member = selectMember(sessionStore, task.workspaceId, input.session);
        for (const step of task.goal ? store.descendantsOf(task) : [])
          store.apply(step, { patch: { coordinatorId: member.id } });
        return apply(task, (_task, relatives) =>
          byCaller(caller, control.assign(task, relatives, { ...member, start })),
        );
      });
    },
    'task.revise': ({ task: selector, revision, ...edits }, { caller }) =>
      store.atOnce(() => {
        const before = steered(store, caller, { task: selector, revision });
        if (
          caller.kind !== 'operator' &&
          before.constraints.some((each) => edits.constraints?.includes(each) === false)
        )
          throw new CockpitError('FORBIDDEN', 'Only the operator may remove a constraint.');
        const revised = apply(before, (task, relatives) =>
          byCaller(caller, control.revise(task, relatives, edits, caller.kind === 'operator')),
        );
        const added = revised.constraints.filter((each) => !before.constraints.includes(each));
        const note = `It inherits new constraints from ${revised.ref}:\n${added.map((each) => `- ${each}`).join('\n')}`;
        for (const child of added.length > 0 ? store.descendantsOf(revised) : [])
          if (child.status === 'open' && child.attempt && !child.held)
            apply(child, (task, relatives) => control.revise(task, relatives, { note }, false));
        return revised;
      }),
    'task.request-review': (input, { caller }) =>
      apply(steered(store, caller, input), (task, relatives) => {
        if (task.step && caller.kind !== 'operator')
          throw new CockpitError(
            'FORBIDDEN',
            'A step gets an independent reviewer by itself. For another one, retry it with "reviewer".',
          );
        return control.requestReview(task, relatives, selectMember(sessionStore, task.workspaceId, input.session));
      }),
    'task.pause': (input, { caller }) => apply(steered(store, caller, input), (task) => control.setPaused(task, true)),
    'task.resume': (input, { caller }) =>
      apply(steered(store, caller, input), (task) => control.setPaused(task, false)),
    'task.close': (input, { caller }) =>
      store.atOnce(() => {
        const task = steered(store, caller, input);
        const building = store
          .dependantsOf(task)
          .filter(
            ({ step, kind, status, attempt }) => step && kind !== 'integration' && status !== 'closed' && attempt,
          );
        if (building.length > 0)
          throw new CockpitError('TASK_STATE', `${refsOf(building)} builds on its work. Close that first.`);
        const change = control.close(task, input.note ?? '');
        for (const child of store.descendantsOf(task).filter(({ status }) => status === 'open'))
          store.apply(child, control.close(child, `With ${refOf(task)}`, change.entry?.id));
        return apply(task, () => change);
      }),
    'task.reopen': (input, { caller }) =>
      store.atOnce(() => {
        const task = apply(steered(store, caller, input), control.reopen);
        for (const child of store.descendantsOf(task))
          if (child.status === 'closed' && closingOf(child)?.replyTo === closingOf(task)?.id)
            apply(child, control.reopen);
        return task;
      }),
    'task.comment': ({ task: selector, text }, { caller }) =>
      apply(store.select(selector), (task) => exchange.comment(task, text, sessionIdOf(caller))),

    'task.review': (input, { caller }) =>
      apply(store.select(input.task), (task) => exchange.giveVerdict(task, sessionIdOf(caller) ?? '', input)),

    'task.answer': ({ task: selector, question, text }) =>
      apply(store.select(selector), (task) => exchange.answer(task, question, text)),
    'task.approve-plan': ({ task: selector, plan, note }) =>
      apply(store.select(selector), (task) => exchange.decidePlan(task, plan, 'approved', note)),
    'task.reject-plan': ({ task: selector, plan, note }) =>
      apply(store.select(selector), (task) => exchange.decidePlan(task, plan, 'rejected', note)),
    'task.accept': (input, { caller }) =>
      apply(steered(store, caller, input), (task, relatives) =>
        control.accept(task, relatives, input.result, input.commit),
      ),

    'task.changes': ({ task }) => ownWork.changes(store.select(task)),
    'task.merge': ({ task: selector, ...seen }) =>
      worktrees.oneAtATime(worktrees.git(store.select(selector).cwd), async () => {
        const task = store.select(selector);
        if (task.status !== 'accepted')
          throw new CockpitError('TASK_STATE', `${refOf(task)} is ${task.status}. Accept it first.`);
        const merged = await ownWork.merge(task, seen);
        return apply(task, () => ({
          patch: { merged },
          entry: { kind: 'merge', text: `Into ${merged.branch}, now at ${merged.commit}` },
        }));
      }),
  };
}
