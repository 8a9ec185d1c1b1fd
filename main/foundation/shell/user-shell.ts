import { delimiter, join, relative } from 'node:path';
import { CockpitError } from '../../../shared/protocol/errors';
import { platform } from '../../platform/platform';
import type { Environment } from '../../platform/run';
import { Unsupported } from '../../platform/unsupported';
import { isWithin } from '../files/files';
import { dialectOf } from './dialects';
import { askInteractiveShell, askShell, FOLDER_VARIABLE, type Answer, type ShellCommand } from './probe';

const PROFILE_TIMEOUT_MS = 10_000;
/** A folder's first load can be long, as with direnv and Nix. */
const FOLDER_TIMEOUT_MS = 60_000;

/** What the terminal, shell or npm that started the app says about itself. None of it is true of a new terminal. */
const LAUNCHER_VARIABLES =
  /^(TMUX|TMUX_PANE|STY|TERM|TERM_PROGRAM.*|TERM_SESSION_ID|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_|INIT_CWD|npm_.*|ELECTRON_.*|APPIMAGE|APPDIR|ARGV0|OWD|WHEELHOUSE_(TOKEN|SESSION_ID|CLI|HOOK_MAP))$/;

/** Where direnv and mise record what they set for a folder, to undo it on leaving. */
const PROJECT_RECORDS = ['DIRENV_DIFF', '__MISE_DIFF'];

function withoutMatching(environment: NodeJS.ProcessEnv, patterns: RegExp[]): Environment {
  const kept = Object.entries(environment).filter(
    (entry): entry is [string, string] => entry[1] !== undefined && !patterns.some((each) => each.test(entry[0])),
  );
  return Object.fromEntries(kept);
}

/** An AppImage puts its own mount in front of these, and that is gone when the app quits. */
function withoutAppImage(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const { APPDIR } = environment;
  if (!APPDIR) return environment;
  const cleaned = ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR'].map((name) => {
    const kept = environment[name]?.split(delimiter).filter((folder) => !isWithin(APPDIR, folder));
    return [name, kept?.join(delimiter) || undefined] as const;
  });
  return { ...environment, ...Object.fromEntries(cleaned) };
}

/** Without what describes the terminal or app that a caller runs in. */
export const withoutLauncher = (environment: Environment, markers: RegExp[]): Environment =>
  withoutMatching(environment, [LAUNCHER_VARIABLES, ...markers]);

/** What a command gets that is typed in the user's terminal. */
export interface ShellSetUp {
  environment: Environment;
  commands: Map<string, ShellCommand>;
}

export interface Place {
  cwd: string;
  /** The worktree that holds it, and the checkout that this is a copy of. */
  worktree?: { path: string; source: string } | null;
}

/** The user's shell, with its set-up in the home folder as it was when the app started. */
export interface UserShell extends ShellSetUp {
  /** Why it lacks some or all of what the login shell sets, or null. */
  problem: string | null;
  /** Asks a new shell in that folder. `names` are the commands that may be aliases or functions. */
  setUpIn(place: Place, names?: string[]): Promise<ShellSetUp>;
}

/** For a shell that cannot be asked about a folder. */
export function fixedShell(environment: Environment, problem: string | null = null): UserShell {
  const setUp = { environment, commands: new Map<string, ShellCommand>() };
  return { ...setUp, problem, setUpIn: () => Promise.resolve(setUp) };
}

/** direnv has not been allowed in a new worktree, so it gets what its source sets, with paths moved to the copy. */
function inherit(
  [home = {}, inSource = {}, own = {}]: Environment[],
  { path, source }: NonNullable<Place['worktree']>,
): Environment {
  const moved = (part: string): string =>
    part.startsWith('/') && isWithin(source, part) ? join(path, relative(source, part)) : part;
  const inherited = Object.entries(inSource)
    .filter(([name, value]) => value !== home[name] && own[name] === home[name])
    .map(([name, value]) => [name, value.split(delimiter).map(moved).join(delimiter)] as const);
  return { ...own, ...Object.fromEntries(inherited) };
}

