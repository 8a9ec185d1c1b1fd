import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readProcess } from '../../main/platform/processes';
import { readIfThere } from '../support/sandbox';
import { desktopOnly, expect, test } from '../support/window';

desktopOnly();

test.beforeEach(async ({ app, sandbox }) => {
  test.skip((await sandbox.cli('status')).tmuxSocket === null, 'Without tmux, the shell is asked whether there is one');
  await app.addFolder(sandbox.folder());
  await app.startSession('Shell');
  await expect.poll(async () => (await sandbox.cli('preferences', 'show')).layout.panels).toHaveLength(1);
  await app.close();
});

test('a terminal takes keys while the login shell is still busy, and a launch waits for that shell', async ({
  app,
  sandbox,
}) => {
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

test('quitting while the login shell is still busy keeps the layout, and ends that shell', async ({ app, sandbox }) => {
  appendFileSync(join(sandbox.home, '.bash_profile'), '[ -e ~/hung ] || { echo $$ > ~/hung; sleep 600; }\n');
  await app.open({ whileStarting: true });
  await expect.poll(() => readIfThere(sandbox.home, 'hung')).toMatch(/\n/);
  await app.rail.getByRole('button', { name: 'Collapse the rail' }).click();
  // Calls arrive in order, so the echo shows that the change has.
  await app.page.locator('.xterm-screen').click();
  await app.enter('echo $((6 * 7))');
  await expect(app.screen).toContainText('42');
  await app.close();
  await expect.poll(() => readProcess(Number(readIfThere(sandbox.home, 'hung')))).toBeNull();

  await app.open();
  expect((await sandbox.cli('preferences', 'show')).sidebars.rail.collapsed).toBe(true);
});
