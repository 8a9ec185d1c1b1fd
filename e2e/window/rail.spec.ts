import { expect, test } from '../support/window';

test('the rail orders by activity, marks finished work, filters and renames', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  await app.startSession('Practice agent', 'older');
  await app.startSession('Shell', 'newer');
  const titles = app.rail.locator('.session-title');
  await expect(titles).toHaveText(['newer', 'older']);

  await app.panels.hover();
  await sandbox.cli('session', 'type', 'practice', 'true\r');
  await expect(titles).toHaveText(['older', 'newer']);
  await expect(app.row('older')).toContainText(/(now|\dm)Needs you · true/);
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect(app.row('older').getByLabel('Unread')).toBeVisible();
  await app.row('older').click();
  await expect(app.row('older').getByLabel('Unread')).toHaveCount(0);

  await app.panels.hover();
  await app.shortcut('P');
  await app.page.keyboard.type('project NEW');
  await expect(titles).toHaveText(['newer']);
  await app.page.keyboard.press('Escape');
  await app.page.keyboard.type('practice agent');
  await expect(titles).toHaveText(['older']);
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

test('rows keep their places under the pointer, and the first nine open by number', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  await app.addFolder(project);
  await app.startSession('Practice agent', 'first');
  await app.startSession('Shell', 'second');
  const titles = app.rail.locator('.session-title');
  await expect(app.row('first').getByRole('img', { name: 'Practice agent' })).toBeVisible();

  await app.row('second').hover();
  await sandbox.cli('session', 'type', 'practice', 'true\r');
  await expect(app.row('first')).toContainText('Needs you');
  await sandbox.cli('session', 'new', '--agent=shell', `--cwd=${project}`, '--title=third');
  await expect(titles).toHaveText(['second', 'first', 'third']);
  await app.panels.hover();
  await expect(titles).toHaveText(['third', 'first', 'second']);

  const modifier = process.platform === 'darwin' ? 'Meta' : 'Alt';
  await app.page.keyboard.down(modifier);
  await expect(app.rail.locator('kbd')).toHaveText([/1$/, /2$/, /3$/]);
  await app.page.keyboard.press('2');
  await expect(app.panels).toHaveAccessibleName('first');
  await app.page.keyboard.up(modifier);
  await expect(app.rail.locator('kbd')).toHaveCount(0);

  await app.shortcut('Backslash');
  await expect(titles).toHaveCount(0);
  await app.page.keyboard.press(`${modifier}+3`);
  await expect(app.panels).toHaveAccessibleName('second');
  // A shell would take this one as a count for the next key.
  await app.page.keyboard.press(`${modifier}+9`);
  await app.enter('echo plain-$((1+1))');
  await expect(app.screen).toContainText('plain-2');
  await app.shortcut('/');
  await expect(app.dialog).toContainText(/Open one of the first nine.*1–9/);
});
