import { expect, test } from '../support/window';

test('a hidden shell’s notification is a card of plain text, which leads to its terminal', async ({ app, sandbox }) => {
  const { id } = await sandbox.cli('session', 'new', '--agent', 'shell', '--cwd', sandbox.folder(), '--title', 'Build');
  await sandbox.cli('session', 'type', id, "printf '\\033]777;notify;make;**3** <b>warnings</b>\\007'\r");
  const card = app.page.getByLabel('Build: Notification');
  await expect(card).toContainText('make: **3** <b>warnings</b>');
  await card.getByRole('button', { name: 'Open' }).click();
  await expect(app.screen).toContainText('printf');
  await expect.poll(() => sandbox.cli('inbox', 'list')).toEqual([]);
});
