import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { testSandbox } from '../../../e2e/support/cockpit';
import { writeFiles } from '../../../e2e/support/repository';
import { askUserShell } from './user-shell';

test('agents inherit nothing of an AppImage’s mount', async () => {
  const { env } = await testSandbox();
  const APPDIR = '/tmp/.mount_Wheel1';
  const mounted = {
    APPDIR,
    PATH: `${APPDIR}:${APPDIR}/usr/sbin:${env.PATH}`,
    LD_LIBRARY_PATH: `${APPDIR}/usr/lib`,
    XDG_DATA_DIRS: `${APPDIR}/usr/share/:/usr/share/`,
  };
  const { environment } = await askUserShell({ ...env, ...mounted }, []);
  expect(JSON.stringify(environment)).not.toContain(APPDIR);
  expect(environment).not.toHaveProperty('LD_LIBRARY_PATH');
  expect(environment.XDG_DATA_DIRS).toContain('/usr/share/');
});

describe.each([
  ['bash', '.bash_profile', '.bash_profile'],
  ['zsh', '.zprofile', '.zshrc'],
])('%s', (shell, profile, interactive) => {
  async function withStartUp(condition: string) {
    const { env, home } = await testSandbox();
    writeFiles(home, { [profile]: 'export EARLY=1\n' });
    appendFileSync(join(home, interactive), `case $- in *i*) ${condition} && exec tmux; export LATE=1 ;; esac\n`);
    return askUserShell({ ...env, SHELL: which.sync(shell) }, []);
  }

  test('a start-up file that starts tmux unless it is in one gives its whole environment', async () => {
    const { environment, problem } = await withStartUp('[ -z "$TMUX" ]');
    expect({ ...environment, problem }).toMatchObject({ EARLY: '1', LATE: '1', problem: null });
    expect(['TMUX', 'STY', 'ZELLIJ'].filter((name) => name in environment)).toEqual([]);
  });

  test('one that always starts tmux still gives the rest, and that is reported', async () => {
    const { environment, problem } = await withStartUp('true');
    expect([environment.EARLY, environment.LATE]).toEqual(['1', undefined]);
    expect(problem).toContain('What only its interactive start-up files set is missing');
  });
});

test('an interactive start-up file that never ends is given up on, and that is reported', async () => {
  const { env, home, isRunning } = await testSandbox();
  writeFiles(home, { '.bash_profile': 'export EARLY=1\ncase $- in *i*) sleep 600 ;; esac\n' });
  const { environment, problem } = await askUserShell(env, [], [], 2_000);
  expect(environment.EARLY).toBe('1');
  expect(problem).toContain('it took over 2 seconds');
  await expect.poll(() => isRunning('sleep 600')).toBe(false);
});

describe.each([
  ['bash', '.bash_profile'],
  ['zsh', '.zshrc'],
])('a lived-in %s', (shell, startUp) => {
  async function livedIn(lines: string) {
    const sandbox = await testSandbox();
    sandbox.env.SHELL = which.sync(shell);
    writeFiles(sandbox.home, { [startUp]: `${lines}\n` });
    return sandbox;
  }

  test('is read under set -u, and agents get its history file', async () => {
    const { env, folder } = await livedIn('set -u; export HISTFILE=/kept/history');
    const { problem, setUpIn } = await askUserShell(env, []);
    expect(problem).toBeNull();
    expect((await setUpIn({ cwd: folder() })).environment.HISTFILE).toBe('/kept/history');
  });

  test('a function has the variables of those that it calls, and the shell’s own', async () => {
    const { env, home } = await livedIn(`NVM_DIR=~/nvm UNRELATED=secret
      other() { echo $UNRELATED; }
      read_nvm() { . $NVM_DIR/nvm.sh; }
      load() { unset -f claude; read_nvm; }
      claude() { : $UID $commands; load; claude "$@"; }`);
    writeFiles(home, { 'nvm/nvm.sh': 'claude() { echo "loaded $1"; }' });
    const { script } = (await askUserShell(env, [], ['claude'])).commands.get('claude')!;
    writeFileSync(join(home, 'script'), script, { mode: 0o700 });
    const ran = spawnSync(join(home, 'script'), ['late'], { env, encoding: 'utf8' });
    expect([ran.stdout, ran.stderr]).toEqual(['loaded late\n', '']);
    expect(script).not.toContain('secret');
  });

  test('only a function of one plain command is read as words, and none is run', async () => {
    const bodies = ['A=1 go "a b" "$@"', 'touch ran; go "$@"', 'go "$1" "$@"', 'go "$@" last', 'go $(touch ran) "$@"'];
    const { env, home } = await livedIn(bodies.map((body, at) => `f${at}() { ${body}; }`).join('\n'));
    const { commands } = await askUserShell(
      env,
      [],
      bodies.map((_body, at) => `f${at}`),
    );
    expect([...commands.values()].map(({ words }) => words)).toEqual([['A=1', 'go', 'a b'], [], [], [], []]);
    expect(existsSync(join(home, 'ran'))).toBe(false);
  });

  test('the direnv project that the app was started in does not reach another', async () => {
    const { env, folder } = await livedIn(`eval "$(direnv hook ${shell})"`);
    const [first, second] = [folder('first'), folder('second')];
    writeFiles(first, { '.envrc': 'export KEY=first\nPATH_add bin\n' });
    execFileSync('direnv', ['allow'], { cwd: first, env });
    const loaded = JSON.parse(
      execFileSync('direnv', ['export', 'json'], { cwd: first, env, stdio: 'pipe' }).toString(),
    );
    const { setUpIn } = await askUserShell({ ...env, ...loaded }, []);
    expect(JSON.stringify((await setUpIn({ cwd: second })).environment)).not.toContain('first');
    expect((await setUpIn({ cwd: first })).environment.PATH).toContain(join(first, 'bin'));
  });
});

test('a trap that puts each command in the window’s title is not taken for an answer', async () => {
  const { env, home } = await testSandbox();
  writeFiles(home, { '.bash_profile': `export SET=1; trap 'echo -ne "\\033]0;$BASH_COMMAND\\007"' DEBUG\n` });
  const { environment, commands } = await askUserShell(env, [], ['claude']);
  expect([environment.SET, commands.size]).toEqual(['1', 0]);
});
