import { expect, test } from '../support/window';
import { camera } from './camera';

test('terminals', async ({ app, sandbox }) => {
  const { page, resize, shoot, shootAndDismiss, start } = camera(app, sandbox);
  const shop = sandbox.folder('shop-api', { branch: 'main' });
  sandbox.model.script('Why do sessions', ['They expire early: `expiresAt` is compared with seconds.']);
  await start('claude', shop, 'Fix login expiry', 'Why do sessions expire early?');
  await start(
    'shell',
    shop,
    'Dev server',
    'for n in $(seq 60); do echo "GET /session/$n 200, expires in $((n * 7)) s"; done',
  );
  await start('shell', shop, 'Monitor', 'htop');
  await app.row('Fix login expiry').click();
  await expect(app.screen).toContainText('They expire early');
  for (const title of ['Monitor', 'Dev server']) await app.chooseFromMenu(title, 'Open beside');
  await app.panels.last().getByRole('button', { name: 'Session actions' }).click();
  await page.getByRole('menuitem', { name: 'Move under the previous panel' }).click();
  await app.shortcut('F');
  await page.getByRole('search').getByRole('textbox').fill('session/5');
  await shootAndDismiss('find');
  await app.shortcut('K');
  await page.keyboard.type('expire');
  await expect(app.dialog).toContainText('compared with seconds');
  await shootAndDismiss('search');
  await app.shortcut('D');
  await expect(page.getByRole('main')).toContainText('GET /session/60');
  await shoot('grid');
  await app.shortcut('K');
  await app.dialog.getByRole('option', { name: 'Token use' }).click();
  await expect(app.dialog).toContainText('Fix login expiry');
  await shootAndDismiss('usage');
  await app.shortcut('K');
  await app.dialog.getByRole('option', { name: 'one-minute guide' }).click();
  await expect(app.cards).toHaveCount(1);
  await shoot('guide');
  await resize(1024, 700);
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await shoot('guide-done');
  await app.shortcut('Slash');
  await shootAndDismiss('shortcuts');
});
