import { appendFileSync } from 'node:fs';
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
  const { env, home } = await testSandbox();
  writeFiles(home, { '.bash_profile': 'export EARLY=1\ncase $- in *i*) sleep 600 ;; esac\n' });
  const { environment, problem } = await askUserShell(env, [], [], 2_000);
  expect(environment.EARLY).toBe('1');
  expect(problem).toContain('it took over 2 seconds');
});
