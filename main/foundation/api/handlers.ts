import type { WorkspaceId } from '../../../shared/contract/ids';
import type { Caller } from '../../../shared/contract/origin';
import type { CommandName, OutputOf, ParsedInputOf } from '../../../shared/protocol/commands';
import type { ServerMessage } from '../../../shared/protocol/messages';
import type { Receipt } from '../store/receipts';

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
  /** The one workspace that the command's scope keeps the caller to. */
  workspaceId?: WorkspaceId;
  receipt?: Receipt;
}

export function receiptOf({ receipt }: CallContext): Receipt {
  if (!receipt) throw new Error('That command is not declared resumable');
  return receipt;
}

export type Handler<Name extends CommandName> = (
  input: ParsedInputOf<Name>,
  context: CallContext,
) => OutputOf<Name> | Promise<OutputOf<Name>>;

/** One handler for each command of a group. */
export type HandlersFor<Group> = { [Name in keyof Group & CommandName]: Handler<Name> };
export type AnyHandler = (input: never, context: CallContext) => unknown;
