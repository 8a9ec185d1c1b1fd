import type { Socket } from 'node:net';
import type { Incarnation, ProcessInfo } from './process-info';
import type { Environment } from './run';
import type { Unsupported } from './unsupported';

/** Everything that differs between Linux, macOS and Windows. */
/** What keeps a program of the user's running. */
export interface ServiceManager {
  /** Where `file` goes. */
  path(): string;
  /** Runs `argv`, a shell script and its arguments, at each login and whenever it exits. */
  file(argv: string[]): string;
  /** The commands, in order. */
  start(): string[][];
  stop(): string[][];
  advice: string;
}

export interface Platform {
  processes: ProcessReader;
  shell: Shell;
  sockets: Sockets;
  install: Installer;
  desktop: Desktop;
  services: ServiceManager | Unsupported;
  /** One letter before a colon is a drive. */
  hasDriveLetters: boolean;
  /** `setPriority` in a worker leaves the other threads alone. */
  hasThreadPriority: boolean;
}

type Answer<Value> = Promise<Value | Unsupported>;

/** A process that is gone, or is not ours to read, gives null or an empty result. */
export interface ProcessReader {
  /** One process, or all. Zombies are included. */
  query(pid?: number): Promise<(ProcessInfo | null)[]>;
  /** Whether there are process groups, one of which has a terminal's keyboard. */
  hasGroups: boolean;
  isParentOf(parent: ProcessInfo, child: ProcessInfo): boolean;
  /** Whether the start time that a process recorded for itself is the one that we read. */
  isOwnStart(recorded: string | undefined, process: Incarnation): boolean | Unsupported;
  argumentsOf(pid: number): Promise<string[]>;
  /** Whether it runs as the user that we run as. */
  isOurs(pid: number): Promise<boolean | null>;
  /** The environment that it started with. */
  environmentOf(pid: number): Answer<Environment>;
  /** A path that runs its binary, even after that was upgraded or removed. */
  binaryOf(pid: number): string | Unsupported;
  workingFolder(pid: number): Answer<string | null>;
  openFiles(pid: number): Answer<OpenFile[]>;
  listeningPorts(pid: number): Answer<number[]>;
  /** Names every listening TCP socket, at far less cost than asking each process. */
  allListeners(): Answer<string[]>;
  /** The names that `openFiles` gives to the Unix sockets bound to a path, even if its file was removed. */
  socketsAt(path: string): Answer<string[]>;
  flocks: Flocks | Unsupported;
  /** Where `flocks` is unsupported: whether it is sure that no process has a file open. */
  isUnused?(path: string): Promise<boolean>;
  /** Only Windows has them. */
  jobObjects?: JobObjects;
}

/** A Job Object holds all that a process starts, however they detach. It is known by that process, and lasts as long. */
export interface JobObjects {
  create(owner: Incarnation): Promise<void>;
  pidsIn(owner: Incarnation): Promise<number[]>;
}

export interface OpenFile {
  path: string;
  /** Where the system can, it leads to the very file that is open, even if another now has its path. */
  handle: string;
}

/** Exclusive locks only. */
export interface Flocks {
  holdersOf(path: string): Promise<number[]>;
  isHeld(file: OpenFile, pid: number): boolean;
}

export interface Shell {
  /** The program that runs POSIX scripts. */
  posix: string | Unsupported;
  tmux: string | Unsupported;
  /** What a child's unused descriptors are pointed at. Unsupported where it inherits none. */
  nullDevice: string | Unsupported;
  loginShell(environment: NodeJS.ProcessEnv): string;
  /** The arguments that make a shell run `command`, if any, and stay open. */
  interactiveArguments(program: string, command: string | null): string[];
  /** An inherited environment as a new terminal would have it, before any profile. */
  baseEnvironment(inherited: Environment): Environment;
  /** The descriptors of the terminal that one of our programs runs in: input, output and errors. */
  terminalStreams(): [number, number, number];
  quotePath(path: string): string;
  /** Our launcher as an agent's hook: a command line, or with `args` a program that needs no shell. */
  hookCommand(launcher: string, words: string[]): { command: string; args?: string[] };
  /** Our launcher as a program that can be started with no shell. */
  launcherCommand(launcher: string, words: string[]): { command: string; args: string[] };
}

export interface Sockets {
  /** A socket is a file, which has a mode, outlasts its server and can be removed by a cleaner. */
  areFiles: boolean;
  maxPathBytes: number;
  /** Where a local server listens: at `file`, or else on a pipe that is named after `uniqueName`. */
  address(file: string, uniqueName: string): string;
  /** The pid at the other end of a local connection; null where that cannot be told. */
  peerOf(socket: Socket): number | null;
}

/** A binary that acts as Node, and the folder of our programs. */
export interface Runtime {
  binary: string;
  programs: string;
}

export interface LauncherSpec {
  home: string;
  /** The folder of the launcher, and of the `standalone` programs. */
  bin: string;
  standalone: string[];
  /** In order of preference. */
  runtimes: [Runtime, ...Runtime[]];
}

export interface Installer {
  launcherName: string;
  launcherScript(spec: LauncherSpec): string;
  /** Hooks and holders cannot rely on a packaged app: it may be an AppImage, or have an installer that ends them. */
  appMayMove: boolean;
  /** Where the `wheelhouse` command can go without an administrator. */
  commandPath(): string;
  /** Fails if anything is at `path`, however lately it came. */
  link(path: string, launcher: string): Promise<void>;
  isLinkTo(path: string, launcher: string): Promise<boolean>;
}

export interface Desktop {
  /** Shortcuts are spelled with ⌘. */
  hasCommandKey: boolean;
  /** The menu bar belongs to the screen. One in the window would take Alt from shells. */
  hasGlobalMenu: boolean;
  hasTrayTitle: boolean;
  /** A full-screen window has a Space of its own, which stays black if the window is hidden. */
  hasFullScreenSpaces: boolean;
  /** Notifications show only for the id on the installer's shortcut. */
  needsAppId: boolean;
  startsAtLoginBy: 'desktop-entry' | 'login-item';
  /** The command line that runs `argv` in the system's own terminal app. */
  inTerminalApp(argv: string[]): string[] | Unsupported;
}
