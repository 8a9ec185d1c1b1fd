import * as z from 'zod';
import type { Permission } from '../features/integrations/model';

export type CallerKind = 'operator' | 'agent' | 'integration';

export interface Command<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  /** Also the CLI's help. */
  summary: string;
  input: Input;
  output: Output;
  /** Who may call it; the operator alone by default. */
  callers?: CallerKind[];
  /** An integration that has this may call it too. */
  permission?: Permission;
  /** With `none`, the operator may not call it from a paired device. */
  devices?: 'none';
  /** With `none`, it is never passed on to a host: it acts on a link, or opens a window on this machine's screen. */
  hosts?: 'none';
  /** A field of the result that is never stored, and so is null when a key repeats the call. */
  secret?: string;
  /**
   * It changes something: it takes an idempotency key, and a read-only store refuses it.
   * With `ownKeys` its feature stores the key with its record, so that even a call cut off by a crash is found again.
   */
  writes?: true | 'ownKeys';
  /** A nearly full disk does not refuse this write: it stores nothing, only reports, or makes room. */
  evenWhenFull?: true;
  /** The input fields that the CLI takes as arguments; the others are flags. Absent when it has no CLI form. */
  cli?: (keyof Input['shape'] & string)[];
}

export function defineCommand<Input extends z.ZodObject, Output extends z.ZodType>(
  command: Command<Input, Output>,
): Command<Input, Output> {
  return command;
}

export function mayCall(
  { callers = ['operator'], permission }: Command,
  kind: CallerKind,
  has: Permission[] = [],
): boolean {
  return callers.includes(kind) || (permission !== undefined && has.includes(permission));
}

export const OPERATOR_OR_AGENT: CallerKind[] = ['operator', 'agent'];

export const NoInput = z.strictObject({});
export const Done = z.object({});
/** The window saves it under this name, and the CLI prints it. */
export const ExportedFile = z.object({ name: z.string(), text: z.string() });
export type ExportedFile = z.infer<typeof ExportedFile>;

/** The CLI resolves a `path` against its own folder, and reads `text` or `keys` from standard input when given `-`. */
export const pathField = (description: string): z.ZodString =>
  z.string().min(1).max(4096).meta({ description, cli: 'path' });

/** The CLI fills in its own folder. */
export const FolderHere = z
  .string()
  .min(1)
  .max(4096)
  .optional()
  .meta({ description: 'The folder; default: the caller’s own', cli: 'here' });

export const textField = (description: string, maxLength: number): z.ZodString =>
  z.string().max(maxLength).regex(/\S/, 'must not be blank').meta({ description, cli: 'text' });

export const SessionSelector = z.string().min(1).max(200).describe('An id, @ref, agent name, "only" or "latest"');
