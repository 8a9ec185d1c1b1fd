import { checkAccessibility } from '../support/axe';
import { mockGitHub } from '../support/github';
import { repository } from '../support/repository';
import { bash } from '../support/scripted-model';
import { expect, test } from '../support/window';

test('two models are compared, one is kept and forked, and work starts from a fork’s pull request', async ({
  app,
  sandbox,
}) => {
  const { page } = app;
  const repo = repository(sandbox);
  await app.addFolder(repo.path);
  await sandbox.cli('rule', 'add', '--cwd', repo.path, '--prefix', '--', 'cp');
  const isOpus = () => /"model":"[^"]*opus/.test(sandbox.model.lastRequest());
  sandbox.model.script('Back up the app', () => [bash(`cp app.txt ${isOpus() ? 'opus' : 'haiku'}.txt`)], [
    'I made a **copy** of it.',
  ]);
  await page.getByRole('button', { name: 'Commands' }).click();
  await page.keyboard.type('Compare agents');
  await page.keyboard.press('Enter');
  await app.dialog.getByLabel('Prompt').fill('Back up the app');
  for (const [index, model] of ['opus', 'haiku'].entries()) {
    await app.dialog.getByLabel(`Agent ${index + 1}`).selectOption('claude');
    await app.dialog.getByLabel(`Model ${index + 1}`).selectOption(model);
  }
  await app.dialog.getByRole('button', { name: 'Start 2' }).click();
  const column = (model: string) => page.getByRole('region', { name: `Claude Code ${model}` });
  for (const model of ['opus', 'haiku'])
    await expect(column(model)).toContainText(new RegExp(`\\d out.*I made a copy.*${model}\\.txt.*three`));
  await checkAccessibility(page, 'comparison');
  await column('opus').getByRole('button', { name: 'Keep…' }).click();
  await expect(app.dialog).toContainText('Uncommitted files: haiku.txt');
  await app.dialog.getByRole('button', { name: 'Keep it and remove 1 other' }).click();
  await expect(app.rail.locator('.session-row')).toHaveCount(1);

  await app.chooseFromMenu('opus: Back up the app', 'Fork or hand over…');
  await app.dialog.getByLabel('First message').fill('Try another way');
  await app.dialog.getByRole('button', { name: 'Fork', exact: true }).click();
  await expect.poll(sandbox.model.lastHeard).toMatch(/opus\.txt.*Try another way/);
  await expect(app.panels).toHaveCount(2);

  const github = await mockGitHub(sandbox, repo);
  github.contribute('stranger', 'fix');
  await app.rail.getByRole('button', { name: 'New session…' }).click();
  await app.dialog.getByRole('button', { name: 'From GitHub' }).click();
  await app.dialog.getByLabel('Issue or pull request').fill('#7');
  await app.dialog.getByRole('button', { name: 'Start' }).click();
  await app.dialog.getByLabel(/I trust commit \w+ of stranger\/repo/).check();
  await app.dialog.getByRole('button', { name: 'Start' }).click();
  await expect(app.row('#7 A change').getByRole('img', { name: 'Pull request #7: Open' })).toBeVisible();
  github.stop();
});
