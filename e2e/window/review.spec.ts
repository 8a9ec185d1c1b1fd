import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkAccessibility } from '../support/axe';
import { mockGitHub } from '../support/github';
import { repository, writeFiles } from '../support/repository';
import { bash } from '../support/scripted-model';
import { tutorial } from '../support/tutorial';
import { expect, test, type CockpitWindow } from '../support/window';

const lines = (changes: Record<number, string> = {}, count = 40) =>
  Array.from({ length: count }, (_each, index) => `${changes[index + 1] ?? `const value${index + 1} = 0;`}\n`).join('');

function locators({ page, dialog }: CockpitWindow) {
  const panel = page.locator('.changes');
  return {
    panel,
    button: (name: string) => panel.getByRole('button', { name, exact: true }),
    file: (name: string) => panel.getByRole('region', { name, exact: true }),
    async submit(name: string) {
      await dialog.getByRole('button', { name, exact: true }).click();
      await expect(dialog).toBeHidden();
    },
  };
}

test('"Ship a feature in ten minutes" works as the guide tells it', async ({ app, sandbox }) => {
  const { page, dialog } = app;
  const { panel, button, file, submit } = locators(app);
  const repo = repository(sandbox);
  repo.commit({ 'cart.js': lines() });
  const github = await mockGitHub(sandbox, repo);
  const { model } = sandbox;
  model.script('Add a discount', [bash("sed -i '3s/0/0.9/; 30s/.*/console.log(debug);/' cart.js")], ['Added.']);
  model.script('Tidy up', [bash('rm app.txt; echo junk > junk.txt')], ['Tidied.']);
  model.script(
    'conflict',
    [bash("sed -i '/^[<=>]\\{7\\}/d; /= 1;$/d' cart.js && git commit -qam Merge")],
    ['Resolved.'],
  );
  model.script('expected 0.8', [bash("sed -i '3s/0.9/0.8/' cart.js")], ['Fixed.']);
  const guide = tutorial('docs/guide/ship-a-feature.md');
  const press = (keys: string) => app.shortcut(keys.replace('Ctrl+Shift+', ''));
  async function allowUntil(reply: string, name = 'Allow') {
    await app.cards.getByRole('button', { name, exact: true }).click();
    await expect(app.rail.locator('.session-row')).toContainText(reply);
  }

  await guide.step('1. Start an agent on its own branch', async (shown) => {
    await app.addFolder(repo.path);
    await press(shown('Ctrl+Shift+L'));
    await page.keyboard.type(shown('Add a discount to the cart'));
    await app.pick('Agent', shown('Claude Code'));
    await expect(app.picker('Permissions')).toHaveText(shown('Ask me before acting'));
    await dialog.getByRole('button', { name: shown('Worktree') }).click();
    await submit(shown('Start'));
  });

  await guide.step('2. Allow what it asks for', async (shown) => {
    await allowUntil('Added.', shown('Allow'));
    await press(shown('Ctrl+Shift+E'));
    await page.keyboard.type(shown('Tidy up'));
    await page.keyboard.press('Enter');
    await allowUntil('Tidied.');
  });
  const { cwd } = await sandbox.cli('session', 'show', 'only');

  await guide.step('3. Undo a bad turn', async (shown) => {
    await page.getByRole('button', { name: shown('Changes'), exact: true }).click();
    await panel.getByLabel('Scope').selectOption({ label: `${shown('Last turn')}: Tidy up` });
    await expect(file('junk.txt')).toBeVisible();
    await expect(file('cart.js')).toBeHidden();
    await button(shown('Undo turn')).click();
    await expect(panel).toContainText('This turn has been undone');
    expect(repo.gitIn(cwd, 'status', '--porcelain')).toBe(' M cart.js');
    await expect.poll(model.lastHeard).toContain('undid some of your changes');
  });

  await guide.step('4. Commit the part that you want', async (shown) => {
    await panel.getByLabel('Scope').selectOption({ label: shown('Uncommitted') });
    await file('cart.js').getByRole('button', { name: 'Who changed line 30' }).click();
    await expect(panel.getByRole('group', { name: 'Who changed it' })).toContainText(
      /Add a discount.*sed -i.*Allowed by you/,
    );
    await checkAccessibility(page, 'changes');
    await button(shown('Commit…')).click();
    await expect(dialog.getByLabel('Message')).toHaveValue('Add a discount to the cart');
    await dialog.getByLabel('Hunk 2 of cart.js').uncheck();
    await submit(shown('Commit'));
    await expect(file('cart.js')).not.toContainText('0.9');
    await button(shown('Discard this file')).click();
    await expect(panel).toContainText('Everything is committed');
    expect(readFileSync(join(cwd, 'cart.js'), 'utf8')).toBe(lines({ 3: 'const value3 = 0.9;' }));
  });

  await guide.step('5. Catch up with main', async (shown) => {
    repo.commit({ 'cart.js': lines({ 3: 'const value3 = 1;', 20: 'const tax = 7;' }) });
    repo.git('push', 'origin', 'main');
    await button(shown('Update from main')).click();
    await expect(file('cart.js').locator('.chip')).toHaveText('conflict');
    await button(shown('Ask the agent to resolve')).click();
    await allowUntil('Resolved.');
  });

  await guide.step('6. Open a pull request', async (shown) => {
    await button(shown('Pull request…')).click();
    await submit(shown('Push and open'));
    github.failCheck('test', 'expected 0.8, got 0.9');
    await button('Refresh the pull request').click();
    const sendLog = app.inbox.getByRole('button', { name: shown('Send log to agent') });
    await expect(sendLog).toBeEnabled();
    await sendLog.click();
    await allowUntil('Fixed.');
    await expect(file('cart.js')).toContainText('0.8');
    await button('Commit…').click();
    await dialog.getByLabel('Message').fill('Make it a fifth');
    await submit('Commit');
  });

  await guide.step('7. Merge and clean up', async (shown) => {
    await button(shown('Merge into main…')).click();
    await dialog.getByRole('radio', { name: new RegExp(`^${shown('Squash')}`) }).check();
    await dialog.getByLabel('Commit message').fill('Add a discount');
    await dialog.getByLabel(shown('Clean up afterwards')).check();
    await expect(dialog.getByRole('button', { name: 'Squash and clean up' })).toBeEnabled();
    await submit(shown('Squash and clean up'));
    await expect(app.panels).toHaveCount(0);
  });
  expect(guide.remaining).toEqual([]);
  expect(repo.git('log', '-2', '--format=%s')).toBe('Add a discount\nChange cart.js');
  expect(readFileSync(join(repo.path, 'cart.js'), 'utf8')).toBe(
    lines({ 3: 'const value3 = 0.8;', 20: 'const tax = 7;' }),
  );
  expect([existsSync(cwd), repo.git('branch', '--format=%(refname:short)')]).toEqual([false, 'main']);
  github.stop();

  await app.rail.getByRole('button', { name: /^Archived/ }).click();
  await app.rail.locator('.session-row .rail-target').click();
  await expect(app.panels.getByRole('status')).toContainText(['It was removed.', 'Stopped']);
  await expect(app.panels).not.toContainText('exit code');
  await expect(app.panels.locator('.notice :is(.error, .primary)')).toHaveCount(0);
});

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

