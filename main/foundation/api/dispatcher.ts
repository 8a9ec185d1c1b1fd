import type * as z from 'zod';
import { mayCall, type Command } from '../../../shared/contract/command';
import { CockpitError, describeIssues, toFailure } from '../../../shared/contract/errors';
import { deviceOf } from '../../../shared/contract/origin';
import { commands, isCommandName, type CommandName } from '../../../shared/features';
import type { Permission } from '../../../shared/features/integrations/model';
import { Call } from '../../../shared/protocol/messages';
import { onBehalfOf } from '../events/origin';
import { log } from '../log/log';
import type { DeviceLimits } from './device-limits';
import type { CallContext, Caller, Handlers } from './handlers';
import type { Receipts } from './receipts';

const invalid = (error: z.ZodError): CockpitError =>
  new CockpitError('INVALID_INPUT', describeIssues(error).join('; '));

function whyForbidden(name: string, { callers = ['operator'], permission }: Command, { kind }: Caller): string {
  if (kind === 'integration' && permission) return `This integration lacks the permission ${permission}.`;
  const who = callers.length > 0 ? `the ${callers.join(' or ')}` : 'an integration';
  const advice = kind === 'agent' && callers.length > 0 ? ' Run it from a terminal outside Wheelhouse’s sessions.' : '';
  return `Only ${who} may call ${name}.${advice}`;
}

/** Each caller has its own idempotency keys. */
function ownerOf(caller: Caller): string {
  if (caller.kind === 'agent') return caller.sessionId;
  return caller.kind === 'integration' ? caller.id : (caller.device?.id ?? caller.kind);
}

/** A call that was authorised, with its input parsed. */
export interface ParsedCall extends Pick<Call, 'key' | 'host'> {
  name: CommandName;
  input: object;
  isAwaited: boolean;
}

/** Decides where a call runs: `here`, on a host, or for a list both. */
export type Route = (call: ParsedCall, context: CallContext, here: () => unknown) => unknown;

export interface StoreHealth {
  /** Throws why this write may not begin. */
  checkWritable(command: Command): void;
  /** Puts a failure of the disk or the store into words. Any other is given back. */
  explain(error: unknown): unknown;
}

/** The one door to the features. Whatever the transport, a call is parsed, authorised and answered here. */
export class Dispatcher {
  constructor(
    private readonly handlers: Handlers,
    private readonly route: Route,
    private readonly receipts: Receipts,
    private readonly store: StoreHealth,
    /** What an integration has just now. */
    private readonly permissionsOf: (id: string) => Permission[],
    private readonly deviceLimits: DeviceLimits,
  ) {}

  /** A handler starts before this returns, so one connection's calls start in the order they were sent. */
  async receive(message: unknown, context: CallContext): Promise<void> {
    const parsed = Call.safeParse(message);
    if (!parsed.success) return context.peer.send({ type: 'error', error: toFailure(invalid(parsed.error)) });
    const { id, name } = parsed.data;
    try {
      const value = await this.#run(parsed.data, context);
      if (id !== undefined) context.peer.send({ type: 'result', id, value });
    } catch (error) {
      if (!(error instanceof CockpitError)) log.error({ err: error, command: name }, 'A command failed');
      else if (context.caller.kind === 'agent')
        log.warn({ command: name, code: error.code, ...context.caller }, 'An agent’s call was refused');
      if (id !== undefined) context.peer.send({ type: 'error', id, error: toFailure(this.store.explain(error)) });
    }
  }

  #run(call: Call, context: CallContext): unknown {
    const { name } = call;
    if (!isCommandName(name)) throw new CockpitError('UNKNOWN_COMMAND', `There is no command "${name}".`);
    const command = commands[name] as Command;
    const { caller } = context;
    if (!mayCall(command, caller.kind, caller.kind === 'integration' ? this.permissionsOf(caller.id) : []))
      throw new CockpitError('FORBIDDEN', whyForbidden(name, command, caller));
    const device = deviceOf(caller);
    if (!device) return this.#handle(name, call, context);
    const { peer, result } = this.deviceLimits.admit(device.id, name, call.input ?? {}, context.peer);
    return Promise.resolve(this.#handle(name, call, { ...context, peer })).then(result);
  }

  #handle(name: CommandName, { id, input: given = {}, key, host, device }: Call, context: CallContext): unknown {
    const input = (commands[name] as Command).input.safeParse(given);
    if (!input.success) throw invalid(input.error);
    const call = { name, input: input.data, key, host, isAwaited: id !== undefined };
    return this.route(call, context, () => this.#runHere(call, context, device));
  }

  #runHere({ name, input, key }: ParsedCall, context: CallContext, device: Call['device']): unknown {
    const command = commands[name] as Command;
    const { writes, secret } = command;
    const { caller } = context;
    if (writes) this.store.checkWritable(command);

    const handler = this.handlers[name] as (input: unknown, context: CallContext) => unknown;
    if (!writes) return handler(input, context);
    const ownKey = key === undefined ? undefined : `${ownerOf(caller)}:${key}`;
    const origin = device && caller.kind === 'operator' ? { device, ...caller } : caller;
    const write = (): unknown => onBehalfOf(origin, () => handler(input, { ...context, key: ownKey }));
    return ownKey === undefined || writes === 'ownKeys'
      ? write()
      : this.receipts.once(ownKey, [name, input], write, secret);
  }
}
