import { join } from 'node:path';
import { openPhone } from '../support/phone';
import { repository } from '../support/repository';
import { expect, test } from '../support/window';
import { camera, SESSION_CODE } from './camera';

test('phone', async ({ app, sandbox }) => {
  const phone = await openPhone();
  const desktop = camera(app, sandbox);
  const { page, snap, shoot, shootAndDismiss, start } = camera(phone, sandbox);
  const tap = (name: string) => page.getByRole('button', { name, exact: true }).first().tap();
  const { path: shop, commit } = repository(sandbox, 'shop-api');
  commit({ 'session.ts': SESSION_CODE });
  const file_path = join(shop, 'session.ts');
  sandbox.model.script(
    'Users are logged out at once',
    ['I will look at how sessions expire.', { tool: 'Read', input: { file_path } }],
    [
      'The expiry is stored in milliseconds but compared with seconds.',
      { tool: 'Edit', input: { file_path, old_string: 'now / 1000', new_string: 'now' } },
    ],
  );
  await start('claude', shop, 'fix-login', 'Users are logged out at once');
  await expect(app.cards).toHaveCount(1);
  await start('practice', shop, 'orders-index', 'npm run migrate -- --to 0042_orders_index');
  await start('shell', shop, 'shell', 'git log --stat --color | cat');

  await sandbox.cli('job', 'start', `--cwd=${shop}`, 'git log --oneline | cat');
  await sandbox.cli('task', 'create', `--cwd=${shop}`, '--title=Add an index on orders', '--spec=It is slow.');

  await sandbox.cli('phone', 'enable', '--port=0');
  await app.rail.getByRole('button', { name: 'Settings…' }).click();
  await app.dialog.getByRole('tab', { name: 'Phone' }).click();
  await app.dialog.getByRole('button', { name: 'Network…' }).click();
  await desktop.shootAndDismiss('settings-network');
  await app.dialog.getByRole('button', { name: 'Pair a device…' }).click();
  await app.dialog.getByLabel('Name').fill('Pixel');
  await desktop.shoot('pair-name');
  await app.page.keyboard.press('Enter');
  const link = await app.dialog.getByLabel('Pairing link').inputValue();
  await desktop.shoot('pair-code');
  await page.goto(link);
  await page.getByRole('button').waitFor();
  await snap('phone-pair');
  await phone.pair(link);
  await desktop.shoot('settings-phone');

  await shoot('phone-inbox');
  await tap('Always');
  await page.getByRole('dialog').waitFor();
  await shootAndDismiss('phone-always');
  await tap('More');
  await shootAndDismiss('phone-menu');
  await tap('fix-login');
  await expect(phone.terminal).toContainText('session.ts');
  await shoot('phone-agent');
  await phone.showSession('shell');
  await expect(phone.terminal).toContainText('Welcome back');
  await shoot('phone-shell');
  await phone.tab('Inbox').tap();
  await tap('Allow');
  await tap('History…');
  await shootAndDismiss('phone-history');
  await phone.showSession('fix-login');
  await tap('Changes');
  await expect(phone.page.locator('.changes')).toContainText('expiresAt');
  await shoot('phone-changes');
  await phone.tab('Sessions').tap();
  await shoot('phone-sessions');
  for (const [name, label] of Object.entries({ new: 'New session…', settings: 'Settings…', palette: 'Commands' })) {
    await tap(label);
    await shootAndDismiss(`phone-${name}`);
  }
  for (const label of ['Tasks', 'Jobs, runs, schedules and operations']) {
    await phone.tab('Sessions').tap();
    await tap(label);
    await shoot(`phone-${label.split(',')[0].toLowerCase()}`);
  }
  await sandbox.cli('device', 'update', 'Pixel', '--approvals-only');
  await page.getByText('Approvals only').waitFor();
  await snap('phone-limited');
  await sandbox.cli('device', 'revoke', 'Pixel');
  await page.getByText('Access revoked').waitFor();
  await snap('phone-revoked');
  await phone.close();
});
