import { mockGitHub } from '../support/github';
import { repository } from '../support/repository';
import { bash } from '../support/scripted-model';
import { expect, test } from '../support/window';
import { camera } from './camera';

test('comparing, forking, a pull request and a merge', async ({ app, sandbox }) => {
  const { page, shoot, shootAndDismiss } = camera(app, sandbox);
  const press = (name: string) => page.getByRole('button', { name, exact: true }).first().click();
  async function run(command: string) {
    await press('Commands');
    await page.keyboard.type(command);
    await page.keyboard.press('Enter');
  }
  const repo = repository(sandbox);
  const github = await mockGitHub(sandbox, repo);
  await app.addFolder(repo.path);
  await sandbox.cli('rule', 'add', '--cwd', repo.path, '--prefix', '--', 'cp');
  sandbox.model.script('Back up the app', [bash('cp app.txt backup.txt')], ['I made a **copy** of it.']);
  await run('Compare agents');
  await app.dialog.getByLabel('Prompt').fill('Back up the app');
  for (const [index, model] of ['opus', 'haiku'].entries()) {
    await app.dialog.getByLabel(`Agent ${index + 1}`).selectOption('claude');
    await app.dialog.getByLabel(`Model ${index + 1}`).selectOption(model);
  }
  await shoot('new-comparison');
  await press('Start 2');
  for (const model of ['opus', 'haiku'])
    await expect(page.getByRole('region', { name: `Claude Code ${model}` })).toContainText(/I made a copy.*three/);
  await shoot('comparison');
  await press('Keep…');
  await expect(app.dialog).toContainText('Uncommitted files');
  await shoot('keep');
  await press('Keep it and remove 1 other');
  await expect(app.rail.locator('.session-row')).toHaveCount(1);

  const { title, cwd } = await sandbox.cli('session', 'show', 'only');
  await app.chooseFromMenu(title, 'Fork or hand over…');
  await shootAndDismiss('fork');
  repo.commit({ 'sum.js': 'a - b\n' }, cwd);
  await app.chooseFromMenu(title, 'Changes');
  await press('Merge into main…');
  await expect(app.dialog.getByRole('radio', { name: 'Squash' })).toBeVisible();
  await shootAndDismiss('merge');
  await press('Pull request…');
  await expect(app.dialog.getByRole('button', { name: 'Push and open' })).toBeEnabled();
  await shoot('new-pull-request');
  await press('Push and open');
  await expect(app.dialog).toBeHidden();
  github.check('lint', 'SUCCESS');
  github.failCheck('test', 'expected 3, got -1\n##[error]Process completed with exit code 1.');
  github.review('ada', 'CHANGES_REQUESTED', 'Nearly there.', { 'sum.js:1': 'This should be `a + b`.' });
  await press('Refresh the pull request');
  await expect(app.inbox).toContainText('A check failed');
  await shoot('failed-check');
  await press('Pull request #7: 1 check failed');
  await expect(app.dialog).toContainText('Nearly there.');
  await shootAndDismiss('pull-request');
  github.stop();

  await run('Keyboard shortcuts');
  await shootAndDismiss('shortcuts');
  await run('Settings');
  for (const tab of ['Inbox', 'Integrations']) {
    await app.dialog.getByRole('tab', { name: tab }).click();
    await shoot(`settings-${tab.toLowerCase()}`);
  }
});