const ownEnvironment = (inherited: NodeJS.ProcessEnv, markers: RegExp[]): Environment =>
  withoutMatching(withoutAppImage(inherited), [LAUNCHER_VARIABLES, ...markers]);

/**
 * Asks the user's login shell for the environment that an app started from a desktop lacks.
 * `markers` are the variables by which agents recognise that they run inside another agent.
 */
export async function askUserShell(
  inherited: NodeJS.ProcessEnv,
  markers: RegExp[],
  names: string[] = [],
  timeoutMs = PROFILE_TIMEOUT_MS,
): Promise<UserShell> {
  const own = ownEnvironment(inherited, markers);
  const base = platform.shell.baseEnvironment(own);
  // Only a POSIX shell has a profile to ask.
  if (platform.shell.posix instanceof Unsupported) return fixedShell(base);
  const program = platform.shell.loginShell(own);

  function tidy(answered: Environment = base): Environment {
    // Some system profiles replace PATH, which would lose what the app was started with.
    // But what direnv or mise took off belongs to the project that the app was started in.
    const hasLeftProject = PROJECT_RECORDS.some((name) => own[name] && own[name] !== answered[name]);
    const folders = [answered.PATH, hasLeftProject ? '' : own.PATH]
      .flatMap((path) => path?.split(delimiter) ?? [])
      .filter(Boolean);
    const kept = withoutMatching(answered, [LAUNCHER_VARIABLES, new RegExp(`^${FOLDER_VARIABLE}`)]);
    return { ...kept, PATH: [...new Set(folders)].join(delimiter) };
  }

  async function setUpIn({ cwd, worktree }: Place, names: string[] = []): Promise<ShellSetUp> {
    const folders = worktree ? [join(worktree.source, relative(worktree.path, cwd)), cwd] : [cwd];
    const { environments, commands } = await askInteractiveShell(own, {
      folders,
      names,
      timeoutMs: FOLDER_TIMEOUT_MS,
    }).catch((error: Error) => {
      const failed = `Your login shell, ${program}, did not give its environment in ${cwd}: ${error.message}.`;
      throw new CockpitError('SHELL_FAILED', `${failed} Open a shell there to see why, then try again.`);
    });
    return { environment: tidy(worktree ? inherit(environments, worktree) : environments.at(-1)), commands };
  }

  const question = { folders: [], names, timeoutMs };
  const answer: Answer | Error = await askInteractiveShell(own, question).catch((error: Error) => error);
  if (!(answer instanceof Error)) {
    const environment = tidy(answer.environments[0]);
    return dialectOf(program)
      ? { environment, commands: answer.commands, problem: null, setUpIn }
      : fixedShell(environment);
  }
  const login = await askShell('-lc', own, question).catch(() => null);
  const failed = `Your login shell, ${program}, did not give its environment: ${answer.message}.`;
  const effect = login
    ? 'What only its interactive start-up files set is missing.'
    : 'Agents on its PATH may seem to be missing.';
  return fixedShell(
    tidy(login?.environments[0]),
    `${failed} ${effect} Check its start-up files, then restart Wheelhouse.`,
  );
}

export interface StartingShell extends UserShell {
  answered: Promise<void>;
}

/**
 * As `askUserShell`, but given at once, since a profile can take seconds and no open terminal needs it. Until it has
 * `answered`, it has the app's own environment. That object is then filled anew, so whoever keeps it has the answer.
 */
export function startUserShell(inherited: NodeJS.ProcessEnv, markers: RegExp[], names: string[]): StartingShell {
  const environment = platform.shell.baseEnvironment(ownEnvironment(inherited, markers));
  const asking = askUserShell(inherited, markers, names);
  const shell: StartingShell = {
    ...fixedShell(environment),
    setUpIn: async (...place) => (await asking).setUpIn(...place),
    answered: asking.then((answer) => {
      for (const name of Object.keys(environment)) delete environment[name];
      Object.assign(shell, answer, { environment: Object.assign(environment, answer.environment) });
    }),
  };
  return shell;
}
