import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { addPlugin } from '../support/locker';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { expect, test } from '../support/window';

test('Codex takes messages from the composer, shows its evidence, and is resumed with the rest', async ({
  app,
  sandbox,
}) => {
  const project = sandbox.folder();
  sandbox.model.script('make the marker', [bash('echo ran >> log')], ['The marker is made.']);
  await app.addFolder(project);
  await app.startSession('Codex');
  await app.panels.getByRole('button', { name: 'Verified' }).click();
  await expect(app.dialog.getByRole('list', { name: 'Evidence' })).toContainText('Its own app-server has thread');
  await app.page.keyboard.press('Escape');

  await app.message('make the marker');
  await expect(app.cards.locator('pre')).toHaveText('echo ran >> log');
  await app.message('never mind');
  await app.panels.getByRole('button', { name: /1 queued: A request/ }).click();
  await app.dialog
    .getByRole('listitem')
    .filter({ hasText: 'never mind' })
    .getByRole('button', { name: 'Cancel' })
    .click();
  await expect(app.dialog).toContainText('Cancelled before it was sent');
  await app.page.keyboard.press('Escape');
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect(app.screen).toContainText('The marker is made.');
  expect(readIfThere(project, 'log')).toBe('ran\n');

  await app.close('kill');
  sandbox.tmux('kill-server');
  await expect.poll(() => sandbox.isRunning('app-server')).toBe(false);
  await app.open();
  await app.rail.getByRole('button', { name: 'Resume all' }).click();
  await expect(app.panels.getByRole('button', { name: 'Verified' })).toBeVisible();
  await expect(app.screen).toContainText('The marker is made.');
});

test('a question is answered on its card, and a refused message stays in the composer', async ({ app, sandbox }) => {
  const options = ['SQLite', 'Postgres'].map((label) => ({ label, description: `Use ${label}` }));
  const questions = [{ question: 'Which databases?', header: 'Database', multiSelect: true, options }];
  sandbox.model.script('ask me', [{ tool: 'AskUserQuestion', input: { questions } }], ['Noted.']);
  await app.addFolder(sandbox.folder());
  await app.startSession('Claude Code');
  await app.message('ask me');
  await expect(app.cards.getByRole('button', { name: 'Answer', exact: true })).toBeDisabled();
  for (const { label } of options) await app.cards.getByRole('checkbox', { name: label }).check();
  await app.cards.getByRole('button', { name: 'Answer', exact: true }).click();
  await expect(app.screen).toContainText('Noted.');
  expect(sandbox.model.lastHeard()).toContain('SQLite, Postgres');

  await app.panels.getByLabel('Message').fill('exit');
  await app.panels.getByRole('button', { name: 'Send' }).click();
  await expect(app.panels.getByRole('alert')).toContainText('would quit');
  await expect(app.panels.getByLabel('Message')).toHaveValue('exit');
});

test('an agent in the user’s tmux is offered and adopted, and a blocked resume links to its pane', async ({
  app,
  sandbox,
}) => {
  sandbox.userTmux('new-session', '-d', '-x', '90', '-y', '30', '-c', sandbox.folder(), 'claude', '--name', 'Mine');
  await expect.poll(() => sandbox.cli('session', 'discover')).toMatchObject([{ identity: { outcome: 'verified' } }]);
  // As when the operator comes back from their own terminal.
  await app.page.evaluate(() => dispatchEvent(new Event('focus')));
  const offer = app.rail.getByRole('status').filter({ hasText: '1 agent in tmux' });
  await offer.getByRole('button', { name: 'Show' }).click();
  await expect(app.dialog).toContainText('Claude Code in ~/project');
  await app.dialog.getByRole('button', { name: 'Adopt' }).click();
  await expect(offer).toBeHidden();
  await expect(app.screen).toContainText('mode on');
  await app.enter('hello there');
  await expect(app.screen).toContainText('Done.');

  await app.chooseFromMenu('Mine', 'Release');
  await app.dialog.getByRole('button', { name: 'Release' }).click();
  await expect(app.row('Mine')).toContainText('Released');
  await app.panels.getByRole('button', { name: 'Resume' }).click();
  await expect(app.dialog).toContainText('has it open');
  await app.dialog.getByRole('button', { name: 'Adopt and show' }).click();
  await expect(app.row('Mine')).toContainText('Idle');

  await sandbox.cli('session', 'stop', 'only');
  await sandbox.cli('session', 'delete', 'only');
  await app.page.getByRole('button', { name: 'Import past conversations' }).click();
  await app.dialog.getByRole('button', { name: 'Import 1 conversation' }).click();
  await app.rail.locator('.session-row').click();
  await app.panels.getByRole('button', { name: 'Resume' }).click();
  await expect(app.screen).toContainText('hello there');
});

test('settings make a profile that can be started, and show what is wrong with a plugin', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  addPlugin(sandbox, 'broken.json', { name: 'broken' });
  await app.addFolder(project);
  await app.rail.getByRole('button', { name: 'Settings' }).click();
  await app.dialog.getByRole('tab', { name: 'Agents' }).click();
  await expect(app.dialog.getByRole('region', { name: 'Plugins' })).toContainText('Skipped. launch:');
  await app.dialog.getByRole('button', { name: 'Install' }).click();
  await expect.poll(() => readIfThere(sandbox.home, '.claude/settings.json')).toContain('--adopted');

  await app.dialog.getByRole('button', { name: 'Add…' }).click();
  await app.dialog.getByLabel('Name').fill('blue');
  await app.dialog.getByRole('combobox', { name: 'Agent' }).selectOption('shell');
  await app.dialog.getByLabel('Environment').fill('COLOUR=blue\n');
  await app.dialog.getByRole('button', { name: 'Save' }).click();
  await expect(app.dialog.getByRole('region', { name: 'Launch profiles' })).toContainText('blue');
  await app.page.keyboard.press('Escape');
  await app.page.getByRole('button', { name: 'Start blue' }).click();
  await app.dialog.getByRole('button', { name: 'Start' }).click();
  await expect(app.screen).toContainText('project');
  await app.enter('echo is-$COLOUR');
  await expect(app.screen).toContainText('is-blue');
});

test('a background session of Claude Code is offered, opened and moved here', async ({ app, sandbox }) => {
  const options = { cwd: sandbox.folder(), env: sandbox.env };
  await promisify(execFile)(join(sandbox.home, 'tools/claude'), ['--bg', '--name', 'Chores', 'hello'], options);
  await expect.poll(() => sandbox.cli('session', 'discover')).toMatchObject([{ background: { title: 'Chores' } }]);
  await app.page.evaluate(() => dispatchEvent(new Event('focus')));
  const offer = app.rail.getByRole('status').filter({ hasText: '1 agent found' });
  await offer.getByRole('button', { name: 'Show' }).click();
  await app.dialog.getByRole('button', { name: 'Open' }).click();
  await expect(offer).toBeHidden();
  await expect(app.screen).toContainText('Done.');
  await expect(app.panels.getByPlaceholder('Message, /')).toHaveCount(0);
  await app.panels.getByRole('button', { name: 'Move here…' }).click();
  await app.dialog.getByRole('button', { name: 'Stop and move' }).click();
  await expect(app.panels.getByRole('button', { name: 'Verified' })).toBeVisible();
});
