import { CockpitError } from '../../../shared/contract/errors';
import type { Integration } from '../../../shared/features/integrations/model';
import type { Task } from '../../../shared/features/tasks/model';
import type { SessionRow } from '../../core/sessions/session-row';
import type { SessionStore } from '../../core/sessions/session-store';
import { canonicalFolder } from '../../core/workspaces/folders';
import type { Workspaces } from '../../core/workspaces/workspaces';
import type { CallContext, Handlers } from '../../foundation/api/handlers';
import { isWithin } from '../../foundation/files/files';
import type { Integrations } from './integrations';

type SessionHandlers = Pick<Handlers, `session.${'new' | 'list' | 'show' | 'read' | 'resume'}`>;

/** The session commands that integrations may call, kept to their workspace and launch profiles. */
export function fenceSessions(
  open: SessionHandlers,
  integrations: Integrations,
  store: SessionStore,
  workspaces: Workspaces,
): SessionHandlers {
  const integrationOf = ({ caller }: CallContext): Integration | null =>
    caller.kind === 'integration' ? integrations.active(caller.id) : null;

  function checkLaunch({ profiles, workspaceId }: Integration, agent: string, cwd: string): void {
    const roots = profiles.find(({ name }) => name === agent)?.roots ?? [];
    const origin = workspaces.originOf(cwd);
    if (roots.some((root) => isWithin(root, origin)) && workspaces.containing(cwd)?.id === workspaceId) return;
    throw new CockpitError(
      'FORBIDDEN',
      `This integration may not start "${agent}" there. Its capabilities list what it may.`,
    );
  }

  function own<Input extends { session: string }>(
    input: Input,
    context: CallContext,
    check?: (integration: Integration, row: SessionRow) => void,
  ): Input {
    const integration = integrationOf(context);
    if (!integration) return input;
    const row = store.selectIn(integration.workspaceId, input.session);
    check?.(integration, row);
    return { ...input, session: row.id };
  }

  return {
    'session.new': async (input, context) => {
      const integration = integrationOf(context);
      if (!integration) return open['session.new'](input, context);
      if (input.mode)
        throw new CockpitError('FORBIDDEN', 'An integration cannot choose a mode. Its launch profile does.');
      const cwd = await canonicalFolder(input.cwd);
      checkLaunch(integration, input.agent, cwd);
      return open['session.new']({ ...input, cwd }, context);
    },
    'session.list': async (input, context) => {
      const integration = integrationOf(context);
      const sessions = await open['session.list'](input, context);
      return integration ? sessions.filter(({ workspaceId }) => workspaceId === integration.workspaceId) : sessions;
    },
    'session.show': (input, context) => open['session.show'](own(input, context), context),
    'session.read': (input, context) => open['session.read'](own(input, context), context),
    'session.resume': (input, context) =>
      open['session.resume'](
        own(input, context, (integration, { agent, cwd }) => checkLaunch(integration, agent, cwd)),
        context,
      ),
  };
}

type TaskVerbs = Pick<Handlers, `task.${'assign' | 'revise' | 'configure' | 'comment' | 'answer'}`>;

/** A verb gives its task back, which tells an integration that may not read tasks only how the task now stands. */
export function fenceTasks(open: TaskVerbs, integrations: Integrations): TaskVerbs {
  const unsaid = {
    title: '',
    spec: '',
    constraints: [],
    criteria: [],
    questions: [],
    plan: null,
    result: null,
    review: null,
    held: null,
    stalled: null,
  };
  const fenced =
    <Input>(verb: (input: Input, context: CallContext) => Task | Promise<Task>) =>
    async (input: Input, context: CallContext): Promise<Task> => {
      const { caller } = context;
      const mayRead = caller.kind !== 'integration' || integrations.active(caller.id).permissions.includes('task.read');
      const task = await verb(input, context);
      return mayRead ? task : { ...task, ...unsaid, attempt: task.attempt && { ...task.attempt, note: null } };
    };
  return {
    'task.assign': fenced(open['task.assign']),
    'task.revise': fenced(open['task.revise']),
    'task.configure': fenced(open['task.configure']),
    'task.comment': fenced(open['task.comment']),
    'task.answer': fenced(open['task.answer']),
  };
}
