import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { delimiter } from 'node:path';
import { platform } from '../../platform/platform';
import { parseEnvironment, type Environment } from '../../platform/run';
import { startClean } from '../../platform/start';
import { Unsupported } from '../../platform/unsupported';
import { isWithin } from '../files/files';

const PROFILE_TIMEOUT_MS = 10_000;

/** What the terminal, shell or npm that started the app says about itself. None of it is true of a new terminal. */
const LAUNCHER_VARIABLES =
  /^(TMUX|TMUX_PANE|STY|TERM|TERM_PROGRAM.*|TERM_SESSION_ID|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_|INIT_CWD|npm_.*|ELECTRON_.*|APPIMAGE|APPDIR|ARGV0|OWD|WHEELHOUSE_(TOKEN|SESSION_ID|CLI))$/;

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

class TooSlow extends Error {}

// Not the shell-env package: it has no timeout, and its interactive shell stops an app that runs as a background job.
function askLoginShell(flags: '-ilc' | '-lc', environment: Environment): Promise<Environment> {
  const fence = randomUUID();
  const shell = startClean(
    platform.shell.loginShell(environment),
    [flags, `printf ${fence}; /usr/bin/env -0; printf ${fence}`],
    {
      cwd: homedir(),
      env: environment,
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  let timer: NodeJS.Timeout | undefined;
  return new Promise<Environment>((resolve, reject) => {
    let output = '';
    timer = setTimeout(() => {
      shell.kill('SIGKILL');
      reject(new TooSlow(`it took over ${PROFILE_TIMEOUT_MS / 1_000} seconds`));
    }, PROFILE_TIMEOUT_MS);
    // The second fence ends it, since a daemon that the profile starts may hold the pipe open for good.
    shell.stdout?.setEncoding('utf8').on('data', (chunk: string) => {
      const [, answer = '', after] = (output += chunk).split(fence);
      if (after !== undefined) resolve(parseEnvironment(answer.split('\0')));
    });
    shell.on('error', reject).on('close', () => reject(new Error('it ended without answering')));
  }).finally(() => {
    clearTimeout(timer);
    shell.stdout?.destroy();
  });
}

/**
 * A start-up file that replaces the shell with a multiplexer does not when it seems to be in one already. Should tmux
 * run all the same, it removes whatever is at the socket's path. So that path is one where nothing can be.
 */
const AS_IF_MULTIPLEXED = { TMUX: '/dev/null/no-socket,0,0', STY: 'wheelhouse', ZELLIJ: '0' };

/** What the start-up files set, and why some or all of that is missing, if it is. */
async function probe(own: Environment): Promise<{ login: Environment; problem: string | null }> {
  const askAgain = async (error: Error): Promise<Environment> => {
    if (error instanceof TooSlow) throw error;
    const answer = await askLoginShell('-ilc', { ...own, ...AS_IF_MULTIPLEXED });
    return Object.fromEntries(Object.entries(answer).filter(([name]) => !(name in AS_IF_MULTIPLEXED)));
  };
  const answer = await askLoginShell('-ilc', own)
    .catch(askAgain)
    .catch((error: Error) => error.message);
  if (typeof answer !== 'string') return { login: answer, problem: null };
  const login = await askLoginShell('-lc', own).catch(() => null);
  const failed = `Your login shell, ${platform.shell.loginShell(own)}, did not give its environment: ${answer}.`;
  const effect = login
    ? 'What only its interactive start-up files set is missing.'
    : 'Agents on its PATH may seem to be missing.';
  return { login: login ?? {}, problem: `${failed} ${effect} Check its start-up files, then restart Wheelhouse.` };
}

export interface Login {
  environment: Environment;
  /** Why it lacks some or all of what the login shell sets, or null. */
  problem: string | null;
}

/**
 * The environment of a fresh login, which an app started from a desktop lacks.
 * `markers` are the variables by which agents recognise that they run inside another agent.
 */
export async function loginEnvironment(inherited: NodeJS.ProcessEnv, markers: RegExp[]): Promise<Login> {
  const own = withoutMatching(withoutAppImage(inherited), [LAUNCHER_VARIABLES, ...markers]);
  const base = platform.shell.baseEnvironment(own);
  // Only a POSIX shell has a profile to ask.
  if (platform.shell.posix instanceof Unsupported) return { environment: base, problem: null };
  const { login: answer, problem } = await probe(own);
  const login = withoutMatching(answer, [LAUNCHER_VARIABLES]);
  // Some system profiles replace PATH, which would lose what the app was started with.
  const folders = [login.PATH, own.PATH].flatMap((path) => path?.split(delimiter) ?? []).filter(Boolean);
  return { environment: { ...base, ...login, PATH: [...new Set(folders)].join(delimiter) }, problem };
}
