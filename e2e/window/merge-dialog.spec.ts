import { addPuppet, speakingFor } from '../support/puppet';
import { MARKED, repository, writeFiles } from '../support/repository';
import { readIfThere } from '../support/sandbox';
import { expect, test } from '../support/window';

test('conflict markers are named before a commit, and are merged only by a choice of their own', async ({
  app,
  sandbox,
}) => {
  const { page, dialog } = app;
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const repo = repository(sandbox);
  await app.addFolder(repo.path);
  const flags = ['--agent=shell', `--cwd=${repo.path}`, '--worktree', '--title=Marked'];
  const { cwd } = await sandbox.cli('session', 'new', ...flags);
  writeFiles(cwd, { 'app.txt': MARKED });

  await app.chooseFromMenu('Marked', 'Changes');
  await button('Commit…').click();
  await expect(dialog).toContainText(/Has conflict markers\s*app\.txt/);
  await dialog.getByLabel('Message').fill('Add an example\n\nIt shows a conflict.');
  await dialog.getByRole('button', { name: 'Commit', exact: true }).click();

  await button('Merge into main…').click();
  await expect(dialog).toContainText('These files still have conflict markers: app.txt.');
  await expect(dialog).not.toContainText('--allow-markers');
  await dialog.getByRole('radio', { name: 'Squash' }).check();
  await expect(dialog.getByLabel('Commit message')).toHaveValue('Add an example\n\nIt shows a conflict.');
  await expect(button('Squash')).toBeDisabled();
  await button('Squash anyway').click();
  await expect(dialog).toBeHidden();
  expect(repo.git('log', '-1', '--format=%B').trim()).toBe('Add an example\n\nIt shows a conflict.');
});

test('a task whose result has conflict markers is merged only after a second question', async ({ app, sandbox }) => {
  const { page, dialog } = app;
  const repo = repository(sandbox);
  await addPuppet(sandbox);
  const session = await sandbox.cli('session', 'new', '--agent=puppet', `--cwd=${repo.path}`, '--worktree');
  await sandbox.cli('task', 'create', `--cwd=${repo.path}`, '--title=Mark it', '--spec=Show a conflict');
  await sandbox.cli('task', 'assign', 'T1', session.id, '--revision=1');
  await expect(app.cards).toContainText('You are assigned');
  writeFiles(session.cwd, { 'example.txt': MARKED });
  await speakingFor(sandbox, session.id)('task', 'report', 'T1', 'complete', '--summary=Shown', '--evidence=Read it');
  await app.cards.getByRole('button', { name: 'Accept' }).click();

  await app.rail.getByRole('button', { name: 'Tasks', exact: true }).click();
  await page.getByRole('region', { name: 'Done' }).getByRole('button').click();
  await page.getByRole('main').getByRole('button', { name: 'Merge into main' }).click();
  await expect(dialog).toContainText('These files still have conflict markers: example.txt.');
  await expect(dialog).not.toContainText('--allow-markers');
  expect(readIfThere(repo.path, 'example.txt')).toBe(null);
  await dialog.getByRole('button', { name: 'Merge anyway' }).click();
  await expect.poll(() => readIfThere(repo.path, 'example.txt')).toBe(MARKED);
});
