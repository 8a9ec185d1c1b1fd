import { readFileSync } from 'node:fs';
import { faultySocket } from '../support/faulty-socket';
import { expect, test } from '../support/window';

test.use({ inBrowser: true });

test('a large request can be allowed only once its card has it whole, and the history has it whole', async ({
  app,
  sandbox,
}) => {
  const socket = await faultySocket(app.page);
  await expect(app.rail).toBeVisible();
  socket.refuse('approval.show');
  const { id } = await sandbox.cli('session', 'new', '--agent=practice', `--cwd=${sandbox.folder()}`, '--mode=ask');
  await sandbox.cli('send', id, `: ${'word '.repeat(3_300)}THE-END`);
  await expect(app.cards).toContainText('The whole request could not be loaded');
  await expect(app.cards.getByRole('button', { name: 'Deny' })).toBeEnabled();
  for (const control of [app.cards.getByRole('button', { name: 'Allow' }), app.cards.getByLabel('Select')])
    await expect(control).toBeDisabled();
  await expect(app.cards.getByRole('button', { name: 'Always' })).toBeHidden();
  await app.cards.press('a');
  // The time goes on by itself.
  await expect(app.cards.locator('time')).not.toHaveText(await app.cards.locator('time').innerText());
  expect(await sandbox.cli('approval', 'list')).toHaveLength(1);

  socket.refuse(undefined);
  await app.cards.getByRole('button', { name: 'Try again' }).click();
  await expect(app.cards).toContainText('word '.repeat(100));
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect(app.inbox).toContainText('Allowed');

  await app.shortcut('Y');
  await app.dialog.locator('.history-row').click();
  await expect(app.dialog.locator('.record')).toContainText('word '.repeat(100));
  const download = app.page.waitForEvent('download');
  await app.dialog.getByRole('button', { name: 'Export JSON Lines' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain('THE-END');
});
