import { execFile, execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { endProcessTree } from '../../main/identity/process-tree';
import { incarnationOf } from '../../main/identity/processes';
import { startScriptedModel } from './scripted-model';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/main/cli.js');
const CLAUDE = join(
  ROOT,
  `e2e/agents/node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
);
const DUMMY_KEY = 'sk-ant-dummy-00000000000000000000';

export const TMUX = execFileSync('sh', ['-c', 'command -v tmux'], { encoding: 'utf8' }).trim();

export async function isRunning(pid: number) {
  return (await incarnationOf(pid)) !== null;
}

/** A throw-away home with an environment built from nothing, real Claude Code, and a scripted model behind it. */
export async function createSandbox() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'wh-')));
  const data = join(home, 'data');
  const model = await startScriptedModel();
  const env: Record<string, string> = {
    HOME: home,
    TMPDIR: home,
    SHELL: '/bin/bash',
    PATH: '/usr/bin:/bin',
    LANG: 'C.UTF-8',
    TEST_SANDBOX: home,
    WHEELHOUSE_HOME: data,
    WHEELHOUSE_TMUX: TMUX,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    HTTPS_PROXY: model.url,
    HTTP_PROXY: model.url,
    NO_PROXY: '127.0.0.1',
  };

  // As after a desktop launch: only a talkative profile knows where the agent is.
  mkdirSync(join(home, 'tools'));
  symlinkSync(CLAUDE, join(home, 'tools/claude'));
  writeFileSync(join(home, '.bash_profile'), 'echo "Welcome back"\nexport PATH="$HOME/tools:$PATH"\nPS1="\\W \\$ "\n');
  const claudeSettings = { hasCompletedOnboarding: true, customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] } };
  writeFileSync(join(home, '.claude.json'), JSON.stringify({ ...claudeSettings, projects: {} }));

  const run = (args: string[], { input = '', cwd = home, extraEnv = {} } = {}) =>
    new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const options = { cwd, env: { ...env, ...extraEnv }, timeout: 60_000 };
      const child = execFile(process.execPath, [CLI, ...args], options, (_error, stdout, stderr) =>
        resolve({ code: child.exitCode ?? -1, stdout, stderr }),
      );
      child.stdin?.on('error', () => undefined).end(input);
    });

  return {
    home,
    data,
    env,
    model,
    /** Runs `wheelhouse` as a person would. */
    run,
    /** Runs `wheelhouse --json` and gives what it printed, whether a result or an error. */
    cli: async (...args: string[]) => JSON.parse((await run(['--json', ...args])).stdout),
    tmux: (...args: string[]) =>
      execFileSync(TMUX, ['-u', '-N', '-S', join(data, 'tmux.sock'), ...args], { env, encoding: 'utf8' }).trimEnd(),

    /** Makes a project folder, which Claude Code trusts unless told otherwise. */
    folder(name = 'project', { trusted = true, branch = '' } = {}) {
      const path = join(home, name);
      mkdirSync(path, { recursive: true });
      if (branch) execFileSync('git', ['init', '--quiet', '--initial-branch', branch], { cwd: path, env });
      const settings = JSON.parse(readFileSync(join(home, '.claude.json'), 'utf8'));
      if (trusted) settings.projects[path] = { hasTrustDialogAccepted: true };
      writeFileSync(join(home, '.claude.json'), JSON.stringify(settings));
      return path;
    },

    /** Ends what was started in it, and nothing else: our tmux server's tree, and whatever has our variable. */
    async dispose() {
      const record = join(env.WHEELHOUSE_HOME!, 'tmux-server.json');
      const root = existsSync(record) ? JSON.parse(readFileSync(record, 'utf8')) : { pid: -1, start: '' };
      await endProcessTree({ root, marker: `TEST_SANDBOX=${home}` }, { signals: [], graceMs: 0 });
      model.stop();
      rmSync(home, { recursive: true, force: true });
    },
  };
}

export type Sandbox = Awaited<ReturnType<typeof createSandbox>>;

export const readIfThere = (...path: string[]) =>
  existsSync(join(...path)) ? readFileSync(join(...path), 'utf8') : null;
