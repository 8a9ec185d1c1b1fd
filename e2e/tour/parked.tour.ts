import { join } from 'node:path';
import { bash, write } from '../support/scripted-model';
import { expect, test } from '../support/window';
import { camera } from './camera';

test('parked requests', async ({ app, sandbox }) => {
  const { shoot, start } = camera(app, sandbox);
  const shop = sandbox.folder('shop-api', { branch: 'main' });
  sandbox.model.script('Migrate', [bash('npm run migrate -- --to latest', 'Apply the new migration')]);
  sandbox.model.script('Fix it', [write(join(shop, 'expiry.ts'), 'export const EXPIRY_MS = 3_600_000;\n')]);
  await start('claude', shop, 'Add refunds', 'Migrate');
  await expect(app.cards).toHaveCount(1);
  await start('claude', shop, 'Fix login expiry', 'Fix it');
  await expect(app.cards).toHaveCount(2);
  sandbox.tmux('kill-server');
  await expect(app.cards).toContainText(['Parked', 'Parked']);
  await start('practice', shop, 'Look around', 'git status');
  await expect(app.cards).toHaveCount(3);
  await app.row('Add refunds').click();
  await expect(app.panels).toContainText('parked request');
  await shoot('parked');
});
