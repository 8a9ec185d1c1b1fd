import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash } from '../support/scripted-model';
import { expect, test } from '../support/window';

test('a shell’s panel and row are those of the agent that is typed in it, until that exits', async ({
  app,
  sandbox,
}) => {
  await app.addFolder(sandbox.folder());
  await app.startSession('Shell', 'my shell');
  sandbox.model.script('make the file', [bash('touch made')]);
  await app.enter(`claude --permission-mode manual 'make the file'`);
  let panel = app.page.locator('.panel');
  await expect(panel).toContainText('in a shell');
  await expect(app.rail).not.toContainText('my shell');
  await expect(panel.locator('.xterm-helper-textarea')).toBeFocused();

  await app.page.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(panel).toContainText('Idle');
  // With a slow profile, the panel is back before its session has been checked.
  await expect
    .poll(async () => (await sandbox.cli('preferences', 'show')).layout.focused)
    .toBe((await sandbox.cli('session', 'show', '@2')).id);
  await app.close();
  appendFileSync(join(sandbox.home, '.bash_profile'), 'sleep 3\n');
  await app.open();
  panel = app.panels;
  await panel.locator('.xterm').click();
  await app.page.keyboard.type('/exit');
  await expect.poll(async () => (await sandbox.cli('session', 'read', '@1')).text).toContain('/exit');
  await app.page.keyboard.press('Enter');
  await expect(panel).toHaveAccessibleName('my shell');
  await expect(app.rail).toContainText('make the file');
  await app.page.keyboard.type('echo back-$((6 * 7))\n');
  await expect.poll(async () => (await sandbox.cli('session', 'read', '@1')).text).toContain('back-42');
});
