import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { expect, test, type CockpitWindow } from '../support/window';

async function askClaude(app: CockpitWindow, project: string, prompt: string) {
  await app.addFolder(project);
  await app.startSession('Claude Code');
  await app.enter(prompt);
  await expect(app.cards).toHaveCount(1);
}

test('drop a folder, start Claude Code, allow its command with a click', async ({ app, sandbox }) => {
  const project = sandbox.folder('shop-api');
  sandbox.model.script('make the marker', [bash('echo ran >> marker.txt')], ['The marker is made.']);
  await askClaude(app, project, 'make the marker');

  await expect(app.cards).toContainText('make the marker');
  await expect(app.cards).toContainText(join('~', 'shop-api'));
  await expect(app.cards).toContainText('echo ran >> marker.txt');
  await expect(app.row('make the marker')).toContainText('Needs you');
  await expect(app.panels).toContainText('Asks before acting');
  await expect(app.page.locator('.xterm textarea')).toBeFocused();
  expect(existsSync(join(project, 'marker.txt'))).toBe(false);

  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect(app.screen).toContainText('The marker is made.');
  expect(readIfThere(project, 'marker.txt')).toBe('ran\n');
  await expect(app.recent).toContainText('Allowed');
  await expect(app.row('make the marker')).toContainText('Idle');
});

test('a denied command does not run, and the agent hears the reason', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  sandbox.model.script('make the marker', [bash('touch marker.txt')], ['Understood.']);
  await askClaude(app, project, 'make the marker');

  await app.chooseFromCard('Deny with guidance');
  await expect(app.cards.getByLabel('Guidance')).toBeFocused();
  await app.page.keyboard.type('Not in this folder');
  await app.cards.getByRole('button', { name: 'Deny' }).click();
  await expect(app.screen).toContainText('Understood.');
  await expect(app.recent).toContainText('Denied');
  expect(sandbox.model.lastHeard()).toContain('Not in this folder');
  expect(existsSync(join(project, 'marker.txt'))).toBe(false);
});

test('a card that was pending when the app was killed is back, and can be allowed', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  sandbox.model.script('make the marker', [bash('echo ran >> marker.txt')], ['The marker is made.']);
  await askClaude(app, project, 'make the marker');
  const before = await sandbox.cli('session', 'show', 'only');

  await app.close('kill');
  await app.open();

  await expect(app.screen).toContainText('Do you want to proceed?');
  await expect(app.row('make the marker')).toContainText('Needs you');
  expect((await sandbox.cli('session', 'show', 'only')).pane).toEqual(before.pane);
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect(app.screen).toContainText('The marker is made.');
  expect(readIfThere(project, 'marker.txt')).toBe('ran\n');
  await expect(app.recent).toContainText('Allowed');
});

test('an edit shows as a diff and is allowed by key', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  const file_path = join(project, 'notes.txt');
  writeFileSync(file_path, 'one\ntwo\nthree\n');
  sandbox.model.script(
    'edit the notes',
    [{ tool: 'Read', input: { file_path } }],
    [{ tool: 'Edit', input: { file_path, old_string: 'two', new_string: '<b>2</b>' } }],
  );
  await askClaude(app, project, 'edit the notes');

  await expect(app.cards.locator('.diff-line')).toHaveText([' Line 1', ' one', '-two', '+<b>2</b>', ' three']);
  await expect(app.cards.getByRole('button', { name: 'Allow' })).toBeEnabled();
  await app.shortcut('J');
  await app.page.keyboard.press('a');
  await expect.poll(() => readIfThere(file_path)).toBe('one\n<b>2</b>\nthree\n');
});

test('folder trust is left to the terminal', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder('stranger', { trusted: false }));
  await app.startSession('Claude Code');

  await expect(app.cards).toContainText('Trust this folder?');
  await expect(app.cards.getByRole('button', { name: 'Allow' })).toHaveCount(0);
  // Held long enough to repeat, which must not reach the dialog: its default is to exit.
  await app.shortcut('J');
  for (let repeat = 0; repeat < 3; repeat++) await app.page.keyboard.down('Enter');
  await app.page.keyboard.up('Enter');
  await app.page.keyboard.press('ArrowDown');
  await expect(app.screen).toContainText('❯ Yes');
  await app.page.keyboard.press('Enter');
  await expect(app.row('Claude Code')).toContainText('Idle');
  await expect(app.cards).toHaveCount(0);
});

test('the dialog remembers the permission choice, and the panel shows the mode in force', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  await app.shortcut('L');
  await expect(app.picker('Permissions')).toHaveText('Ask me before acting');
  await app.pick('Permissions', 'The agent’s own setting');
  await app.submitNewSession('Claude Code');

  await expect(app.panels.locator('.composer-mode')).toHaveText('Auto mode');
  await app.page.keyboard.press('Shift+Tab');
  await expect(app.panels.locator('.composer-mode')).toHaveText('Asks before acting');

  await app.close();
  await app.open();
  await app.shortcut('L');
  await expect(app.picker('Permissions')).toHaveText('The agent’s own setting');
});
