import type { WorkspaceId } from '../../../shared/contract/ids';
import type { Caller } from '../../../shared/contract/origin';
import { stateOf } from '../../../shared/features/sessions/state';
import type { taskCommands } from '../../../shared/features/tasks/commands';
import { refOf, type TaskRecord } from '../../../shared/features/tasks/model';
import { needOf } from '../../../shared/features/tasks/state';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { adapterOf } from '../../agents/registry';
import { toSession } from '../../core/sessions/session-row';
import type { CallContext, HandlersFor } from '../../foundation/api/handlers';
import { canonicalFolder } from '../../foundation/files/canonical-folder';
import type { TaskContext } from './context';
import { isRemote } from './remote-members';
import { refsOf, refuseAutomation } from './change';
import { configure } from './control';
import { checkLinks } from './graph';
import { selectMember, steered } from './select';
import { toTask } from './task-store';

type Commands = Pick<typeof taskCommands, `task.${'create' | 'configure' | 'delete' | 'list' | 'members'}`>;

/** Making, linking and reading tasks. */
export function taskRecordHandlers({ store, workspaces, sessionStore, agents }: TaskContext): HandlersFor<Commands> {
  /** The folder that a caller names, or else that of the workspace that it is kept to. */
  async function folderFor({ workspaceId }: CallContext, given: string | undefined): Promise<string | undefined> {
    if (given === undefined) return workspaceId && workspaces.get(workspaceId).path;
    return workspaces.originOf(await canonicalFolder(given));
  }

  function workspaceAt(cwd: string | undefined): Workspace {
    if (cwd === undefined) throw new CockpitError('INVALID_INPUT', 'Name the workspace’s folder with --cwd.');
    const workspace = workspaces.containing(cwd);
    if (!workspace)
      throw new CockpitError(
        'WORKSPACE_NOT_FOUND',
        `${cwd} is not in a workspace. Add it with: wheelhouse workspace add ${cwd}`,
      );
    return workspace;
  }

  const idsOf = (selectors: string[], workspaceId: WorkspaceId | null): string[] => [
    ...new Set(selectors.filter(Boolean).map((selector) => store.select(selector, workspaceId).id)),
  ];

  function checkCreator(caller: Caller, parent: TaskRecord | null, isLinked: boolean): void {
    if (caller.kind === 'integration' && isLinked)
      throw new CockpitError(
        'FORBIDDEN',
        'An integration creates standalone tasks only: no parent, dependency or coordinator.',
      );
    if (caller.kind === 'agent' && parent?.coordinatorId !== caller.sessionId)
      throw new CockpitError('FORBIDDEN', 'An agent may create only children of a task that it coordinates.');
    if (parent && parent.kind !== 'task')
      throw new CockpitError('TASK_STATE', `${refOf(parent)} is part of a goal, which gets its steps by: task split`);
  }

  return {
    'task.create': async ({ cwd: given, parent: parentSelector, dependencies, coordinator, ...fields }, call) => {
      const folder = await folderFor(call, given);
      const isLinked = parentSelector !== undefined || dependencies.length > 0 || coordinator !== undefined;
      if (isLinked) refuseAutomation(fields, 'parent, dependency or coordinator');
      return store.atOnce(() => {
        const parent = parentSelector === undefined ? null : store.select(parentSelector);
        checkCreator(call.caller, parent, isLinked);
        const cwd = (given === undefined && parent?.cwd) || folder || workspaceAt(folder).path;
        const { id: workspaceId } = workspaces.ensure(cwd);
        const task = store.insert({
          ...fields,
          title: fields.title.trim(),
          workspaceId,
          cwd,
          parentId: parent && store.select(parent.id, workspaceId).id,
          dependencies: idsOf(dependencies, workspaceId),
          coordinatorId:
            coordinator === undefined ? parent?.coordinatorId : selectMember(sessionStore, workspaceId, coordinator).id,
        });
        checkLinks(store, task);
        return toTask(task);
      });
    },

    'task.configure': ({ purpose, coordinator, dependencies, ...input }, { caller }) =>
      store.atOnce(() => {
        const task = steered(store, caller, input);
        const changesLinks = coordinator !== undefined || dependencies !== undefined;
        if (changesLinks && caller.kind !== 'operator')
          throw new CockpitError('FORBIDDEN', 'An integration may change only the purpose.');
        if (changesLinks && task.kind !== 'task')
          throw new CockpitError(
            'TASK_STATE',
            'A goal’s coordinator is its assignee, and its steps keep the order that they were split in.',
          );
        const member = coordinator ? selectMember(sessionStore, task.workspaceId, coordinator) : null;
        const ids = dependencies && idsOf(dependencies, task.workspaceId);
        const said = [
          purpose && `Purpose: ${purpose}`,
          coordinator !== undefined && `Coordinator: ${member?.label ?? 'none'}`,
          ids && `Depends on: ${refsOf(ids.map((id) => store.select(id))) || 'nothing'}`,
        ].filter(Boolean);
        if (said.length === 0)
          throw new CockpitError('INVALID_INPUT', 'Give a purpose, a coordinator or dependencies.');
        const patch = {
          purpose,
          dependencies: ids,
          coordinatorId: coordinator === undefined ? undefined : (member?.id ?? null),
          stall: null,
        };
        if (purpose === 'automation' && isRemote(task.attempt?.sessionId ?? ''))
          refuseAutomation({ purpose }, 'assignee on another host');
        const configured = store.apply(task, configure(task, patch, said.join('\n')));
        checkLinks(store, configured);
        return toTask(configured);
      }),

    'task.delete': ({ task: selector }) => {
      const task = store.select(selector);
      if (task.status === 'open') throw new CockpitError('TASK_STATE', `${refOf(task)} is open. Close it first.`);
      if (task.step)
        throw new CockpitError('TASK_STATE', `${refOf(task)} is a step of a goal, and is deleted only with that goal.`);
      const family = [task, ...store.descendantsOf(task)];
      const needing = family
        .flatMap((each) => store.dependantsOf(each))
        .filter((other) => family.every(({ id }) => id !== other.id));
      if (needing.length > 0) throw new CockpitError('TASK_STATE', `${refsOf(needing)} still depends on it.`);
      store.delete(task);
      return toTask(task);
    },

    'task.list': async ({ cwd, parent, waiting, ...filter }, call) => {
      const folder = await folderFor(call, cwd);
      const workspaceId = folder && (workspaces.containing(folder)?.id ?? '');
      const tasks = store.list({
        ...filter,
        workspaceId,
        parentId: parent === undefined ? undefined : store.select(parent).id,
      });
      return tasks.filter((task) => !waiting || needOf(task) !== null).map(toTask);
    },

    'task.members': async ({ cwd }, call) => {
      const { id, profiles } = workspaceAt(await folderFor(call, cwd));
      const sessions = sessionStore
        .membersOf(id)
        .filter(({ launch }) => adapterOf(launch).conversations)
        .map(toSession);
      return {
        members: sessions.map((each) => ({
          id: each.id,
          ref: each.ref,
          title: each.title,
          agent: each.agent,
          role: each.role,
          state: stateOf(each).word,
        })),
        profiles: (await agents.list())
          .filter(({ name }) => profiles.includes(name))
          .map(({ name, description }) => ({ name, notes: description })),
      };
    },
  };
}
