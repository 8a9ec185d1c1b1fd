import * as z from 'zod';
import type { WidthRules } from '../../shared/features/terminals/cell-widths';
import type { TerminalSize } from '../../shared/features/terminals/feature';
import { Incarnation } from '../platform/process-info';
import { isAlive } from '../platform/processes';
import type { Environment } from '../platform/run';

export const TerminalIncarnation = z.object({
  /** The first process in the terminal. */
  root: Incarnation,
  /** Null outside tmux. */
  pane: z.object({ socket: z.string(), id: z.string(), server: Incarnation }).nullable(),
  /** The process that keeps it, outside tmux. */
  holder: Incarnation.optional(),
});
export type TerminalIncarnation = z.infer<typeof TerminalIncarnation>;

export interface TerminalSpec {
  /** Finds the terminal again after a restart. Letters, digits and dashes. */
  name: string;
  argv: string[];
  cwd: string;
  environment: Environment;
  /** Stays with the terminal. */
  note?: string;
}

export interface Screen {
  size: TerminalSize;
  widths: WidthRules;
  bytes: Uint8Array;
  historyLeftOut: boolean;
}

export interface Follower {
  screen(screen: Screen): void;
  output(bytes: Uint8Array): void;
  /** The size changed or output was missed, so what it shows is no longer right. */
  outdated(): void;
}

/** A signal counts as exit code 128 plus its number, as in a shell. */
export type TerminalEnd = { kind: 'exited'; code: number | null; screen: string } | { kind: 'lost'; cause: string };

export interface TerminalState {
  /** It is still the terminal of its incarnation, and its first process has not ended. */
  present: boolean;
  /** False in copy mode, with input off, or when keys would be copied to other panes. */
  takesInput: boolean;
  /** Another tmux session shows it, as after `session attach`. */
  shownOutside: boolean;
  /** Stands for the program that has the keyboard. */
  foreground: string;
  title: string;
  size: TerminalSize;
  /** It has printed nothing since then. */
  quietSince: number;
}

export type GuardedInput = { paste: string } | { keys: string };

export interface Colours {
  foreground: string;
  background: string;
}

export interface Terminal {
  readonly incarnation: TerminalIncarnation;
  readonly ended: Promise<TerminalEnd>;
  write(bytes: Uint8Array): Promise<void>;
  /** Writes only if it takes input, and, when given, `foreground` still has the keyboard. Otherwise it throws. */
  guarded(input: GuardedInput, foreground?: string): Promise<void>;
  inspect(): Promise<TerminalState>;
  /** Reports, within about a second, a change of title or of the program in the foreground. */
  watchState(onChange: () => void): () => void;
  resize(size: TerminalSize): Promise<void>;
  /** No view of ours shows it any more, so a terminal outside that does may set its size. */
  releaseSize(): Promise<void>;
  setFocused(focused: boolean): Promise<void>;
  /** The folder of the program in the foreground, where that is known. */
  folder(): Promise<string | null>;
  /** The screen and up to `historyLines` above it, with wrapped lines joined. */
  read(options?: { historyLines?: number; styled?: boolean }): Promise<string>;
  /** Sends the screen, then exactly the output that comes after it, to the one follower. */
  follow(follower: Follower, withHistory: boolean): Promise<void>;
  unfollow(): void;
  /** The screen, without history and with no output after it. */
  snapshot(): Promise<Screen>;
  /** The one that it was opened with. */
  note?(): Promise<string>;
  /** Frees an ended terminal, once its end is on record. */
  remove(): Promise<void>;
}

/** Opens terminals that outlive the app. */
export interface TerminalHost {
  open(spec: TerminalSpec): Promise<Terminal>;
  /** The terminals that were there when the app started, by name. */
  readonly recovered: ReadonlyMap<string, Terminal>;
  setColours(colours: Colours): Promise<void>;
  close(): Promise<void>;
}

/** Says in plain words which terminal this still is; null when it is gone. It throws when it cannot look. */
export async function describeTerminal(terminal: Terminal): Promise<string | null> {
  const { root, pane, holder } = terminal.incarnation;
  const nullIfEnded = async (error: unknown): Promise<null> => {
    if (await isAlive(root)) throw error;
    return null;
  };
  const [state, serverRuns] = await Promise.all([terminal.inspect().catch(nullIfEnded), !pane || isAlive(pane.server)]);
  if (!state?.present || !serverRuns) return null;
  return pane
    ? `Pane ${pane.id} is still on the same tmux server, process ${pane.server.pid}.`
    : `Its terminal is still kept by the same holder, process ${holder?.pid}.`;
}
