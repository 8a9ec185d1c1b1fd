import type { Origin } from '../../../shared/contract/origin';
import type { CommandName, commands, OutputOf, ParsedInputOf } from '../../../shared/features';
import type { ServerMessage } from '../../../shared/protocol/messages';

export type Caller = Exclude<Origin, { kind: 'cockpit' }>;

/** The session that calls; null for anyone else. */
export const sessionIdOf = (caller: Caller): string | null => (caller.kind === 'agent' ? caller.sessionId : null);

/** The other end of one connection. */
export interface Peer {
  send(message: ServerMessage): void;
  /** Resolves once what was sent has left. Absent where nothing can pile up. */
  drained?(): Promise<void>;
  readonly closed: AbortSignal;
}

export interface CallContext {
  caller: Caller;
  peer: Peer;
  /** For a command with `ownKeys`: the caller's key, made unique among callers. */
  key?: string;
}

export type Handler<Name extends CommandName> = (
  input: ParsedInputOf<Name>,
  context: CallContext,
) => OutputOf<Name> | Promise<OutputOf<Name>>;

/** One handler for each command of a group. */
export type HandlersFor<Group> = { [Name in keyof Group & CommandName]: Handler<Name> };
export type Handlers = HandlersFor<typeof commands>;
