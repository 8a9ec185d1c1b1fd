import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { PACKAGED } from '../support/packaged';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { expect, test } from '../support/window';

test('with no Node on the PATH, the command line works, and so do SQLite, search and node-pty', async ({
  app,
  sandbox,
}) => {
  await app.addFolder(sandbox.folder());
  await app.startSession('Shell');
  await app.enter('command -v node || echo "no"node');
  await expect(app.screen).toContainText('nonode');

  await app.startSession('Practice agent', 'zanzibar');
  expect((await sandbox.run(['search', 'zanzibar'])).stdout).toContain('zanzibar');
  expect((await sandbox.cli('doctor')).checks).toEqual(
    expect.arrayContaining(['SQLite', 'node-pty'].map((name) => ({ name, level: 'ok', message: 'loads' }))),
  );

  await app.close();
  sandbox.env.WHEELHOUSE_HOME = join(sandbox.home, 'second');
  sandbox.env.WHEELHOUSE_TMUX = join(sandbox.home, 'no-tmux');
  await app.open();
  await app.addFolder(sandbox.folder());
  await app.startSession('Shell');
});

test('a project’s NODE_OPTIONS does not reach our programs', async ({ app, sandbox }) => {
  await expect(app.rail).toBeVisible();
  await expect.poll(() => readIfThere(sandbox.data, 'operator.token')).not.toBeNull();
  const env = { ...sandbox.env, NODE_OPTIONS: '--require=/no/such/file' };
  expect(spawnSync(join(sandbox.data, 'bin/wheelhouse'), ['status'], { env }).status).toBe(0);
});

test('an agent’s hooks work while the app is gone from its place, and after another build starts elsewhere', async ({
  app,
  sandbox,
}) => {
  const [link, first, second] = ['app', 'first', 'second place'].map((name) => join(sandbox.home, name));
  const copies = () => readdirSync(join(sandbox.data, 'runtime'));
  async function startFrom(folder: string) {
    // A fresh copy has new times, as another build has.
    cpSync(PACKAGED!, folder, { recursive: true });
    rmSync(link);
    symlinkSync(folder, link);
    await app.open();
  }
  const project = sandbox.folder();
  sandbox.model.script('make the marker', [bash('echo ran >> marker.txt')], ['The marker is made.']);
  sandbox.model.script('make another', [bash('echo again >> marker.txt')], ['So is the other.']);
  await app.close();
  await startFrom(first);
  await app.addFolder(project);
  await app.startSession('Claude Code');
  const { pane } = await sandbox.cli('session', 'show', 'only');
  const before = copies();

  // To the agent, this is also what the end of an AppImage's mount looks like.
  await app.close();
  renameSync(first, `${first}-moved`);
  sandbox.tmux('send-keys', '-t', pane.id, 'make the marker');
  await expect.poll(() => sandbox.tmux('capture-pane', '-p', '-t', pane.id)).toContain('make the marker');
  sandbox.tmux('send-keys', '-t', pane.id, 'Enter');
  await expect.poll(() => sandbox.tmux('capture-pane', '-p', '-t', pane.id)).toContain('Do you want to proceed?');
  await expect.poll(() => sandbox.isRunning('hook.mjs')).toBe(true);
  expect((await sandbox.run(['--version'])).code).toBe(0);

  await startFrom(second);
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect(app.screen).toContainText('The marker is made.');
  expect(copies()).toHaveLength(1);
  expect(copies()).not.toEqual(before);

  await app.message('make another');
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect.poll(() => readIfThere(project, 'marker.txt')).toBe('ran\nagain\n');
});

test('the binary’s fuses are those that were chosen', async () => {
  const fuses = await getCurrentFuseWire(join(PACKAGED!, 'wheelhouse-desktop'));
  const chosen = {
    RunAsNode: true,
    OnlyLoadAppFromAsar: true,
    EnableEmbeddedAsarIntegrityValidation: true,
    EnableNodeOptionsEnvironmentVariable: false,
    EnableNodeCliInspectArguments: false,
    GrantFileProtocolExtraPrivileges: false,
  };
  for (const [name, isOn] of Object.entries(chosen))
    expect(String.fromCharCode(fuses[FuseV1Options[name as keyof typeof chosen]]), name).toBe(isOn ? '1' : '0');
});

test('the mod’s socket can tell who calls, which takes a native module', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  await app.addFolder(project);
  await sandbox.cli('rule', 'add', `--cwd=${project}`, '--', 'mkdir', 'made');
  sandbox.model.script('make it', [bash('mkdir made')]);
  const { id } = await sandbox.cli('session', 'new', '--agent=claude', '--mode=ask', `--cwd=${project}`);
  await sandbox.cli('send', id, 'make it', '--wait');
  expect(await sandbox.cli('approval', 'history')).toMatchObject([{ channel: 'mod', decidedBy: 'rule' }]);
});