test('a review has context, images, a split view and viewed marks, keeps sent comments, and draws only what shows', async ({
  app,
  sandbox,
}) => {
  const { page } = app;
  const { panel, button, file } = locators(app);
  const repo = repository(sandbox);
  repo.commit({ 'a.js': lines() });
  await sandbox.cli('session', 'new', '--agent=practice', `--cwd=${repo.path}`, '--title=Work');
  const edited = { 10: 'const value10 = 42;', 30: 'const value30 = 7;' };
  writeFiles(repo.path, { 'a.js': lines(edited), 'b.png': Buffer.from(PIXEL, 'base64') });
  await app.chooseFromMenu('Work', 'Changes');

  await expect(file('a.js').locator('[data-changed="true"]').nth(1)).toHaveAttribute('data-text', '42');
  await file('a.js').getByRole('button', { name: '6 more lines' }).click();
  await expect(file('a.js')).toContainText('const value1 = 0;');
  await expect(file('b.png').getByRole('img', { name: 'After: b.png' })).toHaveJSProperty('naturalWidth', 1);
  await button('Split').click();
  await expect(file('a.js').locator('.line-pair').filter({ hasText: '= 42' })).toContainText('const value10 = 0;');

  await file('a.js').getByRole('group', { name: 'Hunk 2' }).getByRole('button', { name: 'Discard hunk' }).click();
  await expect(file('a.js')).not.toContainText('= 7;');
  await page.getByRole('status').getByRole('button', { name: 'Put back' }).click();
  await expect(file('a.js')).toContainText('= 7;');

  await file('a.js').getByRole('button', { name: 'Comment on line 10', exact: true }).click();
  await page.keyboard.type('Name this number');
  await button('Send 1 comment').click();
  const sent = panel.getByRole('group', { name: 'Sent comment on a.js:10' });
  await expect(sent).toContainText('line unchanged');
  await file('a.js').getByLabel('Viewed').check();
  await expect(sent).toBeHidden();
  writeFiles(repo.path, { 'a.js': lines({ ...edited, 10: 'const value10 = ANSWER;' }) });
  await expect(file('a.js').getByLabel('Viewed')).not.toBeChecked();
  await expect(sent).toContainText('Line changed since');

  const many = Array.from({ length: 300 }, (_each, index) => [`many/${1_000 + index}.js`, lines({}, 10)]);
  writeFiles(repo.path, { ...Object.fromEntries(many), 'long.js': lines({}, 4_000) });
  await expect(panel).toContainText('303 files');
  await panel.getByRole('list', { name: 'Changed files' }).evaluate((list) => list.scrollTo(0, 1e6));
  await panel
    .getByRole('list', { name: 'Changed files' })
    .getByRole('button', { name: /1299\.js/ })
    .click();
  await expect(file('many/1299.js')).toBeInViewport();
  expect(await panel.locator('.numbered-line').count()).toBeLessThan(300);
});

