import { expect, test } from '../support/window';

test('the rail orders by activity, marks finished work, filters and renames', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  await app.startSession('Practice agent', 'older');
  await app.startSession('Shell', 'newer');
  const titles = app.rail.locator('.session-title');
  await expect(titles).toHaveText(['newer', 'older']);

  await sandbox.cli('session', 'type', 'practice', 'true\r');
  await expect(titles).toHaveText(['older', 'newer']);
  await expect(app.row('older')).toContainText(/0:\d\dNeeds you · true/);
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect(app.row('older').getByLabel('Unread')).toBeVisible();
  await app.row('older').click();
  await expect(app.row('older').getByLabel('Unread')).toHaveCount(0);

  await app.shortcut('P');
  await app.page.keyboard.type('project NEW');
  await expect(titles).toHaveText(['newer']);
  await app.page.keyboard.press('Escape');
  await app.chooseFromMenu('newer', 'Rename');
  await app.page.keyboard.type('<img src=x> & 🚀');
  await app.page.keyboard.press('Enter');
  await expect(titles).toHaveText(['older', '<img src=x> & 🚀']);
});

test('a dead session stays with its cause, and a live one can be stopped and archived', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  await app.startSession('Shell', 'crasher');
  await app.enter('echo last-$((6*7)); exit 3');
  await expect(app.rail.getByRole('region', { name: 'project' })).toContainText('Exit 3');
  await expect(app.panels.getByRole('status')).toContainText('exit code 3');
  await expect(app.screen).toContainText('last-42');

  await app.startSession('Shell', 'done with it');
  await app.chooseFromMenu('done with it', 'Archive');
  await app.dialog.getByRole('button', { name: 'Stop and archive' }).click();
  const archived = app.rail.getByRole('region', { name: 'Archived' });
  await expect(archived).toHaveText('Archived1');
  await archived.getByRole('button').click();
  await expect(archived).toContainText('Stopped');
  await app.chooseFromMenu('done with it', 'Delete');
  await app.dialog.getByRole('button', { name: 'Delete' }).click();
  await expect(app.rail.locator('.session-title')).toHaveText(['crasher']);
});

test('the palette finds a session and hands its terminal the keyboard', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  await app.startSession('Shell', 'alpha');
  await app.startSession('Shell', 'beta');
  await app.shortcut('K');
  await app.page.keyboard.type('alpha');
  await app.page.keyboard.press('Enter');
  await expect(app.panels).toHaveAccessibleName('alpha');
  await app.enter('echo here-$((1+1))');
  await expect.poll(async () => (await sandbox.cli('session', 'read', '@1')).text).toContain('here-2');
});
