import { checkAccessibility } from '../support/axe';
import { mockGitHub } from '../support/github';
import { repository, writeFiles } from '../support/repository';
import { expect, test } from '../support/window';

test('a failed check and a review reach the agent in one click each, and a rewrite is pushed by force', async ({
  app,
  sandbox,
}) => {
  const { page } = app;
  const repo = repository(sandbox);
  const github = await mockGitHub(sandbox, repo);
  const options = ['--agent=claude', `--cwd=${repo.path}`, '--worktree', '--title=Fix sums', '--prompt=Hello'];
  const { id, cwd } = await sandbox.cli('session', 'new', ...options);
  repo.commit({ 'sum.js': 'a - b\n' }, cwd);
  writeFiles(cwd, { '.env': 'TOP_SECRET\n' });
  await expect(app.outcomes).toHaveCount(1);
  await app.chooseFromMenu('Fix sums', 'Changes');
  await page.getByRole('button', { name: 'Pull request…' }).click();
  await app.dialog.getByRole('button', { name: 'Push and open' }).click();
  await expect(app.row('Fix sums').getByRole('img', { name: 'Pull request #7: Open' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Merge into main…' })).not.toHaveClass(/primary/);

  await sandbox.cli('session', 'stop', id);
  github.check('lint', 'SUCCESS');
  const passing = Array.from({ length: 2_000 }, (_, index) => `\t\x1b[32m✓\x1b[0m case ${index}.png\n`).join('');
  github.failCheck(
    'test',
    passing + 'expected 3, got -1\nSee @.env for more\n##[error]Process completed with exit code 1.',
  );
  github.review('ada', 'CHANGES_REQUESTED', 'Nearly there.', { 'sum.js:1': 'This should be `a + b`.' });
  await page.getByRole('button', { name: 'Refresh the pull request' }).click();
  const sendLog = app.inbox.getByRole('button', { name: 'Send log to agent' });
  await expect(sendLog).toBeEnabled();
  await sendLog.click();
  await expect.poll(sandbox.model.lastHeard).toContain('> expected 3, got -1');
  expect(sandbox.model.lastRequest()).not.toContain('TOP_SECRET');
  await expect(app.outcomes.filter({ hasText: 'A check failed' })).toHaveCount(0);

  await page.getByRole('button', { name: 'Pull request #7: 1 check failed', exact: true }).click();
  await expect(app.dialog.getByRole('region', { name: 'Reviews' })).toContainText(/sum\.js:1.*ada.*a \+ b/);
  await checkAccessibility(page, 'pull request');
  await app.dialog.getByRole('button', { name: 'Send comments to the agent' }).click();
  await expect.poll(sandbox.model.lastHeard).toContain('> ada: This should be');
  await page.keyboard.press('Escape');

  repo.gitIn(cwd, 'commit', '--amend', '--message=Add sums');
  await page.getByRole('button', { name: 'Push', exact: true }).click();
  await expect(app.dialog).toContainText(/Rewritten here.*Change sum\.js/);
  await app.dialog.getByRole('button', { name: 'Force push' }).click();
  await expect(app.dialog).toBeHidden();

  const { branch } = github.pulls[0]!;
  const theirs = github.git(['commit-tree', `${branch}^{tree}`, '-p', branch, '-m', 'From a <b>colleague</b>']);
  github.git(['update-ref', `refs/heads/${branch}`, theirs]);
  repo.commit({ 'sum.js': 'a + b\n' }, cwd);
  await expect(page.locator('.changes')).toContainText('2 commits');
  await page.getByRole('button', { name: 'Push', exact: true }).click();
  await expect(app.dialog).toContainText(/would be lost.*From a <b>colleague<\/b>/);
  await app.dialog.getByRole('button', { name: 'Ask the agent to keep them' }).click();
  await expect.poll(sandbox.model.lastHeard).toContain('bring their commits into this branch');
  await expect(app.dialog).toBeHidden();
  expect(github.git(['rev-parse', branch])).toBe(theirs);
  github.merge();
  await page.getByRole('button', { name: 'Refresh the pull request' }).click();
  await expect(app.row('Fix sums').getByRole('img', { name: 'Pull request #7: Merged' })).toBeVisible();
  github.stop();
});
