// Changes the system's packages, so scripts/test-install.mjs runs it only on a throw-away overlay of the system.
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  lstatSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { PACKAGED } from '../support/packaged';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { CockpitWindow, expect, test } from '../support/window';

const run = (program: string, ...args: string[]) => execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });
const field = (name: string) => run('dpkg-query', '--show', `--showformat=\${${name}}`, 'wheelhouse');

function nextVersion(folder: string) {
  const tree = join(folder, 'next');
  run('dpkg-deb', '--raw-extract', process.env.TEST_DEB!, tree);
  const control = join(tree, 'DEBIAN/control');
  writeFileSync(control, readFileSync(control, 'utf8').replace(/^Version: .*/m, '$&+1'));
  run('dpkg-deb', '-Znone', '--build', tree);
  rmSync(tree, { recursive: true });
  return `${tree}.deb`;
}

for (const backEnd of ['tmux', 'a holder']) {
  test(`on ${backEnd}, an ordinary user’s agent outlasts an upgrade of the deb, and its removal`, async ({
    sandbox,
  }) => {
    run('apt-get', 'install', '--yes', '--no-install-recommends', process.env.TEST_DEB!);
    const program = join(PACKAGED!, 'wheelhouse-desktop');
    expect(realpathSync('/usr/bin/wheelhouse-desktop')).toBe(program);
    expect(statSync(join(PACKAGED!, 'chrome-sandbox'))).toMatchObject({ uid: 0, mode: 0o104755 });
    const project = sandbox.folder();
    const next = nextVersion(sandbox.home);
    if (backEnd !== 'tmux') sandbox.env.WHEELHOUSE_TMUX = join(sandbox.home, 'no-tmux');
    // That user may not be able to read the checkout.
    const claude = join(sandbox.home, 'tools/claude');
    const original = realpathSync(claude);
    rmSync(claude);
    copyFileSync(original, claude);
    copyFileSync(process.env.XAUTHORITY!, (sandbox.env.XAUTHORITY = join(sandbox.home, 'display-key')));
    run('chown', '-R', `${process.env.TEST_UID}:${process.env.TEST_UID}`, sandbox.home);
    const app = new CockpitWindow(sandbox, true);
    const allow = () => app.cards.getByRole('button', { name: 'Allow' }).click();
    async function ask(word: string) {
      sandbox.model.script(`note ${word}`, [bash(`echo ${word} >> notes.txt`)], [`Noted ${word}.`]);
      await app.message(`note ${word}`);
      await expect(app.cards).toContainText(`echo ${word}`);
    }

    await app.open();
    await app.addFolder(project);
    await app.startSession('Claude Code');
    await ask('one');
    await allow();
    await expect(app.screen).toContainText('Noted one.');
    const { identity } = await sandbox.cli('session', 'show', 'only');

    await ask('two');
    const before = statSync(program).ino;
    run('apt-get', 'install', '--yes', '--no-install-recommends', next);
    expect([field('Version').slice(-2), statSync(program).ino === before]).toEqual(['+1', false]);
    // The old app runs on, with hooks that start from the new one.
    await allow();
    await expect(app.screen).toContainText('Noted two.');
    await ask('three');
    await app.close();
    await app.open();
    await allow();
    await expect(app.screen).toContainText('Noted three.');
    expect(readIfThere(project, 'notes.txt')).toBe('one\ntwo\nthree\n');
    expect(await sandbox.cli('session', 'show', 'only')).toMatchObject({
      identity: { outcome: 'verified', nativeId: identity.nativeId },
    });
    expect(existsSync(join(sandbox.data, 'runtime'))).toBe(false);

    await app.close();
    const files = run('dpkg-query', '--listfiles', 'wheelhouse').split('\n');
    run('apt-get', 'remove', '--yes', 'wheelhouse');
    expect(files.filter((path) => /wheelhouse/i.test(path) && lstatSync(path, { throwIfNoEntry: false }))).toEqual([]);
    expect(await sandbox.isRunning('claude')).toBe(true);
    expect(existsSync(join(sandbox.data, 'wheelhouse.db'))).toBe(true);
    expect((await sandbox.run(['status'])).stderr).toContain('The app was moved or removed');
    expect(app.pageErrors).toEqual([]);
  });
}
