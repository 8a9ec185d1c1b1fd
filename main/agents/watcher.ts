import type { HookCall } from '../../shared/features/agents/hook';
import type { Activity, Meters, TurnFailure } from '../../shared/features/sessions/model';
import type { TerminalSize } from '../../shared/features/terminals/feature';
import type { AgentOption } from '../../shared/features/transcripts/model';
import type { SlashCommand, TurnResult } from '../../shared/features/turns/model';
import type { Incarnation } from '../platform/process-info';
import type { GuardedInput, Terminal } from '../terminals/terminal';
import type { Binding, Finding, IdentitySource } from './identity/verify';
import type { Launch } from './launch';
import type { AgentRequest, IncomingRequest, RequestWatcher } from './requests';

export const PERMISSION_DIALOG = 'It asks for permission';

/** What an agent was seen to do. Absent fields stay as they were. */
export interface Observation {
  activity?: Activity;
  /** What the dialog asks; goes with `waiting`. */
  dialog?: string;
  /** A request should come for this dialog, so it is held back for a moment. */
  expectsCard?: boolean;
  /** Tells a dialog from the one before it, which may have closed unseen. */
  dialogOpenedAt?: number;
  mode?: string;
  meters?: Meters;
  workingIn?: string;
  /** The conversation of a background session, which has no binding to follow a switch. */
  nativeId?: string;
  /** The call that it is making, or what it last said. */
  latest?: string;
  /** The first prompt serves as a title until the agent names the conversation. */
  title?: { text: string; source: 'prompt' | 'agent' };
  /** Where the watcher takes up the agent's records after a restart. */
  recordsCursor?: string;
}

/** A turn as the agent's own records have it so far. Reporting one again is harmless. */
export interface RecordedTurn {
  /** The agent's id for it. */
  key: string;
  /** Absent when only its end is known. Its text is null when the agent refused it and kept no copy. */
  prompt?: { text: string | null; by: 'person' | 'agent'; at: number; clientId?: string };
  status: 'working' | 'completed' | 'failed' | 'interrupted';
  result: TurnResult;
  error?: string;
  /** The kind of error, where the model's provider gave it. */
  failure?: TurnFailure & { usedTools?: boolean };
  /** The later messages that it has taken in. */
  steered?: string[];
  updatedAt: number;
}

/** A running session, as its adapter sees it. */
export interface WatchedSession {
  readonly terminal: Terminal;
  readonly launch: Launch;
  readonly cwd: string;
  /** The outermost process that is the session's: in a pane of the user's the agent, else the terminal's first. */
  readonly top: Incarnation;
  /** When this process was started or adopted. */
  readonly startedAt: number;
  readonly binding: Binding | null;
  readonly recordsCursor: string | null;
  /** As last reported. */
  readonly model: string | undefined;
  /** Whether this dialog has had time to get a card. The watcher is refreshed when that time ends. */
  isDialogDue(observation: Observation): boolean;
  report(observation: Observation): void;
  reportTurn(turn: RecordedTurn): void;
  /** Says that the agent's log, at this path, may have grown. */
  reportLog(path: string): void;
  ask(incoming: IncomingRequest): void;
  /** A wrapper can move the config home, so it is read from the agent's process. A new watcher then replaces this one. */
  learnConfigHome(): Promise<void>;
  /** Checks the identity now, and binds the session to what it proves. */
  verify(): Promise<Finding>;
  /** Verifies the identity, then runs `write` with the operator's keys held back. Every automatic key goes this way. */
  typeAutomatically<Result>(write: (send: (input: GuardedInput) => Promise<void>) => Promise<Result>): Promise<Result>;
  /** Within `typeAutomatically`: keeps a terminal of ours at least this large. A pane of the user's keeps its size. */
  withRoom<Result>(least: TerminalSize, work: () => Promise<Result>): Promise<Result>;
}

export interface Message {
  id: string;
  text: string;
  /** Absolute paths. */
  images?: string[];
}

export interface TurnChannel {
  /** It writes through `typeAutomatically`, and not over a protocol. */
  readonly isTyped: boolean;
  /** Why a message cannot be written just now, or null. The identity is checked apart from this. */
  obstacle(): Promise<string | null>;
  /** Writes a message. `beforeFirstByte` is called once nothing can refuse it without side effect. */
  write(turn: Message, beforeFirstByte: () => void): Promise<void>;
  interrupt(turn: { key: string; text: string }): Promise<void>;
  /** Adds a message to the turn that is being worked on, and to no other. */
  steer?(turn: { key: string }, text: string): Promise<void>;
}

export interface CommandChannel {
  list(): Promise<SlashCommand[]>;
  /** Refuses, with no side effect, unless the agent is free. */
  run(text: string): Promise<void>;
}

export interface OptionChannel {
  list(): Promise<AgentOption[]>;
  set(id: string, value: string): Promise<AgentOption[]>;
}

export interface AgentWatcher {
  /** Absent for a plain terminal. */
  readonly identity?: IdentitySource;
  readonly turns?: TurnChannel;
  readonly commands?: CommandChannel;
  readonly options?: OptionChannel;
  /** Reads the agent's state now and reports it. A hook that has not been checked yet may come along as evidence. */
  refresh(hook?: HookCall): Promise<void>;
  /** A hook from the bound process and conversation. */
  onHook?(hook: HookCall): void;
  onKeys?(keys: string): void;
  watchRequest?(request: AgentRequest, onChange: () => void): RequestWatcher;
  /** Work or a draft that a stop would lose, beyond what its child processes and `obstacle` show. */
  hasUnsavedState?(): Promise<boolean>;
  /** Called before it is signalled. `shared` when its children serve others too, and must be left running. */
  prepareToStop?(): Promise<'shared' | 'own'>;
  dispose(): void;
}
