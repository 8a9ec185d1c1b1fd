import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, think } from '../support/scripted-model';
import { expect, test } from '../support/window';
import { camera, SESSION_CODE } from './camera';

const REPLY = `The check compared **milliseconds with seconds**, so no session ever expired.

- \`isExpired\` now uses one unit.
- All 48 tests pass.

\`\`\`ts
return session.expiresAt < Date.now();
\`\`\`

Shall I add a test for a session that expires during a request?`;

test('ten sessions after lunch: the inbox and the conversation', async ({ app, sandbox }) => {
  const { page, shoot, resize } = camera(app, sandbox);
  const { model, cli } = sandbox;
  const [shop, docs] = ['shop-api', 'docs-site'].map((name) => sandbox.folder(name, { branch: 'main' }));
  const file_path = join(shop, 'session.ts');
  writeFileSync(file_path, SESSION_CODE);
  model.script(
    'Sessions never expire',
    [think('The units may differ.'), 'I will look at the check first.', { tool: 'Read', input: { file_path } }],
    [{ tool: 'Edit', input: { file_path, old_string: 'now / 1000', new_string: 'now' } }],
    [bash('echo "48 passed"')],
    [REPLY],
  );
  model.script('Migrate', ['I will run the migration.', bash('npm run migrate')]);
  model.script('Translate', { resetsAt: Date.now() + 2 * 3_600_000 });
  model.script('Upgrade', 'login');
  model.script('Profile', 'hang');
  model.script('Explain', ['The cache is keyed by **locale**, so each language is built once.']);
  const work = [
    ['claude', shop, 'Sessions never expire. Find out why, and fix it.', 'acceptEdits'],
    ['codex', shop, 'Migrate the orders table'],
    ['codex', docs, 'Translate the guide'],
    ['claude', docs, 'Upgrade the theme'],
    ['claude', shop, 'Profile the checkout'],
    ['gemini', docs, 'Explain the cache'],
    ['codex', shop, 'Explain the retries'],
    ['claude', docs, 'Profile the build'],
  ];
  for (const [agent, cwd, prompt, mode = 'ask'] of work)
    await cli('session', 'new', '--agent', agent, '--cwd', cwd, '--mode', mode, '--prompt', prompt);
  for (const cwd of [shop, docs]) await cli('session', 'new', '--agent', 'shell', '--cwd', cwd);
  await expect(app.outcomes).toHaveCount(5);
  await expect(app.cards).toHaveCount(1);
  await resize(1280, 800);
  await shoot('day-inbox');

  await app.outcomes.filter({ hasText: 'never expire' }).press('o');
  await expect(page.getByRole('log')).toContainText('Shall I add');
  await expect(app.inbox.locator('.card')).toHaveCount(5);
  await shoot('day-conversation');
  await page.keyboard.type('/co');
  await expect(page.getByRole('listbox')).toBeVisible();
  await shoot('day-commands');
  await page.getByRole('textbox', { name: 'Message' }).fill('');

  await resize(1920, 1080);
  await app
    .row('Migrate the orders table')
    .getByRole('button')
    .first()
    .click({ modifiers: ['Alt'] });
  await app.shortcut('R');
  await expect(app.panels.getByRole('button', { name: 'Allow' })).toBeVisible();
  await shoot('day-side-by-side');
});
