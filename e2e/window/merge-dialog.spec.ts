import { MARKED, repository, writeFiles } from '../support/repository';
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
