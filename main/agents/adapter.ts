import type { Choice } from '../../shared/features/agents/model';
import type { Activity, PastConversation } from '../../shared/features/sessions/model';
import type { DataFolder } from '../foundation/files/data-folder';
import type { Incarnation, ProcessInfo } from '../platform/process-info';
import type { Environment } from '../platform/run';
import type { Unsupported } from '../platform/unsupported';
import type { AllowList } from './allow-list';
import type { AgentProcess, IdentitySource } from './identity/verify';
import type { Launch } from './launch';
import type { Limits } from './limits';
import type { AgentLog } from './log';
import type { AgentRequest, Extra, Verdict } from './requests';
import type { TurnReader } from './turn-log';
import type { AgentWatcher, WatchedSession } from './watcher';

export interface LaunchRequest {
  /** The program, then a profile's arguments. */
  command: string[];
  cwd: string;
  mode: string | null;
  /** What the operator chose for the agent's own options, such as `model`. */
  options: Record<string, string>;
  /** The conversation to resume; null starts a new one. */
  resume: string | null;
  /** The background session that holds that conversation. The terminal is then only to show it. */
  background?: string;
  /** How it was last started, when it is resumed. */
  previous: Launch | null;
  /** A launch whose conversation the new one starts as a copy of. */
  fork?: Launch & { nativeId: string };
  /** Only those that `whyNotLimited` has passed. */
  limits?: Limits;
  /** Only for an agent that takes no turns. */
  prompt: string | null;
  configHome: string;
  environment: Environment;
  folder: DataFolder;
}

export interface LaunchPlan extends Partial<
  Pick<Launch, 'nativeId' | 'blank' | 'forkOf' | 'socket' | 'transcript' | 'statusFolder' | 'missing' | 'turnCount'>
> {
  argv: string[];
  environment?: Environment;
}

/** The agent's own program, with a profile's arguments and variables. */
export interface LoginProbe extends Pick<LaunchRequest, 'cwd' | 'configHome' | 'environment'> {
  path: string;
  args: string[];
}

/** An agent in a pane that is not a session, as far as its identity can be read from outside. */
export interface DiscoveredAgent {
  agent: Incarnation;
  configHome: string;
  title: string;
}

/** A session that the agent's own daemon is running. */
export interface BackgroundSession {
  /** The agent's own short id for it. */
  id: string;
  pid: number;
  nativeId: string;
  cwd: string;
  title: string;
  activity: Activity;
  dialog?: string;
}

/** What an agent that keeps conversations can do beyond being launched. */
export interface Conversations {
  /** Why a message could not arrive as written, or null. */
  refuseText(text: string): string | null;
  takesImages?: true;
  canSteer?: true;
  /** Whether `plan` can fork the conversation of that launch. */
  canFork?: (launch: Launch) => boolean | Promise<boolean>;
  /** Whether a process is this agent's own, and not a wrapper or helper of it. Absent when it cannot be adopted. */
  recognises?(candidate: AgentProcess): boolean;
  identify?(found: DiscoveredAgent): IdentitySource & { dispose?(): void };
  /** Null when it cannot be resumed. */
  resuming: {
    /** The id to resume it by, which differs if it went on as another conversation. Null when there is no record. */
    find(nativeId: string, configHome: string): Promise<string | null>;
    /** Whether a conversation that has no record yet can start again under its id. */
    restartsBlank?: boolean;
    /** The pids that hold a conversation now, wherever they run. */
    holders(nativeId: string, configHome: string): Promise<number[] | Unsupported>;
    /** What the log of an agent that has ended says of a request that named no call. */
    verdictOn?(request: AgentRequest): Promise<Verdict | null>;
  } | null;
  /** For an agent that keeps a record file. */
  newTurnReader?(): TurnReader;
  log?: AgentLog;
  background?: { list(configHome: string): Promise<BackgroundSession[]>; stopArguments(id: string): string[] };
  listPast?: (cwd: string, configHome: string) => Promise<Omit<PastConversation, 'agent'>[]>;
}

