// A terminal holder and its clients exchange lines of JSON. A holder outlives updates, so a later Wheelhouse must go on
// speaking each version that was released. The holder imports only types from here, to stay small.
import * as z from 'zod';
import { TerminalSize } from '../../../shared/features/terminals/feature';
import { Incarnation } from '../../platform/process-info';
import type { Environment } from '../../platform/run';
import type { Colours, GuardedInput } from '../terminal';

export const HOLDER_PROTOCOL = 1;

const Exit = z.object({ code: z.number(), screen: z.string() });
export type Exit = z.infer<typeof Exit>;

/** The file by which a holder is found again. The cockpit writes it before the program starts, and the holder adds to it. */
export const HolderRecord = z.object({
  protocol: z.number(),
  name: z.string(),
  socket: z.string(),
  holder: Incarnation,
  note: z.string(),
  rootPid: z.number().optional(),
  exit: Exit.optional(),
});
export type HolderRecord = z.infer<typeof HolderRecord>;

/** Given on standard input, so that the environment appears in no process's arguments. */
export interface HolderStart {
  record: HolderRecord;
  recordFile: string;
  log: string;
  /** The folder in which it leaves its program's notifications. */
  notifications: string;
  program: string;
  args: string[] | string;
  cwd: string;
  environment: Environment;
  colours: Colours | null;
}

const HeldScreen = z.object({ size: TerminalSize, text: z.string(), historyLeftOut: z.boolean() });
export type HeldScreen = z.infer<typeof HeldScreen>;

export const RESULTS = {
  write: z.null(),
  /** Whether it was written. */
  guarded: z.boolean(),
  inspect: z.object({
    shownOutside: z.boolean(),
    foreground: z.string(),
    title: z.string(),
    size: TerminalSize,
    quietSince: z.number(),
  }),
  resize: z.null(),
  releaseSize: z.null(),
  setFocused: z.null(),
  setColours: z.null(),
  watchTitle: z.null(),
  read: z.string(),
  snapshot: HeldScreen,
  follow: z.null(),
  unfollow: z.null(),
};
export type CallName = keyof typeof RESULTS;
export type ResultOf<Name extends CallName> = z.infer<(typeof RESULTS)[Name]>;

export interface Inputs extends Record<CallName, object> {
  write: { base64: string };
  guarded: { input: GuardedInput; foreground?: string };
  /** `isOutside` for a terminal of the operator's own, which then counts as showing it. */
  resize: { size: TerminalSize; isOutside?: boolean };
  setFocused: { focused: boolean };
  setColours: Colours;
  watchTitle: { on: boolean };
  read: { historyLines: number; styled: boolean };
  follow: { withHistory: boolean };
}

export interface HolderCall<Name extends CallName = CallName> {
  id: number;
  name: Name;
  input: Inputs[Name];
}

export const HolderMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), protocol: z.number(), name: z.string(), rootPid: z.number() }),
  z.object({ type: z.literal('reply'), id: z.number(), value: z.unknown().optional(), error: z.string().optional() }),
  z.object({ type: z.literal('screen'), screen: HeldScreen }),
  z.object({ type: z.literal('output'), text: z.string() }),
  /** The size changed, or the client fell behind and missed output. */
  z.object({ type: z.literal('outdated'), size: TerminalSize }),
  z.object({ type: z.literal('title') }),
  z.object({ type: z.literal('exit'), exit: Exit }),
]);
export type HolderMessage = z.infer<typeof HolderMessage>;
