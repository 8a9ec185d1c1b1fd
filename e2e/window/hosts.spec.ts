import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { registerDesk } from '../support/desk';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { expect } from '../support/window';
import { addProject, connect, test } from '../support/window-hosts';
import { installWsl } from '../support/wsl';

test('a host is added through ssh’s own questions, and Claude Code there is typed to and allowed', async ({
  app,
  sandbox,
  host,
}) => {
  const build = await host(sandbox, 'build', { known: false, passphrase: 'open sesame' });
  await connect(app, 'build');
  const ssh = app.dialog.getByRole('group', { name: 'ssh', exact: true }).locator('.xterm-rows');
  await expect(ssh).toContainText('The authenticity of host');
  await app.page.keyboard.type('yes\n');
  await expect(ssh).toContainText('Enter passphrase');
  await app.page.keyboard.type('open sesame\n');
  await addProject(app, 'build');

  build.sandbox.model.script('append a line', [bash('echo once >> ran.txt')]);
  await app.startSession('Claude Code', 'remote work');
  await expect(app.rail.getByRole('region', { name: 'Host build' })).toContainText('remote work');
  await app.enter('append a line');
  await expect(app.cards.locator('.host-label')).toHaveText('build');
  await expect(app.cards).toContainText('Run in ~/project');
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect.poll(() => readIfThere(build.project, 'ran.txt')).toBe('once\n');

  await app.shortcut('K');
  await app.page.keyboard.type('ran.txt');
  await expect(app.dialog.getByRole('option').filter({ hasText: 'Request · remote work · build' })).toBeVisible();
  await app.page.keyboard.press('Escape');
  await app.shortcut('Y');
  await app.dialog.getByLabel('Machine').selectOption('build');
  await expect(app.dialog.getByRole('list', { name: 'Requests' })).toContainText('echo once >> ran.txt');

  await app.close();
  await app.open();
  await expect(app.rail.getByRole('region', { name: 'Host build' })).toContainText('ssh asks');
  await app.panels.getByRole('button', { name: 'Connect…' }).click();
  await expect(app.dialog.locator('.xterm-rows')).toContainText('Enter passphrase');
  await app.page.keyboard.type('open sesame\n');
  await expect(app.dialog).toBeHidden();
  await expect(app.screen).toContainText('append a line');
});

test('while a host is away its card cannot be answered and keys are dropped; then all is live again', async ({
  app,
  sandbox,
  host,
}) => {
  const build = await host(sandbox, 'build');
  await sandbox.cli('session', 'new', '--agent', 'shell', '--cwd', sandbox.folder('shop'), '--title', 'local');
  await connect(app, 'build');
  await addProject(app, 'build');
  await app.startSession('Practice agent', 'asking');
  await app.enter('touch allowed');
  await app.startSession('Shell', 'remote shell');
  await expect(app.cards).toHaveCount(1);

  build.wire.down();
  await expect(app.panels.getByRole('status')).toContainText('build is not connected');
  await expect(app.cards).toContainText('You can answer once it is back');
  await expect(app.cards.getByRole('button', { name: 'Allow' })).toBeDisabled();
  await app.page.keyboard.type('touch typed-offline\n');

  build.wire.up();
  await expect(app.panels.getByRole('status')).toBeHidden();
  await app.enter('touch typed-online');
  await expect.poll(() => readIfThere(build.project, 'typed-online')).toBe('');
  expect(readIfThere(build.project, 'typed-offline')).toBeNull();
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect.poll(() => readIfThere(build.project, 'allowed')).toBe('');

  writeFileSync(join(sandbox.home, 'notes.txt'), 'from the laptop');
  await app.page.locator('.terminal-area').click();
  await app.page.keyboard.type('cat ');
  await app.drag('drop', [join(sandbox.home, 'notes.txt')]);
  await expect(app.screen).toContainText('attachments');
  await app.page.keyboard.press('Enter');
  await expect(app.screen).toContainText('from the laptop');

  await app.rail.getByRole('button', { name: 'build', exact: true }).hover();
  await app.rail.getByRole('button', { name: 'Actions for build' }).click();
  await app.page.getByRole('menuitem', { name: 'Remove build…' }).click();
  await app.dialog.getByRole('button', { name: 'Remove host' }).click();
  await expect(app.rail.locator('.session-row')).toHaveText([/local/]);
  await expect(app.panels).toHaveCount(0);
});

test('a host gets the terminals’ colours, a task and an operation', async ({ app, sandbox, host }) => {
  const { page, dialog } = app;
  const build = await host(sandbox, 'build');
  await connect(app, 'build');
  await addProject(app, 'build');
  await app.startSession('Practice agent', 'far worker');
  await sandbox.cli('preferences', 'set', '--terminal-theme=solarized-dark');
  await expect.poll(() => build.sandbox.tmux('show', '-gv', 'window-style')).toContain('bg=#002b36');

  await app.addFolder(sandbox.folder('shop'));
  await sandbox.cli('task', 'create', `--cwd=${sandbox.folder('shop')}`, '--title=Add an index', '--spec=It is slow.');
  await page.getByRole('tab', { name: 'Tasks' }).click();
  await page.getByRole('button', { name: /Add an index/ }).click();
  await page.getByRole('button', { name: 'Assign…' }).click();
  await expect(dialog.getByLabel('Session')).toContainText(/far worker.*build/);
  await dialog.getByRole('button', { name: 'Assign' }).click();
  await expect(app.cards).toContainText('You are assigned');

  const desk = await registerDesk(build.sandbox);
  await app.rail.getByRole('button', { name: /^Jobs, runs/ }).click();
  await page.getByRole('tab', { name: 'Operations' }).click();
  await page.getByRole('button', { name: 'New operation…' }).click();
  await expect(dialog).toContainText('No adapter is registered');
  await dialog.getByLabel('Machine').selectOption('build');
  await dialog.getByLabel('Input').fill('{"title":"Broken lamp"}');
  await dialog.getByRole('button', { name: 'Submit' }).click();
  await expect(page.getByRole('region', { name: 'Receipt' })).toContainText('Broken lamp');
  expect(desk.tickets()).toBe(1);
});

test('a host without Wheelhouse is not added, and the dialog says how to install it', async ({
  app,
  sandbox,
  host,
}) => {
  await host(sandbox, 'bare', { program: null });
  await connect(app, 'bare');
  await expect(app.dialog.getByRole('alert')).toContainText('npm install -g');
  expect(await sandbox.cli('host', 'list')).toEqual([]);
});

test('a WSL distribution is offered and added', async ({ app, sandbox }) => {
  const ubuntu = await installWsl(sandbox);
  try {
    ubuntu.folder();
    await app.rail.getByRole('button', { name: 'Add a host…' }).click();
    await app.dialog.getByLabel('Where').selectOption('wsl');
    await app.dialog.getByRole('group', { name: 'Distributions' }).getByRole('button', { name: 'Ubuntu' }).click();
    await app.dialog.getByLabel('Path of wheelhouse there').fill('~/my tools/wheelhouse');
    await app.dialog.getByRole('button', { name: 'Connect' }).click();
    await addProject(app, 'Ubuntu-24.04');
    await app.close();
  } finally {
    await ubuntu.dispose();
  }
});
