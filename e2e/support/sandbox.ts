import { execFile, execFileSync, spawnSync } from 'node:child_process';
import {
  appendFileSync,
  copyFileSync,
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
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import which from 'which';
import { endProcessTree, members } from '../../main/platform/process-tree';
import { incarnationOf } from '../../main/platform/processes';
import { readArguments } from './processes';
import { startScriptedModel } from './scripted-model';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/main/cli.js');
export const IS_WINDOWS = process.platform === 'win32';
const EXE = IS_WINDOWS ? '.exe' : '';
const CLAUDE = join(
  ROOT,
  `e2e/agents/node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude${EXE}`,
);
const CODEX = join(ROOT, 'e2e/agents/node_modules/@openai/codex/bin/codex.js');
const GEMINI = join(ROOT, 'e2e/agents/node_modules/@google/gemini-cli/bundle/gemini.js');
const OPENCODE = join(ROOT, `e2e/agents/node_modules/opencode-${process.platform}-${process.arch}/bin/opencode`);
export const ODD_ACP_AGENT = join(ROOT, 'e2e/support/odd-acp-agent.mjs');
export const MCP_SERVER = join(ROOT, 'e2e/support/mcp-server.mjs');
const NO_PROCESS = { pid: -1, start: '' };
export const DUMMY_KEY = 'sk-ant-dummy-00000000000000000000';

export const TMUX = which.sync('tmux', { nothrow: true }) ?? 'tmux';

export async function isRunning(pid: number) {
  return (await incarnationOf(pid)) !== null;
}

/** Windows has no profile to extend the PATH, and little runs there without the system's own variables. */
function windowsVariables(home: string) {
  const { SystemRoot = '', ComSpec = '', PATHEXT = '', PATH } = process.env;
  const folders = { USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home, TEMP: join(home, 'tmp') };
  return { SystemRoot, ComSpec, PATHEXT, PATH: `${join(home, 'tools')};${PATH}`, ...folders };
}

/** A throw-away home with an environment built from nothing, the real agents, and a scripted model behind them. */
export async function createSandbox() {
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'wh-')));
  const data = join(home, 'data');
  const model = await startScriptedModel();
  const env: Record<string, string> = {
    HOME: home,
    TMPDIR: join(home, 'tmp'),
    // Discovery looks here, and so never at the developer's own tmux.
    TMUX_TMPDIR: home,
    SHELL: '/bin/bash',
    PATH: '/usr/bin:/bin',
    LANG: 'C.UTF-8',
    TEST_SANDBOX: home,
    WHEELHOUSE_HOME: data,
    WHEELHOUSE_TMUX: TMUX,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    GEMINI_API_KEY: DUMMY_KEY,
    GEMINI_MODEL: 'gemini-2.5-flash',
    GOOGLE_GEMINI_BASE_URL: model.url,
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    // It sets no permissions, so OpenCode asks only because it was launched to.
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: 'mock/m',
      enabled_providers: ['mock'],
      provider: {
        mock: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${model.url}/v1`, apiKey: DUMMY_KEY },
          models: Object.fromEntries(
            ['m', 'large'].map((name) => [name, { tool_call: true, limit: { context: 100_000, output: 4_000 } }]),
          ),
        },
      },
    }),
    HTTPS_PROXY: model.url,
    HTTP_PROXY: model.url,
    NO_PROXY: '127.0.0.1',
    ...(IS_WINDOWS && windowsVariables(home)),
  };

  // As after a desktop launch: only a talkative profile knows where the agent is.
  for (const name of ['tools', 'tmp', '.codex', '.gemini']) mkdirSync(join(home, name));
  symlinkSync(CODEX, join(home, 'tools/codex'));
  symlinkSync(process.execPath, join(home, `tools/node${EXE}`));
  symlinkSync(CLAUDE, join(home, `tools/claude${EXE}`));
  symlinkSync(GEMINI, join(home, 'tools/gemini'));
  symlinkSync(OPENCODE, join(home, 'tools/opencode'));
  const geminiSettings = {
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false },
    security: { folderTrust: { enabled: false } },
  };
  writeFileSync(join(home, '.gemini/settings.json'), JSON.stringify(geminiSettings));
  // With a plugin, OpenCode waits for npm unless its library seems to be installed.
  const openCodeSettings = join(home, '.config/opencode');
  for (const name of ['node_modules', 'plugins']) mkdirSync(join(openCodeSettings, name), { recursive: true });
  const installed = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
  writeFileSync(join(openCodeSettings, 'package-lock.json'), JSON.stringify(installed));
  copyFileSync(join(ROOT, 'e2e/support/opencode-plugin.mjs'), join(openCodeSettings, 'plugins/connections.js'));
  writeFileSync(join(home, '.bash_profile'), 'echo "Welcome back"\nexport PATH="$HOME/tools:$PATH"\nPS1="\\W \\$ "\n');
  const claudeSettings = { hasCompletedOnboarding: true, customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] } };
  writeFileSync(join(home, '.claude.json'), JSON.stringify({ ...claudeSettings, projects: {} }));

  const provider = `{ name = "mock", base_url = "${model.url}/v1", wire_api = "responses", env_key = "ANTHROPIC_API_KEY", request_max_retries = 0, stream_max_retries = 0 }`;
  const codexSettings = join(home, '.codex/config.toml');
  writeFileSync(
    codexSettings,
    `model = "mock-model"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false\nmodel_providers.mock = ${provider}\n`,
  );

  const run = (args: string[], { input = '', cwd = home, extraEnv = {}, timeoutMs = 60_000 } = {}) =>
    new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const options = { cwd, env: { ...env, ...extraEnv }, timeout: timeoutMs };
      const [program, ...first] = process.env.TEST_PACKAGED ? [join(data, 'bin/wheelhouse')] : [process.execPath, CLI];
      const child = execFile(program!, [...first, ...args], options, (_error, stdout, stderr) =>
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
    async cli(...args: string[]) {
      const { code, stdout } = await run(['--json', ...args]);
      if (code === -1) throw new Error(`wheelhouse ${args.join(' ')} did not end by itself. It printed: ${stdout}`);
      return JSON.parse(stdout);
    },
    tmux: (...args: string[]) =>
      execFileSync(env.WHEELHOUSE_TMUX, ['-u', '-N', '-S', join(data, 'tmux.sock'), ...args], {
        env,
        encoding: 'utf8',
        maxBuffer: Infinity,
      }).replace(/\n+$/, ''),

    /** The user's own tmux server, with a shell's environment and the default socket. */
    userTmux: (...args: string[]) =>
      execFileSync(TMUX, ['-u', '-f', '/dev/null', ...args], {
        env: { ...env, PATH: `${home}/tools:${env.PATH}` },
        encoding: 'utf8',
      }).trimEnd(),

    /** Whether a process that was started in this sandbox has that word in its arguments. */
    async isRunning(word: string) {
      const ours = await members({ root: NO_PROCESS, marker: `TEST_SANDBOX=${home}` }, []);
      return (await Promise.all(ours.map(({ pid }) => readArguments(pid)))).some((args) =>
        args.join(' ').includes(word),
      );
    },

    /** Makes a project folder, which the agents trust unless told otherwise. */
    folder(name = 'project', { trusted = true, branch = '' } = {}) {
      const path = join(home, name);
      mkdirSync(path, { recursive: true });
      if (branch) execFileSync('git', ['init', '--quiet', '--initial-branch', branch], { cwd: path, env });
      const settings = JSON.parse(readFileSync(join(home, '.claude.json'), 'utf8'));
      const key = path.replaceAll(sep, '/');
      if (key in settings.projects) return path;
      if (trusted) settings.projects[key] = { hasTrustDialogAccepted: true };
      writeFileSync(join(home, '.claude.json'), JSON.stringify(settings));
      if (trusted) appendFileSync(codexSettings, `[projects.${JSON.stringify(path)}]\ntrust_level = "trusted"\n`);
      return path;
    },

    /** Copies the home, which has our logs and the agents' own, to where it outlasts a failed test. */
    keep(to: string) {
      mkdirSync(dirname(to), { recursive: true });
      spawnSync('cp', ['-a', home, to]);
    },

    /** Ends what was started in it, and nothing else: our tmux server's tree, and whatever has our variable. */
    async dispose() {
      const record = join(env.WHEELHOUSE_HOME!, 'tmux-server.json');
      const root = existsSync(record) ? JSON.parse(readFileSync(record, 'utf8')) : NO_PROCESS;
      await endProcessTree({ root, marker: `TEST_SANDBOX=${home}` }, { signals: [], graceMs: 0 });
      // A server whose cockpit was killed before recording it.
      spawnSync(TMUX, ['-N', '-S', join(data, 'tmux.sock'), 'kill-server'], { env });
      model.stop();
      rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

export type Sandbox = Awaited<ReturnType<typeof createSandbox>>;

export const readIfThere = (...path: string[]) =>
  existsSync(join(...path)) ? readFileSync(join(...path), 'utf8') : null;

/** A picture of one pixel. */
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);
