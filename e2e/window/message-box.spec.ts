import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from '../support/sandbox';
import { expect, test } from '../support/window';

test('the message box completes, recalls, takes a queued message back and takes an image', async ({ app, sandbox }) => {
  const project = sandbox.folder('shop', { branch: 'main' });
  mkdirSync(join(project, 'src'));
  writeFileSync(join(project, 'src/login page.ts'), '');
  sandbox.model.script('take long', 'hang');
  await sandbox.cli('session', 'new', '--agent', 'claude', '--cwd', project, '--title', 'work');
  await app.row('work').click();
  await expect(app.screen).toContainText('mode on');
  await app.shortcut('R');
  const { keyboard } = app.page;
  const box = app.page.getByRole('textbox', { name: 'Message' });
  const log = app.page.getByRole('log');
  await expect(box).toBeFocused();

  await keyboard.type('read @logi');
  await expect(app.page.getByRole('option', { selected: true, name: 'src/login page.ts' })).toBeVisible();
  await keyboard.press('Tab');
  await expect(box).toHaveValue('read @"src/login page.ts" ');
  await box.evaluate(
    (field, bytes) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(bytes)], 'image.png'));
      field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    },
    [...PNG],
  );
  await keyboard.press('Enter');
  await expect(log.getByRole('img', { name: 'An image' })).toHaveJSProperty('naturalWidth', 1);
  await expect(log).toContainText('Done.');

  await keyboard.type('/compa');
  await expect(app.page.getByRole('option', { selected: true, name: '/compact' })).toBeVisible();
  await keyboard.press('Enter');
  await keyboard.press('Enter');
  await expect(log).toContainText('The conversation was compacted');
  await expect(box).toHaveValue('');

  await app.message('take long');
  await expect(log).toContainText('take long');
  await app.message('then this');
  await expect(app.page.locator('.queued-message')).toHaveText('then this');
  await keyboard.press('ArrowUp');
  await expect(box).toHaveValue('then this');
  await expect(app.page.locator('.queued-message')).toHaveCount(0);
  await box.fill('');
  for (const earlier of ['then this', 'take long']) {
    await keyboard.press('ArrowUp');
    await expect(box).toHaveValue(earlier);
  }
});
