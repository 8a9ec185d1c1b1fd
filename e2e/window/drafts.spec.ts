import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { faultySocket } from '../support/faulty-socket';
import { repository } from '../support/repository';
import { question, start } from '../support/requests';
import { bash } from '../support/scripted-model';
import { expect, test } from '../support/window';

test('a message outlasts a reload and a restart, and goes once it is sent', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  await app.startSession('Practice agent', 'Helper');
  const message = () => app.page.getByLabel('Message');
  await message().pressSequentially('touch drafted');
  await app.page.reload();
  await app.row('Helper').click();
  await expect(message()).toHaveValue('touch drafted');
  await app.close('kill');
  await app.open();
  await app.row('Helper').click();
  await expect(message()).toHaveValue('touch drafted');
  await message().press('Enter');
  await expect(app.cards).toContainText('touch drafted');
  await expect(message()).toHaveValue('');
  await expect.poll(() => sandbox.cli('draft', 'list')).toEqual([]);
});

test('an edited command outlasts a filter and a reload, and is what runs', async ({ app, sandbox }) => {
  sandbox.model.script('make a file', [bash('touch theirs')]);
  await sandbox.cli('workspace', 'add', sandbox.folder('other'));
  await start(sandbox, 'claude', 'make a file');
  await expect(app.cards).toContainText('touch theirs');
  await app.chooseFromCard('Edit the command');
  await app.cards.getByLabel('Command').fill('touch mine');
  await app.page.keyboard.press('Escape');
  await app.page.getByRole('button', { name: 'Undo' }).click();
  await app.inbox.getByRole('button', { name: 'Filter by workspace' }).click();
  await app.page.getByRole('menuitem', { name: 'other' }).click();
  await app.inbox.getByRole('button', { name: 'Show all' }).click();
  await expect(app.cards.getByLabel('Command')).toHaveValue('touch mine');
  await app.page.reload();
  await expect(app.cards.getByLabel('Command')).toHaveValue('touch mine');
  await expect(app.cards.getByLabel('Command')).not.toBeFocused();
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect.poll(() => readdirSync(sandbox.folder())).toEqual(['mine']);
  await expect.poll(() => sandbox.cli('draft', 'list')).toEqual([]);
});

test('guidance that “Deny and stop” cannot carry moves to the message box', async ({ app, sandbox }) => {
  sandbox.model.script('make a file', [bash('touch theirs')]);
  await start(sandbox, 'codex', 'make a file', '--title=Helper');
  await expect(app.cards).toContainText('touch theirs');
  await app.chooseFromCard('Deny with guidance');
  await app.cards.getByLabel('Guidance').fill('Use marmalade');
  await app.chooseFromCard('Deny and stop');
  await app.row('Helper').click();
  await expect(app.page.getByLabel('Message')).toHaveValue('Use marmalade');
});

test('an answer’s own words outlast ticking an option, and both are sent', async ({ app, sandbox }) => {
  sandbox.model.script('ask me', [question('Which?', true)]);
  await start(sandbox, 'claude', 'ask me');
  await app.cards.getByLabel('Your answer').fill('and some mauve');
  await app.cards.getByRole('checkbox', { name: 'Blue' }).check();
  await expect(app.cards.getByLabel('Your answer')).toHaveValue('and some mauve');
  await app.page.reload();
  await app.cards.getByRole('button', { name: 'Answer' }).click();
  await expect.poll(sandbox.model.lastHeard).toContain('Blue, and some mauve');
});

test('a dialog’s text outlasts a click outside and a reload, until Cancel or its use', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  async function open() {
    await app.page.getByRole('tab', { name: 'Tasks' }).click();
    await app.page.getByRole('button', { name: 'New task' }).first().click();
  }
  const spec = app.dialog.getByLabel('What is to be done');
  await open();
  await spec.fill('A long story');
  await app.page.mouse.click(5, 500);
  await expect(app.dialog).toBeHidden();
  await app.page.reload();
  await open();
  await expect(spec).toHaveValue('A long story');
  await app.dialog.getByRole('button', { name: 'Cancel' }).click();
  await app.page.getByRole('button', { name: 'Undo' }).click();
  await open();
  await expect(spec).toHaveValue('A long story');
  await expect(app.dialog).toContainText('your unsaved edits from earlier');
  await app.dialog.getByRole('button', { name: 'Discard them' }).click();
  await expect(spec).toHaveValue('');
  await spec.fill('Never mind');
  await app.dialog.getByRole('button', { name: 'Cancel' }).click();
  await open();
  await expect(spec).toHaveValue('');
  await expect(app.dialog).not.toContainText('unsaved edits');
  await spec.fill('Another');
  await app.dialog.getByLabel('Title').fill('Tidy');
  await app.dialog.getByRole('button', { name: 'Create' }).click();
  await expect(app.dialog).toBeHidden();
  await expect.poll(() => sandbox.cli('draft', 'list')).toEqual([]);
});

