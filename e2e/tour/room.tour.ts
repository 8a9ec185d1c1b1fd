import { repository } from '../support/repository';
import { bash } from '../support/scripted-model';
import { expect, test } from '../support/window';
import { camera } from './camera';

test('starting from a sentence, and making room', async ({ app, sandbox }) => {
  const { page, resize, shoot, shootAndDismiss, start } = camera(app, sandbox);
  const shop = repository(sandbox, 'shop/app').path;
  const site = repository(sandbox, 'site/app').path;
  sandbox.model.script('Add search', [bash('npm run migrate -- --env "staging"')]);
  sandbox.model.script('Fix the login', [bash('ls')], ['Fixed: the redirect kept a stale cookie. Shall I add a test?']);
  await resize(1280, 800);
  await start('codex', shop, 'Add search to the catalogue', 'Add search');
  await start('shell', site, 'Dev server', 'cat');
  await start('claude', shop, 'Fix the login redirect', 'Fix the login');
  await expect(app.cards).toContainText('npm run migrate');
  await expect(app.row('Fix the login redirect')).toContainText('Fixed');
  await app.row('Fix the login redirect').click();
  await expect(app.screen).toContainText('stale cookie');
  await app.panels.hover();
  await shoot('room');

  await app.shortcut('L');
  await shoot('prompt-empty');
  await page.keyboard.type('Make the checkout remember the last address, and add a test for guests');
  await app.dialog.getByRole('button', { name: 'Worktree' }).click();
  await app.picker('Agent').click();
  await shootAndDismiss('prompt-agents');
  await app.fillOption('Role', 'front end');
  await shootAndDismiss('prompt-more');

  const modifier = process.platform === 'darwin' ? 'Meta' : 'Alt';
  await page.keyboard.down(modifier);
  await expect(app.rail.locator('kbd')).toHaveCount(3);
  await shoot('numbers');
  await page.keyboard.up(modifier);
  await app.shortcut('Y');
  await expect(app.dialog).toContainText('npm run migrate');
  await shootAndDismiss('history-filters');
  await app.shortcut('Backslash');
  await app.shortcut('I');
  await shoot('collapsed');
});
