import { expect, test } from '../support/window';

test('the new-session dialog shows the mode that a profile will start in', async ({ app, sandbox }) => {
  await sandbox.cli('profile', 'add', 'bold', '--agent', 'claude', '--mode', 'bypassPermissions');
  await sandbox.cli('profile', 'add', 'editor', '--agent', 'claude', '--arg=--permission-mode=acceptEdits');
  await app.addFolder(sandbox.folder());
  await app.rail.getByRole('button', { name: 'New session…' }).click();
  await app.dialog.getByRole('radio', { name: /^bold/ }).check();
  await app.dialog.getByLabel('The profile’s mode: Bypasses permissions').check();
  await app.dialog.getByRole('radio', { name: /^editor/ }).check();
  await expect(app.dialog.getByLabel('The profile’s mode: Accepts edits')).toBeChecked();
  await app.dialog.getByRole('button', { name: 'Start' }).click();
  await expect(app.screen).toContainText('accept edits on');
});
