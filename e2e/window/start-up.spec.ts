import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { desktopOnly, expect, test } from '../support/window';

desktopOnly();

test('a terminal takes keys while the login shell is still busy, and a launch waits for that shell', async ({
  app,
  sandbox,
}) => {
  test.skip((await sandbox.cli('status')).tmuxSocket === null, 'Without tmux, the shell is asked whether there is one');
  await app.addFolder(sandbox.folder());
  await app.startSession('Shell');
  await expect.poll(async () => (await sandbox.cli('preferences', 'show')).layout.panels).toHaveLength(1);
  await app.close();

  const go = join(sandbox.home, 'go');
  appendFileSync(join(sandbox.home, '.bash_profile'), `until [ -e ${go} ]; do sleep 0.1; done; export FROM=profile\n`);
  await app.open({ whileStarting: true });
  await expect(app.screen).toContainText(/[$#] /);
  await app.enter('echo $((6 * 7))');
  await expect(app.screen).toContainText('42');
  await app.shortcut('L');
  await expect(app.dialog.getByRole('button', { name: 'Start' })).toBeDisabled();
  await expect(app.starting).toBeVisible();

  writeFileSync(go, '');
  await app.submitNewSession('Practice agent');
  await app.enter('echo from-$FROM');
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect(app.screen).toContainText('from-profile');
  await expect(app.starting).toHaveCount(0);
});