/** The option of putting our hook into the user's own settings. */
export interface UserHooks {
  file(configHome: string): string;
  isInstalled(configHome: string, folder: DataFolder): Promise<boolean>;
  set(installed: boolean, configHome: string, folder: DataFolder): Promise<void>;
}

/** Everything that differs between agents. Nothing outside an adapter switches on an agent's name. */
export interface AgentAdapter {
  name: string;
  label: string;
  description: string;
  icon: string;
  installHint: string | null;
  /** The oldest that passes `oldest-agents.test.ts`. */
  oldestVersion?: string;
  /** How to log in, if not in a session's terminal. */
  loginHint?: string;
  /** By its own status command: true only if it surely has no way to reach a model. It throws when it cannot tell. */
  lacksLogin?(probe: LoginProbe): Promise<boolean>;
  /** Its own mode names and their labels. */
  modes: Record<string, string>;
  /** Which of them means "ask me before acting"; null if it never asks. */
  askMode: string | null;
  /** Its launch is what makes it ask, whichever mode it reports afterwards. */
  asksByLaunch?: boolean;
  /** The reported modes that undo such a launch. */
  neverAsksIn?: string[];
  /** Variables that it sets for its children. An agent that inherits them takes itself for one. */
  markers: RegExp | null;
  /** The variable that moves its settings, and their usual folder under home. */
  configHome: { variable: string; folder: string } | null;
  stopSignals: NodeJS.Signals[];
  /** Each command gets a process group of its own, so what stays in the agent's is an MCP server or a hook. */
  detachesCommands?: true;
  /** The files and folders in a project that configure or instruct it. No rule allows touching them. */
  projectSettings?: string[];
  /** The files of its own permissions that hold in `root`, the user's first. They are only read. */
  allowLists?(root: string, configHome: string, home: string): Promise<AllowList[]>;
  /** What it acts on in the reply of a permission hook. */
  hookTakes?: Extra[];
  /** It has no program or modes of its own: a profile names both. */
  needsProfile?: boolean;
  /** A shell sets its own variables, and agents can be typed in it. Any other program gets those of a shell in its folder. */
  isShell?: true;
  /** The variables that a shell needs, so that this agent reports to us when it is typed there. */
  shellVariables?(shell: Pick<LaunchRequest, 'cwd' | 'configHome' | 'environment' | 'folder'>): Promise<Environment>;
  /** A name to look up on the PATH, or a path. */
  program(environment: Environment, folder: DataFolder): string;
  plan(request: LaunchRequest): Promise<LaunchPlan> | LaunchPlan;
  /** Why `plan` could not hold it to these limits there, or null. Absent for an agent that can be held to none. */
  whyNotLimited?: (
    limits: Limits,
    place: Pick<LaunchRequest, 'cwd' | 'configHome' | 'environment'> & { args: string[] },
  ) => Promise<string | null>;
  /** The mode that a profile's arguments choose. It holds when no other is asked for. */
  modeInArguments?(args: string[], configHome: string): Promise<string | null> | string | null;
  /** Absent for an agent whose model cannot be chosen. */
  listModels?(configHome: string): Promise<Choice[]> | Choice[];
  watch(session: WatchedSession): AgentWatcher;
  /** The option that trusts the folder, in its dialog at start-up. Its first group is the mark of the selected one. */
  trustOption?: RegExp;
  /** Why it ended, if its last screen says. */
  explainExit?(screen: string): string | undefined;
  /** Absent for a plain terminal. */
  conversations?: Conversations;
  userHooks?: UserHooks;
  /** For an agent whose commands can run under a server that belongs to no terminal. */
  sharedServer?: {
    recognises(info: ProcessInfo): Promise<boolean>;
    /** What the operator can do about a conversation that it holds with no terminal. */
    howToRelease(nativeId: string): string;
  };
}
