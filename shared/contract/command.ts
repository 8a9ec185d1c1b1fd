import type * as z from 'zod';
import type { Caller } from './origin';
import type { Permission } from './permissions';
import type { Printer } from './print';

export type CallerKind = 'operator' | 'agent' | 'integration';

/** Which records an agent or an integration may name in a call, and sees in a list. */
export type Scope =
  /** None: the command tells only of the caller, or of nobody. */
  | 'caller'
  /** Those of its workspace. */
  | 'workspace'
  /** Those, and the tasks of other cockpits that the calling session is assigned. */
  | 'assigned'
  /** As `workspace`, but only the sessions in an integration's reach, their turns, and the turns that it sent. */
  | 'reachable'
  /** As `reachable`, but only the turns that the integration sent. */
  | 'sent'
  /** As `reachable`, but only the tasks that an agent coordinates, or for an integration those outside goals. */
  | 'managed'
  /** As `workspace`, but only the agents and folders that the integration may launch. */
  | 'launchable'
  /** Those that the calling session asked for. */
  | 'own';

/** A command is the operator's alone, unless it names other callers and their scope. */
export type Access =
  | { callers?: undefined; permission?: undefined; scope?: undefined }
  | {
      callers?: CallerKind[];
      /** An integration that has this may call it too. */
      permission?: Permission;
      scope: Scope;
    };

type ItemOf<List> = List extends (infer Item)[] ? Item : never;

/** Where a command runs. By default that is the host that its ids name, or else here. */
export type Placement<Input, Output> =
  /** Never on a host: it acts on a link, or opens a window on this machine's screen. */
  | 'here'
  /** Here, when its ids name different machines. */
  | 'across'
  /** While its host is offline, the replica of this collection answers. */
  | { replicaOf: string }
  /** A list that includes every host's records of this collection, from the replicas. */
  | {
      listOf: string;
      keep?(item: ItemOf<Output>, input: Input): boolean;
      order?(a: ItemOf<Output>, b: ItemOf<Output>): number;
    }
  /** Here and on each host for which `ask` gives an input. An answer that comes too late is left out. */
  | {
      ask(input: Input, host: string): Input | null;
      withinMs: number;
      merge(answers: Output[], input: Input): Output;
      /** Its ids may name several hosts. */
      spansHosts?: true;
      /** Tells the caller what a missing answer means, as "was not searched". */
      missing?: string;
    };

export interface CliForm<Input, Output> {
  /** The input fields that are arguments; the others are flags. */
  args?: (keyof Input & string)[];
  /** The result in words; empty when there is nothing to say. */
  print(output: Output, terminal: Printer): string;
  /** The ids of the sessions that the words name, which are looked up first. */
  namesSessions?(output: Output): string[];
  /** The text is an export, which is safe as it is and must not be changed. */
  verbatim?: true;
  /** The export takes `after` and gives an `ExportPart`, and each part is printed as it comes. */
  inParts?: true;
  /** Adds colours for a terminal, once the text is safe. */
  paint?(text: string): string;
  /** Whether this call cancels its session's queued messages, which are then named first. */
  cancelsQueued?(input: Partial<Input>): boolean;
  /** It starts a turn, and takes `--wait`. */
  startsTurn?: true;
}

interface CommandOptions<Input, Output> {
  hosts?: Placement<Input, Output>;
  /** With `none`, the operator may not call it from a paired device. */
  devices?: 'none';
  /** A device that is limited to approvals may call it too, within these limits. */
  limitedDevices?: { accepts?: z.ZodType; sees(output: Output): Output };
  /** Hides a part of the result from a caller with fewer rights than the operator at this machine. */
  redact?(output: Output, caller: Caller, permissions: Permission[]): Output;
  /** It changes something: a read-only store refuses it, and it takes a key unless repeating it changes nothing. */
  writes?: true | 'idempotent';
  /**
   * The write saves its receipt together with a record. A call that a crash cut off is then taken up again, and a
   * repeat gives the record as it is now.
   */
  resumable?: {
    /** What a repeat must match. */
    request(input: Input): unknown;
    /** For an input that holds its own key. */
    key?(input: Input): string;
  };
  /** A nearly full disk does not refuse this write: it stores nothing, only reports, or makes room. */
  evenWhenFull?: true;
  /** The desktop's page may call it before the login shell has answered and the sessions have been checked. */
  whileStarting?: true;
  /** A field of the result that is never stored, and so is null when a key repeats the call. */
  secret?: keyof Output & string;
  /** What it does with the view that its input names. One that opens a view names the command that closes it. */
  stream?: { closedBy: string } | 'use' | 'close';
  /** It needs no input but a session, whose `actions` may offer it. */
  sessionAction?: true;
  /** Null when it has no command-line form. */
  cli: CliForm<Input, Output> | null;
}

/** The whole truth about a command. The dispatcher, the router, the CLI and the MCP tools all read it from here. */
export type Command<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> = {
  /** Also the CLI's help. */
  summary: string;
  input: Input;
  output: Output;
} & NoInfer<CommandOptions<z.output<Input>, z.output<Output>>> &
  Access;

/** Keeps only the schemas' types, which is all that callers and handlers need. */
export function defineCommand<Input extends z.ZodObject, Output extends z.ZodType>(
  command: Command<Input, Output>,
): Declared<Input, Output> {
  return command;
}

export interface Declared<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  input: Input;
  output: Output;
}

export const OPERATOR_OR_AGENT: CallerKind[] = ['operator', 'agent'];

export function mayCall(command: Command, caller: Pick<Caller, 'kind'>, has: Permission[] = []): boolean {
  const { callers = ['operator'], permission, devices } = command;
  if (devices === 'none' && 'device' in caller && caller.device) return false;
  return callers.includes(caller.kind) || (permission !== undefined && has.includes(permission));
}
