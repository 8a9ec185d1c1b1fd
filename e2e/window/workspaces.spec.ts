import { existsSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { desktopOnly, expect, test } from '../support/window';

test('a workspace shows its name, branch and agents, and removing it keeps its files', async ({ app, sandbox }) => {
  const project = sandbox.folder('shop-api', { branch: 'trunk' });
  await app.addFolder(project);
  const group = app.rail.getByRole('region', { name: 'shop-api' });
  await expect(group).toContainText('trunk');
  await expect(app.page.getByRole('button', { name: 'Start Claude Code' })).toBeVisible();

  rmSync(join(sandbox.home, 'tools/claude'));
  await app.page.getByRole('button', { name: 'Start Shell' }).click();
  await app.picker('Agent').click();
  await expect(
    app.page.getByRole('menuitemradio', { name: /Claude Code.*Your shell does not find it/ }),
  ).toBeDisabled();
  await app.page.keyboard.press('Escape');
  await expect(app.page.getByRole('menu')).toBeHidden();
  await app.page.keyboard.press('Escape');

  await group.locator('header').hover();
  await group.getByRole('button', { name: 'Actions for shop-api' }).click();
  await app.page.getByRole('menuitem', { name: 'Remove workspace' }).click();
  await app.dialog.getByRole('button', { name: 'Remove workspace' }).click();
  await expect(group).toBeHidden();
  expect(existsSync(join(project, '.git'))).toBe(true);
});

test('a workspace’s name opens its page, and its arrow folds its sessions away', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder('shop'));
  await app.startSession('Shell', 'work');
  const page = app.page.getByRole('region', { name: 'Workspace shop' });
  const arrow = app.rail.getByRole('button', { name: 'Sessions of shop', exact: true });
  await arrow.click();
  await expect(app.row('work')).toBeHidden();
  await expect(page).toBeHidden();
  await arrow.click();
  await app.rail.getByRole('button', { name: 'shop', exact: true }).click();
  await expect(page.getByRole('tab', { name: 'Worktrees' })).toBeVisible();
  await expect(app.row('work')).toBeVisible();
});

test('a folder that has gone is named in the dialog, and no session is made', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  await app.addFolder(project);
  rmSync(project, { recursive: true });
  await app.shortcut('L');
  await app.dialog.getByRole('button', { name: 'Start' }).click();
  await expect(app.dialog.getByRole('alert')).toHaveText(`The folder ${project} does not exist.`);
  expect(await sandbox.cli('session', 'list')).toEqual([]);
});

test.describe('dropping and picking', () => {
  desktopOnly();

  test('several folders, a link to one, a file and a missing path in one go', async ({ app, sandbox }) => {
    const [one, two, three] = ['one', 'two', 'three'].map((name) => sandbox.folder(name));
    symlinkSync(one, join(sandbox.home, 'link'));
    writeFileSync(join(three, 'notes.txt'), '');
    await app.drag('drop', [
      one,
      join(sandbox.home, 'gone'),
      two,
      join(sandbox.home, 'link'),
      join(three, 'notes.txt'),
    ]);

    await expect(app.dialog).toContainText(three);
    await expect(app.page.locator('.workspace-page h1')).toHaveText('one');
    await app.page.keyboard.press('Enter');
    await expect(app.rail.locator('.group-name')).toHaveText(['one', 'two', 'three', 'Archived']);
    await expect(app.page.getByRole('alert')).toContainText('gone does not exist');
  });

  test('the picker adds what was picked', async ({ app, sandbox }) => {
    // The system's own dialog is the one part that a test cannot click.
    await app.electron.evaluate(
      ({ dialog }, filePaths) => {
        dialog.showOpenDialog = () => Promise.resolve({ canceled: false, filePaths });
      },
      [sandbox.folder('picked')],
    );
    await app.page.getByRole('button', { name: 'Choose a folder…' }).click();
    await expect(app.page.locator('.workspace-page h1')).toHaveText('picked');
  });
});
