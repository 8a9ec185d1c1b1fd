import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository, writeFiles } from '../support/repository';
import { ROOT } from '../support/sandbox';
import { bash, write } from '../support/scripted-model';
import { expect, test } from '../support/window';
import { camera } from './camera';

test('reviewing, undoing and committing', async ({ app, sandbox }) => {
  const { page, resize, shoot, shootAndDismiss } = camera(app, sandbox);
  const repo = repository(sandbox, 'shop');
  const source = (path: string) => readFileSync(join(ROOT, path), 'utf8');
  repo.commit({
    'src/auth/timer.ts': source('main/foundation/clock/timer.ts'),
    'src/lib/text.ts': source('shared/lib/text.ts'),
  });
  const options = ['--agent=claude', '--mode=ask', `--cwd=${repo.path}`, '--worktree', '--title=Shorter lists'];
  const { id, cwd } = await sandbox.cli('session', 'new', ...options);
  sandbox.model.script(
    'List ten',
    [bash("sed -i 's/LISTED = 20/LISTED = 10/; s/ms \\/ 1_000/ms \\/ SECOND_MS/' src/lib/text.ts")],
    [
      write(
        join(cwd, 'src/lib/text.test.ts'),
        "import { listed } from './text';\n\ntest('a short list is whole', () => {\n  expect(listed(['a', 'b'])).toBe('a, b');\n});\n",
      ),
    ],
    ['Lists now stop at ten items, and there is a test.'],
  );
  await resize(1920, 1080);
  await sandbox.cli('send', id, 'List ten items at most, and add a test');
  for (const text of ['sed', 'text.test.ts']) {
    await expect(app.cards).toContainText(text);
    await app.cards.getByRole('button', { name: 'Allow', exact: true }).click();
  }
  await app.outcomes.getByRole('button', { name: 'Review' }).click();
  const panel = page.locator('.changes');
  await expect(panel.getByRole('button', { name: 'Undo turn' })).toBeVisible();
  await shoot('review-turn');
  writeFiles(cwd, { 'logo.png': readFileSync(join(ROOT, 'docs/images/phone.png')), 'node_modules/a/index.js': '' });
  await panel.getByLabel('Scope').selectOption('Uncommitted');
  await expect(panel).toContainText('4 files');
  await panel.getByRole('region', { name: 'logo.png' }).getByLabel('Viewed').check();
  const text = panel.getByRole('region', { name: 'src/lib/text.ts' });
  await text
    .getByRole('button', { name: /^Who changed line/ })
    .first()
    .click();
  await text.locator('[data-kind="added"] .line-number').last().click();
  await page.keyboard.type('Make this a setting.');
  await expect(panel).toContainText('Allowed by you');
  await shoot('changes');
  await panel.getByRole('button', { name: 'Undo the request…' }).click();
  await expect(app.dialog).toContainText('SECOND_MS');
  await shootAndDismiss('review-undo');
  await panel.getByRole('button', { name: 'Commit…' }).click();
  await expect(app.dialog).toBeVisible();
  await shootAndDismiss('review-commit');
  await panel.getByRole('button', { name: 'Send 1 comment' }).click();
  await panel.getByRole('button', { name: 'Split' }).click();
  await app.shortcut('B');
  await panel.getByRole('region', { name: 'logo.png' }).getByLabel('Viewed').uncheck();
  await shoot('review-split');
  await app.shortcut('B');
  await panel.getByRole('button', { name: 'Unified' }).click();
  await resize(1280, 800);
  await shoot('review-narrow');
});
