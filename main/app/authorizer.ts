import { mayCall, type Command, type Scope } from '../../shared/contract/command';
import { fieldsOf, mapIds } from '../../shared/contract/fields';
import type { WorkspaceId } from '../../shared/contract/ids';
import { deviceOf, isSentBy, sessionIdOf, type Caller } from '../../shared/contract/origin';
import type { Integration } from '../../shared/features/integrations/model';
import { refOf } from '../../shared/features/tasks/model';
import { CockpitError } from '../../shared/protocol/errors';
import type { CockpitEvent } from '../../shared/protocol/events';
import type { Call } from '../../shared/protocol/messages';
import { Snapshot } from '../../shared/protocol/replica';
import type { FeatureContext } from '../core/feature';
import { sessionFeature } from '../core/sessions/feature';
import { turnFeature } from '../core/turns/feature';
import { workspaceFeature } from '../core/workspaces/feature';
import { backgroundFeature } from '../features/background/feature';
import { taskFeature } from '../features/tasks/feature';
import type { Admission, Authority, ParsedCall } from '../foundation/api/dispatcher';
import type { CallContext, Peer } from '../foundation/api/handlers';
import { canonicalFolder } from '../foundation/files/canonical-folder';
import { ApprovalsOnly } from '../remote/devices/approvals-only';
import { deviceFeature } from '../remote/devices/feature';
import { hostFeature } from '../remote/hosts/feature';
import { integrationFeature } from '../remote/integrations/feature';

const forbidden = (message: string): CockpitError => new CockpitError('FORBIDDEN', message);

const inNoWorkspace = (): CockpitError =>
  forbidden('Wheelhouse cannot tell which session you are, or it is in no workspace.');

interface Confinement {
  caller: Caller;
  scope: Scope;
  workspaceId: WorkspaceId | undefined;
}

function whyNot(name: string, { callers = ['operator'], permission, devices }: Command, caller: Caller): string {
  const { kind } = caller;
  if (devices === 'none' && deviceOf(caller))
    return `A paired device may not call ${name}. Do that on the computer that runs Wheelhouse.`;
  if (kind === 'integration' && permission) return `This integration lacks the permission ${permission}.`;
  const who = callers.length > 0 ? `the ${callers.join(' or ')}` : 'an integration';
  const advice = kind === 'agent' && callers.length > 0 ? ' Run it from a terminal outside Wheelhouse’s sessions.' : '';
  return `Only ${who} may call ${name}.${advice}`;
}

/** The one place that enforces who may call a command, and on which records. It goes by the declarations alone. */
export class Authorizer implements Authority {
  readonly #limited = new WeakMap<Peer, ApprovalsOnly>();

  constructor(private readonly use: FeatureContext['use']) {}

  admit({ name, host, input }: Call, command: Command, { caller, peer }: CallContext): Admission {
    const permissions = this.#integration(caller)?.permissions ?? [];
    if (!mayCall(command, caller, permissions)) throw forbidden(whyNot(name, command, caller));
    if (host && (caller.kind !== 'operator' || this.use(hostFeature).inboundLinks.includes(peer)))
      throw forbidden('Only this cockpit’s own operator may reach its hosts.');
    const device = deviceOf(caller);
    if (caller.kind === 'operator' && !device) return { peer };
    const redact = (output: unknown): unknown => command.redact?.(output, caller, permissions) ?? output;
    if (!device || !this.use(deviceFeature).devices.active(device.id).approvalsOnly) return { peer, result: redact };

    const limits = command.limitedDevices;
    if (!limits) throw forbidden(`This device is limited to approvals, and may not call ${name}.`);
    if (limits.accepts?.safeParse(input).success === false)
      throw forbidden('This device is limited to approvals. It allows a request only as it was asked, and only once.');
    const limited = this.#limited.get(peer) ?? new ApprovalsOnly(peer);
    this.#limited.set(peer, limited);
    return {
      peer: limited,
      result: (output) =>
        limits.sees(command.output === Snapshot ? limited.snapshot(output as Snapshot) : redact(output)),
    };
  }

  withinScope(call: ParsedCall, context: CallContext): unknown {
    const isConfined = context.caller.kind !== 'operator' && call.command.scope !== 'caller';
    return isConfined ? this.#confined(call, context) : call.handler(call.input as never, context);
  }

  /** An integration hears of what it could also ask for: its own workspace's tasks, sessions and turns. */
  eventFilter(caller: Caller): (event: CockpitEvent) => boolean {
    const integration = this.#integration(caller);
    if (!integration) return () => true;
    const { permissions, workspaceId } = integration;
    if (!permissions.includes('events.read'))
      throw forbidden('This integration no longer has the permission events.read.');
    return (event) => {
      if (event.type === 'task.saved' || event.type === 'task.removed')
        return permissions.includes('task.read') && ('task' in event ? event.task : event).workspaceId === workspaceId;
      if (event.type === 'turn.saved') {
        const session = this.use(sessionFeature).sessionStore.find(event.turn.sessionId);
        if (!permissions.includes('turn.read') || session?.workspaceId !== workspaceId) return false;
        return isSentBy(event.turn, caller) || this.use(integrationFeature).reach.includes(integration, session);
      }
      if (event.type !== 'session.saved' && event.type !== 'session.removed') return false;
      return (
        permissions.includes('session.read') && ('session' in event ? event.session : event).workspaceId === workspaceId
      );
    };
  }