test.describe('in a browser', () => {
  test.use({ inBrowser: true });

  test('a second tab has the message and the line comments, also those of an earlier version', async ({
    app,
    sandbox,
  }) => {
    const project = repository(sandbox).path;
    writeFileSync(join(project, 'a.txt'), 'one\ntwo\n');
    const { id } = await sandbox.cli('session', 'new', '--agent=practice', `--cwd=${project}`, '--title=Helper');
    const old = { path: 'a.txt', line: 2, removed: false, quote: 'two', text: 'From before' };
    await app.page.evaluate((state) => localStorage.setItem('line-comments', JSON.stringify({ state, version: 0 })), {
      [id]: [old],
    });
    await app.page.reload();
    await app.row('Helper').click();
    const other = await app.page.context().browser()!.newPage();
    await other.goto((await sandbox.cli('status')).url);
    await other.locator('.session-row').click();

    await app.page.getByLabel('Message').fill('typed here');
    await expect(other.getByLabel('Message')).toHaveValue('typed here');
    for (const page of [app.page, other]) await page.getByRole('button', { name: 'Changes' }).click();
    await other.getByRole('button', { name: 'Comment on line 1' }).click();
    await other.getByLabel('Comment on a.txt:1').fill('typed there');
    await expect(app.page.getByLabel('Comment on a.txt:1')).toHaveValue('typed there');
    await expect(other.getByLabel('Comment on a.txt:2')).toHaveValue('From before');
    expect(await app.page.evaluate(() => localStorage.getItem('line-comments'))).toBeNull();
  });

  test('guidance outlasts a reconnection', async ({ app, sandbox }) => {
    const socket = await faultySocket(app.page);
    await start(sandbox, 'practice', 'touch one');
    await app.chooseFromCard('Deny with guidance');
    await app.cards.getByLabel('Guidance').pressSequentially('Try another');
    await socket.cut();
    await expect.poll(() => socket.counts.connections).toBe(2);
    await expect(app.cards.getByLabel('Guidance')).toHaveValue('Try another');
  });

  test('a Send whose reply was lost never runs twice', async ({ app, sandbox }) => {
    const socket = await faultySocket(app.page);
    const { id } = await sandbox.cli('session', 'new', '--agent=claude', `--cwd=${sandbox.folder()}`, '--title=Helper');
    await app.row('Helper').click();
    const message = app.page.getByLabel('Message');
    socket.loseReplyTo('send');
    await message.fill('only once');
    await message.press('Enter');
    await expect.poll(() => socket.counts.connections).toBe(2);
    await message.press('Enter');
    await expect(message).toHaveValue('');
    expect(await sandbox.cli('turn', 'list', id)).toMatchObject([{ text: 'only once' }]);

    await app.message('only once');
    await expect.poll(() => sandbox.cli('turn', 'list', id)).toHaveLength(2);
  });

  test('a dialog that is submitted again after a lost reply acts once', async ({ app, sandbox }) => {
    const socket = await faultySocket(app.page);
    await app.addFolder(sandbox.folder());
    await app.rail.getByRole('button', { name: 'New session…' }).click();
    socket.loseReplyTo('session.new');
    for (const connections of [1, 2]) {
      await expect.poll(() => socket.counts.connections).toBe(connections);
      await app.pick('Agent', 'Shell');
      await app.dialog.getByRole('button', { name: 'Start' }).click();
    }
    await expect(app.panels).toBeVisible();
    expect(await sandbox.cli('session', 'list')).toHaveLength(1);
  });

  test('a window that has missed an event catches up', async ({ app, sandbox }) => {
    const socket = await faultySocket(app.page);
    await expect(app.rail).toBeVisible();
    socket.loseEvent('workspace.saved');
    await sandbox.cli('workspace', 'add', sandbox.folder('missed'));
    await expect.poll(() => socket.counts.lost).toBe(1);
    await sandbox.cli('workspace', 'add', sandbox.folder('heard'));
    await expect(app.rail).toContainText(/missed.*heard/);
  });
});
