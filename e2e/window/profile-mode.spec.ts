import { expect, test } from '../support/window';

test('the new-session dialog shows the mode that a profile will start in', async ({ app, sandbox }) => {
  await sandbox.cli('profile', 'add', 'bold', '--agent', 'claude', '--mode', 'bypassPermissions');
  await sandbox.cli('profile', 'add', 'editor', '--agent', 'claude', '--arg=--permission-mode=acceptEdits');
  await app.addFolder(sandbox.folder());
  await app.rail.getByRole('button', { name: 'New session…' }).click();
  await app.pick('Agent', 'bold');
  await app.pick('Permissions', 'Bypasses permissions The profile’s mode');
  await app.pick('Agent', 'editor');
  await expect(app.picker('Permissions')).toHaveText('Accepts edits');
  await app.dialog.getByRole('button', { name: 'Start' }).click();
  await expect(app.screen).toContainText('accept edits on');
});
