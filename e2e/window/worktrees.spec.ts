import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkAccessibility } from '../support/axe';
import { repository, writeFiles } from '../support/repository';
import { webServer } from '../support/web-server';
import { expect, test } from '../support/window';

test('a worktree is a place to work in, and is landed and tidied up without a shell', async ({ app, sandbox }) => {
  const { page, dialog } = app;
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const repo = repository(sandbox);
  repo.git('branch', 'shout');
  repo.git('worktree', 'add', '-b', 'mine', join(sandbox.home, 'mine'));
  await app.addFolder(repo.path);
  await sandbox.cli('workspace', 'configure', repo.path, '--run-command', webServer('$PORT'));
  await app.rail.getByRole('button', { name: 'New session…' }).click();
  await dialog.getByRole('button', { name: 'Worktree' }).click();
  await app.fillOption('Branch', 'shout');
  await expect(dialog).toContainText('On the existing branch shout');
  await app.submitNewSession('Practice agent', 'Shout');
  const { cwd } = await sandbox.cli('session', 'show', 'only');
  repo.commit({ 'app.txt': 'one\nTWO\nthree\n' }, cwd);
  repo.commit({ 'app.txt': 'one\nzwei\nthree\n' });

  await press('Split');
  await page.getByRole('menuitem', { name: 'New session…' }).click();
  await expect(dialog).toContainText('In the worktree of shout');
  await app.submitNewSession('Shell', 'Beside');
  expect(await sandbox.cli('session', 'show', 'latest')).toMatchObject({ title: 'Beside', cwd });
  await expect(app.row('Shout').getByRole('img', { name: 'Would conflict with main: app.txt' })).toBeVisible();
  await app.chooseFromMenu('Beside', 'Run');
  const { port } = await sandbox.cli('worktree', 'show', 'shout');
  await app.electron.evaluate(({ shell, clipboard }) => {
    shell.openExternal = async (address) => clipboard.writeText(address);
  });
  await page.getByRole('link', { name: `Open port ${port}` }).click();
  await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toContain(`:${port}`);

  await app.chooseFromMenu('Shout', 'Changes');
  await press('Update from main');
  await press('Abort…');
  await dialog.getByRole('button', { name: 'Abort' }).click();
  await press('Merge into main…');
  await dialog.getByRole('button', { name: 'Ask the agent to resolve' }).click();
  await expect(app.cards).toContainText('A git merge is in progress');
  writeFiles(cwd, { 'app.txt': 'one\nZWEI\nthree\n' });
  await press('Continue');

  const other = await sandbox.cli('session', 'new', '--agent=shell', `--cwd=${repo.path}`, '--branch=done');
  repo.commit({ 'done.txt': 'done\n' }, other.cwd);
  await sandbox.cli('worktree', 'merge', 'done');
  await press('Merge into main…');
  await dialog.getByRole('radio', { name: 'Squash' }).check();
  await dialog.getByLabel('Commit message').fill('Shout in German');
  await dialog.getByLabel('Clean up afterwards').check();
  await expect(dialog).toContainText(/stopped and archived:.*Beside/);
  await expect(dialog.getByRole('button', { name: 'Squash and clean up' })).toBeEnabled();
  await checkAccessibility(page, 'merge');
  await press('Squash and clean up');
  await expect(dialog).toBeHidden();
  await expect(app.row('Shout')).toBeHidden();
  expect([existsSync(cwd), repo.git('log', '-1', '--format=%s')]).toEqual([false, 'Shout in German']);

  await page.getByRole('tab', { name: 'Worktrees' }).click();
  await press('Adopt');
  await expect(page.getByRole('list', { name: 'Worktrees' })).toContainText('mine');
  await checkAccessibility(page, 'worktrees');
  await press('Remove all merged…');
  await expect(dialog).toContainText('Stops and archives Shell');
  await press('Remove 1 worktree');
  await expect(dialog).toBeHidden();
  expect(repo.git('branch', '--format=%(refname:short)')).toBe('main\nmine\nshout');
});
