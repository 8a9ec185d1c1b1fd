// The views that need no real agent to reach. e2e/tour runs the same check on all of them.
import { checkAccessibility } from '../support/axe';
import { repository, writeFiles } from '../support/repository';
import { expect, test } from '../support/window';

test('axe finds nothing serious, in light or in dark', async ({ app, sandbox }) => {
  const { page, dialog } = app;
  async function check(view: string) {
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      await page.locator(`html[data-theme="${colorScheme}"]`).waitFor();
      await checkAccessibility(page, `${view}, ${colorScheme}`, { coloursOnly: colorScheme === 'dark' });
    }
  }
  async function checkDialog(name: string, text: string) {
    await expect(dialog).toContainText(text);
    await check(name);
    await page.keyboard.press('Escape');
  }
  const click = (name: string | RegExp) => page.getByRole('button', { name }).first().click();

  await check('welcome');
  const repo = repository(sandbox, 'shop');
  repo.commit({ 'a.ts': 'export const a = 1;\n' });
  writeFiles(repo.path, { 'a.ts': 'export const a = "two";\n' });
  const cwd = `--cwd=${repo.path}`;
  await sandbox.cli('session', 'new', '--agent=practice', cwd, '--mode=ask', '--title=Clean', '--prompt=rm -rf dist');
  await sandbox.cli('task', 'create', cwd, '--title=Add an index', '--spec=It is slow.');
  await expect(app.cards).toHaveCount(1);
  await check('workspace and a card');
  await app.row('Clean').click();
  await expect(app.screen).toContainText('rm -rf');
  await app.shortcut('F');
  await check('terminal');

  const dialogs = { L: 'Ask me before acting', K: 'Theme: dark', Y: 'rm -rf', Slash: 'On a card' };
  for (const [key, text] of Object.entries(dialogs)) {
    await app.shortcut(key);
    await checkDialog(key, text);
  }
  await app.cards.getByRole('button', { name: 'Always' }).first().click();
  await checkDialog('rule', 'For this session');
  await app.shortcut('Comma');
  await dialog.waitFor();
  for (const tab of await dialog.getByRole('tab').all()) {
    await tab.click();
    await check(`settings: ${await tab.textContent()}`);
  }
  await page.keyboard.press('Escape');

  await app.row('Clean').click({ button: 'right' });
  await check('menu');
  await page.getByRole('menuitem', { name: 'Changes' }).click();
  await page.getByRole('region', { name: 'a.ts' }).waitFor();
  await check('changes');
  await app.shortcut('D');
  await expect(page.getByRole('main')).toContainText('rm -rf');
  await check('overview');
  await click(/^Tasks$/);
  await page.getByRole('button', { name: /Add an index/ }).waitFor();
  await check('board');
  await click(/Add an index/);
  await page.getByText('It is slow.').waitFor();
  await check('task');
  await click(/^Jobs, runs/);
  await page.getByRole('tab', { name: 'Schedules' }).waitFor();
  await check('background work');
});