test('one hunk of a diff that is shown only on request can be committed', async ({ app, sandbox }) => {
  const { button, file, submit } = locators(app);
  const repo = repository(sandbox);
  repo.commit({ 'a.js': lines() });
  await sandbox.cli('session', 'new', '--agent=practice', `--cwd=${repo.path}`, '--title=Work');
  const edited = { 2: 'const value2 = 42;' };
  writeFiles(repo.path, { 'a.js': lines(edited, 5_100) });
  await app.chooseFromMenu('Work', 'Changes');
  await button('Show it anyway').click();
  await file('a.js').getByRole('group', { name: 'Hunk 1' }).getByRole('button', { name: 'Commit hunk…' }).click();
  await expect(app.dialog.getByLabel('Hunk 1 of a.js')).toBeChecked();
  await submit('Commit');
  expect(`${repo.git('show', 'HEAD:a.js')}\n`).toBe(lines(edited));
});

test('Review on a finished card opens its turn, with the keyboard in the diff', async ({ app, sandbox }) => {
  const { panel, file } = locators(app);
  const { keyboard } = app.page;
  const repo = repository(sandbox);
  sandbox.model.script('Add two', [bash('echo a > a.txt; echo b > b.txt')], ['Added.']);
  await sandbox.cli(
    'session',
    'new',
    '--agent=claude',
    `--cwd=${repo.path}`,
    '--worktree',
    '--mode=ask',
    '--prompt=Add two',
  );
  await app.cards.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(app.outcomes.getByRole('button', { name: 'Review' })).toBeVisible();
  await app.shortcut('J');
  await expect(app.outcomes).toBeFocused();
  await keyboard.press('c');
  await expect(panel.getByRole('button', { name: 'Undo turn' })).toBeVisible();
  await expect(panel.getByRole('group', { name: 'Diff', exact: true })).toBeFocused();
  await keyboard.press('v');
  await expect(file('a.txt').getByLabel('Viewed')).toBeChecked();
});

test('the shortcut for a message leads from the Changes panel to the box', async ({ app, sandbox }) => {
  const repo = repository(sandbox);
  await sandbox.cli('session', 'new', '--agent=practice', `--cwd=${repo.path}`, '--title=Work');
  await app.row('Work').click();
  await expect(app.panels.locator('.composer')).toBeVisible();
  await app.chooseFromMenu('Work', 'Changes');
  await expect(locators(app).panel).toContainText('No changes');
  await app.shortcut('E');
  await app.page.keyboard.type('One more thing');
  await expect(app.page.locator('.composer textarea:focus')).toHaveValue('One more thing');
});
