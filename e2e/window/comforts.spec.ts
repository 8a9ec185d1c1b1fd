import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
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
  expect(await sandbox.cli('preferences', 'show')).toMatchObject({ guide: false });

  await app.shortcut('K');
  await app.dialog.getByRole('option', { name: 'Take the one-minute guide' }).click();
  await expect(step()).toContainText('Answer its request');
});

test('a shortcut is changed on the sheet or by command, and keys in use are refused', async ({ app, sandbox }) => {
  const { page, dialog } = app;
  await app.shortcut('Slash');
  const history = dialog.getByRole('button', { name: /^History/ });
  await history.click();
  await page.keyboard.press('Control+R');
  await expect(dialog).toContainText('That key is left to shells and agents');
  await app.shortcut('J');
  await expect(dialog).toContainText('J is the key of "Go to the queue"');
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
  await expect(app.queue.getByRole('button', { name: 'Rules…' })).toHaveAttribute('title', /Y\)$/);
  await app.shortcut('Y');
  await expect(dialog).toHaveAccessibleName('Rules');
  await page.keyboard.press('Escape');
  await app.shortcut('Slash');
  await dialog.getByRole('button', { name: 'Reset all' }).click();
  await expect(history).toHaveText(/[+⌘]Y$/);
});

test.describe('the desktop window', () => {
  desktopOnly();

  test('opens where it was, or on a display that still exists', async ({ app, sandbox }) => {
    const bounds = () => app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.getBounds());
    const chosen = { x: 120, y: 80, width: 1100, height: 720 };
    await app.electron.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0]!.setBounds(to), chosen);
    await expect.poll(bounds).toEqual(chosen);
    await app.close();
    await app.open();
    expect(await bounds()).toEqual(chosen);

    await app.close();
    const file = join(sandbox.data, 'window', 'window-state.json');
    writeFileSync(file, readFileSync(file, 'utf8').replace('"x":120', '"x":-9000'));
    await app.open();
    const area = await app.electron.evaluate(({ screen }) => screen.getPrimaryDisplay().workArea);
    expect(await bounds()).toMatchObject({ x: area.x + Math.round((area.width - 1100) / 2), width: 1100 });
  });
});
