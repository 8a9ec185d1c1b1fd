import { repository } from '../support/repository';
import { expect, test } from '../support/window';

test('a sentence starts a session, names it and its branch, and the choices are remembered', async ({
  app,
  sandbox,
}) => {
  await app.addFolder(sandbox.folder('notes'));
  const shop = repository(sandbox, 'shop').path;
  await sandbox.cli('workspace', 'add', shop);
  await app.shortcut('L');
  await app.pick('Workspace', 'shop');
  await app.pick('Agent', 'Codex');
  await app.dialog.getByRole('button', { name: 'Worktree' }).click();
  await app.page.keyboard.type('Please fix the login redirect');
  await app.page.keyboard.press('Shift+Enter');
  await app.page.keyboard.type('on Safari');
  await app.page.keyboard.press('Enter');

  await expect(app.panels).toHaveAccessibleName('Please fix the login redirect on Safari');
  const { worktree } = await sandbox.cli('session', 'show', 'only');
  expect(worktree.branch).toMatch(/^wheelhouse\/fix-login-redirect-safari-[0-9a-f]{6}$/);
  const trust = app.cards.getByRole('button', { name: /^Trust/ });
  await expect(trust).toBeVisible();
  // The card of the dialog that this one has replaced would leave by itself, so this does not wait.
  expect((await app.cards.allTextContents()).join()).not.toContain('No longer waiting');
  await trust.click();
  await expect
    .poll(() => sandbox.cli('turn', 'list', 'only'))
    .toMatchObject([{ text: 'Please fix the login redirect\non Safari', state: 'completed' }]);

  await app.panels.getByRole('button', { name: 'Close panel' }).click();
  await expect.poll(async () => (await sandbox.cli('preferences', 'show')).layout.panels).toEqual([]);
  await app.close();
  await app.open();
  await app.shortcut('L');
  await expect(app.picker('Workspace')).toHaveText('shop');
  await expect(app.picker('Agent')).toHaveText('Codex');
  await expect(app.dialog.getByRole('button', { name: 'Worktree' })).toHaveAttribute('aria-pressed', 'true');
  await expect(app.dialog.getByLabel('Prompt')).toHaveValue('');
  await app.page.keyboard.press('Enter');
  await expect(app.panels).toHaveAccessibleName('Codex');
  expect(await sandbox.cli('turn', 'list', '@2')).toEqual([]);
});

test('the prompt outlasts Esc and a crash, with its workspace and its other fields', async ({ app, sandbox }) => {
  const first = sandbox.folder('first');
  await app.addFolder(first);
  await app.shortcut('L');
  await app.pick('Agent', 'Practice agent');
  await app.page.keyboard.type('echo half');
  await app.fillOption('Role', 'tester');
  await app.page.keyboard.press('Escape');
  await expect.poll(async () => JSON.stringify(await sandbox.cli('draft', 'list'))).toContain('tester');
  await app.close('kill');
  await app.open();

  await app.addFolder(sandbox.folder('second'));
  await app.shortcut('L');
  await expect(app.dialog.getByLabel('Prompt')).toBeFocused();
  await app.page.keyboard.type(' and whole');
  await expect(app.dialog.getByRole('textbox', { name: 'Role' })).toHaveValue('tester');
  await app.page.keyboard.press('Enter');
  await expect(app.cards).toContainText('echo half and whole');
  expect(await sandbox.cli('session', 'show', 'only')).toMatchObject({ cwd: first, role: 'tester' });
});

test('a model is remembered for its agent, and an agent that has none offers no choice', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  await app.shortcut('L');
  await app.pick('Agent', 'Claude Code');
  await app.pick('Model', 'Haiku');
  await app.page.keyboard.type('hello');
  await app.page.keyboard.press('Enter');
  await expect(app.screen).toContainText('Haiku');

  await app.shortcut('L');
  await app.pick('Agent', 'Shell');
  await expect(app.picker('(Model|Permissions)')).toHaveCount(0);
  await app.pick('Agent', 'Claude Code');
  await expect(app.picker('Model')).toHaveText(/Haiku/);
});
