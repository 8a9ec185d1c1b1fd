import { randomUUID } from 'node:crypto';
import type * as z from 'zod';
import type { Command } from '../../../shared/contract/command';
import type { Caller } from '../../../shared/contract/origin';
import { commands, isCommandName, type CommandName } from '../../../shared/protocol/commands';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import { explainIssues, IN_PLAIN_WORDS } from '../../../shared/protocol/issues';
import { Call } from '../../../shared/protocol/messages';
import { onBehalfOf } from '../events/origin';
import { log } from '../log/log';
import type { Receipt, Receipts } from '../store/receipts';
import type { AnyHandler, CallContext, Peer } from './handlers';

const invalid = (error: z.ZodError): CockpitError => new CockpitError('INVALID_INPUT', explainIssues(error));

/** Each caller has its own idempotency keys. */
export function keyOf(caller: Caller, key: string): string {
  if (caller.kind === 'agent') return `${caller.sessionId}:${key}`;
  return `${caller.kind === 'integration' ? caller.id : (caller.device?.id ?? caller.kind)}:${key}`;
}

/** A call that was admitted, with its input parsed. */
export interface ParsedCall extends Pick<Call, 'key' | 'host' | 'device'> {
  name: CommandName;
  command: Command;
  input: Record<string, unknown>;
  isAwaited: boolean;
  /** What runs it here. */
  handler: AnyHandler;
}

/** Sees a call on its way to its handler. It passes the call on with `next`, or has it run elsewhere. */
export type Route = (call: ParsedCall, context: CallContext, next: (call: ParsedCall) => unknown) => unknown;

export interface Admission {
  /** The handler is to send to this one. */
  peer: Peer;
  /** What the caller may see of the result; absent when that is all of it. */
  result?: (output: unknown) => unknown;
}

/** Decides who may call what, and on which records. */
export interface Authority {
  /** Throws unless this caller may make this call. Its input is not parsed yet. */
  admit(call: Call, command: Command, context: CallContext): Admission;
  /** Runs the call's handler, on nothing outside the command's scope. */
  withinScope(call: ParsedCall, context: CallContext): unknown;
}

export interface StoreHealth {
  /** Throws why this write may not begin. */
  checkWritable(command: Command): void;
  /** Puts a failure of the disk or the store into words. Any other is given back. */
  explain(error: unknown): unknown;
}

/** The one door to the features. Whatever the transport, a call is parsed, authorised and answered here. */
export class Dispatcher {
  constructor(
    private readonly handlers: Record<CommandName, AnyHandler>,
    private readonly authority: Authority,
    private readonly routes: Route[],
    private readonly receipts: Receipts,
    private readonly store: StoreHealth,
  ) {}

  /** A handler starts before this returns, so one connection's calls start in the order they were sent. */
  async receive(message: unknown, context: CallContext): Promise<void> {
    const parsed = Call.safeParse(message, IN_PLAIN_WORDS);
    if (!parsed.success) return context.peer.send({ type: 'error', error: toFailure(invalid(parsed.error)) });
    const { id, name, parseResult } = parsed.data;
    try {
      const output = await this.#run(parsed.data, context);
      const value = parseResult && isCommandName(name) ? commands[name].output.parse(output) : output;
      if (id !== undefined) context.peer.send({ type: 'result', id, value });
    } catch (error) {
      if (!(error instanceof CockpitError)) log.error({ err: error, command: name }, 'A command failed');
      else if (context.caller.kind === 'agent')
        log.warn({ command: name, code: error.code, ...context.caller }, 'An agent’s call was refused');
      if (id !== undefined) context.peer.send({ type: 'error', id, error: toFailure(this.store.explain(error)) });
    }
  }

  answersWhileStarting(message: unknown): boolean {
    const name = Call.safeParse(message).data?.name ?? '';
    return isCommandName(name) && commands[name].whileStarting === true;
  }

  #run(call: Call, context: CallContext): unknown {
    const { id, name, key, host, device } = call;
    if (!isCommandName(name))
      throw new CockpitError(
        'UNKNOWN_COMMAND',
        `There is no command "${name}". If Wheelhouse was updated while it ran, restart it.`,
      );
    const command = commands[name];
    const { peer, result } = this.authority.admit(call, command, context);
    const { data: input, error } = command.input.safeParse(call.input ?? {}, IN_PLAIN_WORDS);
    if (error) throw invalid(error);
    const parsed = {
      name,
      command,
      input,
      key,
      host,
      device,
      isAwaited: id !== undefined,
      handler: this.handlers[name],
    };
    const output = this.#route(0, parsed, { ...context, peer });
    return result ? Promise.resolve(output).then(result) : output;
  }

  #route(index: number, call: ParsedCall, context: CallContext): unknown {
    const route = this.routes[index];
    if (route) return route(call, context, (next) => this.#route(index + 1, next, context));
    return call.command.writes ? this.#write(call, context) : this.authority.withinScope(call, context);
  }

  #write(call: ParsedCall, context: CallContext): unknown {
    const { name, command, input, key, device } = call;
    const { writes, resumable, secret } = command;
    const { caller } = context;
    this.store.checkWritable(command);
    const origin = device && caller.kind === 'operator' ? { device, ...caller } : caller;
    const write = (receipt?: Receipt): Promise<unknown> =>
      onBehalfOf(origin, () => this.authority.withinScope(call, { ...context, receipt }));
    if (resumable) {
      const ownKey = keyOf(caller, resumable.key?.(input) ?? key ?? randomUUID());
      return this.receipts.resumable(ownKey, resumable.request(input), write);
    }
    if (key === undefined || writes === 'idempotent') return write();
    return this.receipts.once(keyOf(caller, key), [name, input], write, secret);
  }
}