  /** Undefined for the operator, and for an agent that is in none. */
  workspaceOf(caller: Caller): WorkspaceId | undefined {
    if (caller.kind !== 'agent') return this.#integration(caller)?.workspaceId;
    return this.use(sessionFeature).sessionStore.find(caller.sessionId)?.workspaceId ?? undefined;
  }

  /** Each id in the input is replaced by that of the record in scope that it means, and a list keeps only such records. */
  async #confined({ command, input: given, handler }: ParsedCall, context: CallContext): Promise<unknown> {
    const { caller } = context;
    const { scope = 'workspace' } = command;
    for (const [field, { operatorOnly }] of fieldsOf(command.input))
      if (operatorOnly && given[field]) throw forbidden(`Only the operator may give "${field}".`);
    const workspaceId = scope === 'own' ? undefined : this.workspaceOf(caller);
    const confinement = { caller, scope, workspaceId };
    const input: Record<string, unknown> = {
      ...mapIds(command.input, given, (id, kind) => this.#select(kind, id, confinement)),
    };
    // A session outside any workspace can still work on another cockpit's task.
    if (!workspaceId && scope !== 'own' && scope !== 'assigned') throw inNoWorkspace();
    const folders = fieldsOf(command.input).filter(([, { cli }]) => cli === 'path' || cli === 'here');
    for (const [field] of workspaceId ? folders : []) {
      if (typeof input[field] === 'string') input[field] = await this.#folder(input[field], confinement);
    }
    if (scope === 'launchable') this.#checkLaunch(caller, input);
    const output = await handler(input as never, { ...context, workspaceId });
    // What is listed of one session is in scope with it.
    if (!Array.isArray(output) || (scope === 'reachable' && input.session)) return output;
    return output.filter((item: { askedBy?: unknown; workspaceId?: unknown }) =>
      scope === 'own' ? !('askedBy' in item) || item.askedBy === sessionIdOf(caller) : item.workspaceId === workspaceId,
    );
  }

  #select(kind: string, selector: string, confinement: Confinement): string {
    if (kind === 'task') return this.#task(selector, confinement);
    if (kind === 'session') return this.#session(selector, confinement);
    if (kind === 'turn') return this.#turn(selector, confinement);
    const { jobs, runs, schedules, operations } = this.use(backgroundFeature);
    const records = { job: jobs, run: runs, schedule: schedules, operation: operations }[kind]?.records;
    if (!records) throw forbidden(`Only the operator may name a ${kind}.`);
    const { id, askedBy } = kind === 'schedule' ? schedules.select(selector) : records.get(selector);
    if (askedBy === null || askedBy !== sessionIdOf(confinement.caller)) throw records.notFound(selector);
    return id;
  }

  #session(selector: string, { caller, scope, workspaceId }: Confinement): string {
    const session = this.use(sessionFeature).sessionStore.selectIn(workspaceId ?? '', selector);
    const integration = this.#integration(caller);
    if (integration && ['reachable', 'sent', 'managed'].includes(scope))
      this.use(integrationFeature).reach.require(integration, session);
    return session.id;
  }

  #turn(id: string, confinement: Confinement): string {
    const { caller, scope, workspaceId } = confinement;
    const turn = this.use(turnFeature).turnStore.find(id);
    if (!turn || this.use(sessionFeature).sessionStore.find(turn.sessionId)?.workspaceId !== workspaceId)
      throw new CockpitError('TURN_NOT_FOUND', `There is no turn "${id}" in this workspace.`);
    if (scope === 'sent' && !isSentBy(turn, caller)) throw forbidden('This integration did not send that turn.');
    // It may always learn what became of its own turn, and take that back.
    if (scope === 'sent' || !isSentBy(turn, caller)) this.#session(turn.sessionId, confinement);
    return id;
  }

  #task(selector: string, { caller, scope, workspaceId }: Confinement): string {
    const { taskStore, foreignTasks } = this.use(taskFeature);
    // The handler then chooses among the session's own assignments.
    if (scope === 'assigned' && foreignTasks.matching(sessionIdOf(caller) ?? '', selector).length > 0) return selector;
    if (!workspaceId) throw inNoWorkspace();
    const task = taskStore.select(selector, workspaceId);
    if (scope === 'managed' && caller.kind === 'agent' && task.coordinatorId !== caller.sessionId)
      throw forbidden(`Only the operator or the coordinator of ${refOf(task)} may do that.`);
    if (scope === 'managed' && caller.kind === 'integration' && task.kind !== 'task')
      throw forbidden('An integration cannot act on a goal or its steps.');
    return task.id;
  }

  async #folder(given: string, { workspaceId }: Confinement): Promise<string> {
    const cwd = await canonicalFolder(given);
    if (this.use(workspaceFeature).workspaces.containing(cwd)?.id === workspaceId) return cwd;
    throw forbidden(`${cwd} is not in your workspace.`);
  }

  /** What is launched is the session that the input names, or else the input's own agent and folder. */
  #checkLaunch(caller: Caller, input: Partial<Record<'session' | 'agent' | 'cwd', string>>): void {
    const launched = this.use(sessionFeature).sessionStore.find(input.session ?? '') ?? input;
    const integration = this.#integration(caller);
    if (!integration || !this.use(integrationFeature).reach.isGranted(integration, launched))
      throw forbidden(`This integration may not start "${launched.agent}" there. Its capabilities list what it may.`);
  }

  /** As it is just now. It throws once it is revoked. */
  #integration(caller: Caller): Integration | null {
    return caller.kind === 'integration' ? this.use(integrationFeature).integrations.active(caller.id) : null;
  }
}
