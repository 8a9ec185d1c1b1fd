import { desktopOnly, expect, test } from '../support/window';

test('the guide reaches a first approval, and returns only when asked', async ({ app, sandbox }) => {
  const guide = () => app.page.getByRole('region', { name: 'Guide' });
  const step = () => guide().locator('[aria-current]');
  await guide().getByRole('button', { name: 'Try it' }).click();
  await expect(step()).toContainText('Answer its request');
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect(step()).toContainText('Bring your own work');
  const { id, cwd } = await sandbox.cli('session', 'show', 'only');
  await expect.poll(() => sandbox.cli('turn', 'list', id)).toMatchObject([{ state: 'completed' }]);
  await guide().getByRole('button', { name: 'Dismiss the guide' }).click();

  await app.panels.getByRole('button', { name: 'Close panel' }).click();
  await sandbox.cli('workspace', 'remove', cwd);
  await expect(app.page.getByRole('heading', { name: /a folder to begin/ })).toBeVisible();
  await expect(guide()).toBeHidden();
  await sandbox.cli('preferences', 'set', '--guide');
  await guide().getByRole('button', { name: 'Dismiss the guide' }).click();
  await expect(guide()).toBeHidden();
  await expect.poll(() => sandbox.cli('preferences', 'show')).toMatchObject({ guide: false });
});

test('a shortcut is changed on the sheet or by command, and keys in use are refused', async ({ app, sandbox }) => {
  const { page, dialog } = app;
  await app.shortcut('Slash');
  const history = dialog.getByRole('button', { name: /^History/ });
  await history.click();
  await page.keyboard.press('Control+R');
  await expect(dialog).toContainText('That key is left to shells and agents');
  await app.shortcut('J');
  await expect(dialog).toContainText('J is the key of "Go to the inbox, or its next item"');
  await app.shortcut('S');
  await expect(history).toHaveText(/[+⌘]S$/);
  await history.click();
  await page.keyboard.press('Escape');
  await expect(history).toHaveText(/[+⌘]S$/);
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
  await app.shortcut('S');
  await expect(dialog).toHaveAccessibleName('History');
  await page.keyboard.press('Escape');

  expect(JSON.stringify(await sandbox.cli('shortcut', 'set', 'rules', 'Ctrl+R'))).toContain('SHORTCUT_RESERVED');
  await sandbox.cli('shortcut', 'set', 'rules', 'y');
  await expect(app.inbox.getByRole('button', { name: 'Rules…' })).toHaveAttribute('title', /Y\)$/);
  await app.shortcut('Y');
  await expect(dialog).toHaveAccessibleName('Rules');
  await page.keyboard.press('Escape');
  await app.shortcut('Slash');
  await dialog.getByRole('button', { name: 'Reset all' }).click();
  await dialog.getByRole('button', { name: 'Reset', exact: true }).click();
  await expect(history).toHaveText(/[+⌘]Y$/);
});

test.describe('the desktop window', () => {
  desktopOnly();

  test('has a native menu that takes no key, and opens where it was', async ({ app, sandbox }) => {
    if (process.platform !== 'darwin') {
      await sandbox.cli('shortcut', 'set', 'usage', 'S');
      // Playwright cannot reach into a native menu, so the choice is made for it as it opens.
      await app.electron.evaluate(({ Menu }) => {
        Menu.prototype.popup = function () {
          const item = this.getMenuItemById('usage')!;
          if (item.accelerator === 'Ctrl+Shift+S') item.click();
        };
      });
      await app.inbox.getByRole('button', { name: 'Menu' }).click();
      await expect(app.dialog).toContainText('No tokens in this period');
      expect(await app.electron.evaluate(({ Menu }) => Menu.getApplicationMenu())).toBeNull();
    }

    const bounds = () => app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.getBounds());
    const chosen = { x: 120, y: 80, width: 1100, height: 720 };
    await app.electron.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0]!.setBounds(to), chosen);
    await expect.poll(bounds).toEqual(chosen);
    await app.close();
    await app.open();
    expect(await bounds()).toEqual(chosen);
  });
});
