import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, write } from '../support/scripted-model';
import { expect, test } from '../support/window';
import { camera, SESSION_CODE } from './camera';

test('the inbox, the history and a transcript', async ({ app, sandbox }) => {
  const { page, shoot, shootAndDismiss, start } = camera(app, sandbox);
  const shop = sandbox.folder('shop-api', { branch: 'main' });
  const file = join(shop, 'session.ts');
  writeFileSync(file, SESSION_CODE);
  for (const command of ['git status', 'git status', 'ls -la', 'git status', 'ls -la']) {
    const { id } = await start('practice', shop, 'Look around', command);
    await app.cards.getByRole('button', { name: 'Allow' }).click();
    await page.mouse.move(0, 0);
    await sandbox.cli('session', 'archive', id, '--stop');
  }
  await sandbox.cli('rule', 'add', '--cwd', shop, '--prefix', '--', 'grep');
  sandbox.model.script(
    'Users are logged out',
    ['I will look at how sessions expire.', bash('grep -n expiresAt session.ts')],
    [
      '## The cause\n\n`expiresAt` is in **milliseconds**, but it is compared with seconds:\n\n```ts\nreturn session.expiresAt < now / 1000;\n```\n\n- No session ever expires\n- The tests use a fake clock, so they pass',
      write(file, SESSION_CODE.replace(' / 1000', '')),
    ],
  );
  await start('opencode', shop, 'Fix login expiry', 'Users are logged out at the wrong time. Find out why.');
  await expect(app.cards).toHaveCount(1);
  sandbox.model.script('Clean up', [
    bash('rm -rf dist ~/.cache/shop\u200b && npm run build -- --mode "production"', 'Rebuild from scratch'),
  ]);
  await start('claude', shop, 'Clean build', 'Clean up');
  await expect(app.cards).toHaveCount(2);
  await app.row('Fix login expiry').click();
  await app.cards.first().getByRole('checkbox').check();
  await expect(app.panels.getByRole('heading', { name: 'The cause' })).toBeVisible();
  await shoot('transcript');
  await app.cards.last().getByRole('button', { name: 'More' }).click();
  await shootAndDismiss('card-menu');
  await app.shortcut('Y');
  await app.dialog.getByRole('button', { name: /^grep/ }).click();
  await shootAndDismiss('history');

  await app.chooseFromCard('Set aside');
  await app.chooseFromCard('Edit the command');
  sandbox.model.script('Plan it', [
    '<proposed_plan>\n# Add refunds\n\n1. Add a `refunds` table\n2. Expose **POST /refunds**\n3. Test partial refunds\n</proposed_plan>',
  ]);
  const planner = await sandbox.cli('session', 'new', '--agent', 'codex', '--cwd', shop, '--title', 'Refunds');
  await app.row('Refunds').click();
  await sandbox.cli('send', planner.id, 'Hello', '--wait');
  await expect(app.screen).toContainText('Done.');
  await page.keyboard.press('Shift+Tab');
  await expect(app.screen).toContainText(/plan mode/i);
  await sandbox.cli('send', planner.id, 'Plan it');
  await expect(app.cards.getByRole('heading')).toBeVisible();
  await shoot('plan');
});
