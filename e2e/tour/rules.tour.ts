import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/window';
import { camera } from './camera';

test('Always, the starter set, an import and suggestions', async ({ app, sandbox }) => {
  const { page, shoot, shootAndDismiss, start } = camera(app, sandbox);
  const button = (name: string | RegExp) => app.dialog.getByRole('button', { name }).first();
  const shop = sandbox.folder('shop-api', { branch: 'main' });
  const scripts = { test: 'true', lint: 'true', typecheck: 'true', build: 'true', 'build:docs': 'gh-pages -d docs' };
  writeFileSync(join(shop, 'package.json'), JSON.stringify({ scripts }));
  const shared = { permissions: { allow: ['Bash(docker compose up:*)', 'Edit(/docs/**)'] } };
  writeFileSync(join(sandbox.folder('shop-api/.claude'), 'settings.json'), JSON.stringify(shared));
  const own = join(sandbox.folder('.claude'), 'settings.json');
  const permissions = {
    allow: [
      'Bash(git:*)',
      'Bash(cargo test *)',
      'Bash(python:*)',
      'WebFetch(domain:docs.rs)',
      'mcp__linear',
      'WebSearch',
    ],
    deny: ['Bash(git push:*)'],
  };
  writeFileSync(own, JSON.stringify({ permissions }));

  for (const command of ['mkdir -p a', 'mkdir -p b', 'mkdir -p c', 'date', 'date']) {
    const { id } = await start('practice', shop, 'Look around', command);
    await app.cards.getByRole('button', { name: 'Allow' }).click();
    await page.mouse.move(0, 0);
    await sandbox.cli('session', 'archive', id, '--stop');
  }
  await start('practice', shop, 'Fix the build', 'node scripts/gen.js && npm run build -- -x 2>&1 | tail -20');
  await start('practice', shop, 'Add search', 'npm run build');
  await start('practice', shop, 'Tidy up', 'echo $(date) > stamp');
  await expect(app.cards).toHaveCount(3);
  await app.cards.first().focus();
  await shoot('always-cards');
  await app.cards.filter({ hasText: 'gen.js' }).getByRole('button', { name: 'Always' }).click();
  await app.dialog.getByRole('button', { name: 'Widen' }).nth(1).click();
  await shoot('always');
  await app.dialog.getByRole('button', { name: 'Edit' }).last().click();
  await shoot('always-edited');
  await button('For this workspace').click();
  await expect(button('Allow 1')).toBeEnabled();
  await shootAndDismiss('always-covered');

  await shoot('covered-cards');
  await app.inbox.getByRole('button', { name: 'Starter set…' }).click();
  await expect(app.dialog).toContainText('git status');
  await shoot('starter');
  await button(/^Save/).click();
  await button('Allow 1').click();
  await start('practice', shop, 'Look around', 'git status && ls');
  await expect(app.recent).toContainText('Allowed by a rule');
  await app.inbox.getByRole('button', { name: 'Rules…' }).click();
  await button('Import…').click();
  await app.dialog.getByText('left out').click();
  await shoot('import');
  await button(/^Save/).click();
  await expect(button('1 allowed')).toBeVisible();
  await shoot('rules');
  await button('Add…').click();
  await app.dialog.getByLabel('Command', { exact: true }).fill('node scripts/gen.js');
  await expect(app.dialog).toContainText('matched');
  await shootAndDismiss('rule');
  await button('1 allowed').click();
  await expect(app.dialog).toContainText('3 clicks');
  await shoot('rule-history');
  await button('Add…').click();
  await shoot('suggestion');
});
