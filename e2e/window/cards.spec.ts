import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { addPuppet, speakingFor } from '../support/puppet';
import { question, start } from '../support/requests';
import { bash, write } from '../support/scripted-model';
import { expect, test } from '../support/window';

test('keys on a question’s options stay in its card, and A and Enter answer it', async ({ app, sandbox }) => {
  sandbox.model.script('ask me', [question('Which colour?')], [question('And the next?')]);
  await start(sandbox, 'claude', 'ask me');
  await expect(app.cards).toHaveText([/Which colour/]);
  await start(sandbox, 'practice', 'touch never');
  await expect(app.cards.last().getByRole('button', { name: 'Allow' })).toBeEnabled();

  const { keyboard } = app.page;
  const option = (name: string) => app.cards.getByRole('radio', { name });
  await app.shortcut('J');
  await keyboard.press('Tab');
  await keyboard.press('Tab');
  await expect(option('Red')).toBeFocused();
  await keyboard.press('ArrowDown');
  await expect(option('Blue')).toBeFocused();
  await expect(app.cards.locator('.option', { hasText: 'Blue' })).toHaveCSS('outline-style', 'solid');
  for (const field of [app.cards.getByLabel('Your answer'), option('Blue')]) {
    await field.focus();
    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown']) await keyboard.press(key);
    await expect(field).toBeFocused();
  }
  await expect(app.cards.getByRole('button', { name: 'Answer' })).toBeEnabled();
  await keyboard.press('a');
  await expect.poll(sandbox.model.lastHeard).toMatch(/Which colour\?\W+Blue/);

  await expect(app.inbox.locator('.card')).toHaveText([/touch never/, /And the next/]);
  await option('Green').check();
  await expect(app.cards.getByRole('button', { name: 'Answer' })).toBeEnabled();
  await keyboard.press('Enter');
  await expect.poll(sandbox.model.lastHeard).toMatch(/And the next\?\W+Green/);
  expect(await sandbox.cli('approval', 'list')).toMatchObject([{ summary: 'touch never' }]);
  expect(readdirSync(sandbox.folder())).toEqual([]);
});

test('Always saves no rule when the request was denied meanwhile', async ({ app, sandbox }) => {
  await start(sandbox, 'practice', 'touch one');
  await app.cards.getByRole('button', { name: 'Always' }).click();
  await expect(app.dialog).toContainText('Exactly this command');
  const [{ id, fingerprint }] = await sandbox.cli('approval', 'list');
  await sandbox.cli('approval', 'deny', id, '--fingerprint', fingerprint);
  await app.dialog.getByRole('button', { name: 'For this workspace' }).click();
  await expect(app.dialog.getByRole('alert')).toContainText('Nothing more was sent');
  await app.dialog.getByRole('button', { name: 'Cancel' }).click();
  expect(await sandbox.cli('rule', 'list')).toEqual([]);
});

test('a plan of 3,000 nested quotes is plain text, and the window stays', async ({ app, sandbox }) => {
  const { model } = sandbox;
  const { id } = await sandbox.cli('session', 'new', '--agent=claude', `--cwd=${sandbox.folder()}`, '--mode=plan');
  await sandbox.cli('send', id, 'hello', '--wait');
  const path = /\/[\w/.-]+plans\/[\w-]+\.md/.exec(model.lastHeard())![0];
  const plan = `${'>'.repeat(3_000)} deep`;
  model.script('plan it', [write(path, plan)], [{ tool: 'ExitPlanMode', input: {} }]);
  await sandbox.cli('send', id, 'plan it');
  await expect(app.cards.getByRole('button', { name: 'Approve' })).toBeEnabled();
  await app.page.reload();
  await expect(app.cards.getByRole('button', { name: 'Approve' })).toBeEnabled();
  await expect(app.cards).toContainText(plan);
  await expect(app.cards).toContainText('shown as plain text');
  await app.cards.getByRole('button', { name: 'Send back' }).click();
  await app.page.mouse.move(0, 0);
  await expect(app.recent).toContainText('Sent back');
});

// Claude Code itself refuses a command with control characters.
for (const [name, agent, block] of [
  ['a command of 100,000 escapes', 'codex', () => bash(`touch ${'\x1b'.repeat(100_000)}THE-END`)],
  ['a line of 5 MB', 'claude', (folder: string) => write(join(folder, 'big.js'), `${'x = 1;'.repeat(850_000)}THE-END`)],
] as const) {
  test(`${name} is drawn a part at a time, up to its end`, async ({ app, sandbox }) => {
    sandbox.model.script('go on', [block(sandbox.folder())]);
    await start(sandbox, agent, 'go on');
    const drawn = () =>
      app.cards.evaluate((card) => Math.max(card.textContent.length / 100, card.querySelectorAll('*').length));
    await expect(app.cards.getByRole('button', { name: 'Deny' })).toBeEnabled();
    expect(await drawn()).toBeLessThan(2_000);
    await app.cards.getByRole('button', { name: /There is more/ }).click();
    await app.cards.getByRole('button', { name: 'Last part' }).click();
    await expect(app.cards).toContainText('THE-END');
    expect(await drawn()).toBeLessThan(2_000);
    await app.cards.getByRole('button', { name: 'Deny' }).click();
    await app.page.mouse.move(0, 0);
    await expect(app.recent).toContainText('Denied');
  });
}

test('a card that fails to draw leaves the others, and can still be denied', async ({ app, sandbox }) => {
  await app.page.evaluate(() => {
    const { setAttribute } = Element.prototype;
    Element.prototype.setAttribute = function (name, value) {
      if (value === 'Request: touch broken') throw new Error('A fault in drawing');
      setAttribute.call(this, name, value);
    };
  });
  await start(sandbox, 'practice', 'touch broken');
  await expect(app.cards).toHaveText([/could not be drawn.*touch broken/]);
  await start(sandbox, 'practice', 'touch fine');
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect.poll(() => readdirSync(sandbox.folder())).toEqual(['fine']);
  await app.cards.getByRole('button', { name: 'Deny' }).click();
  await expect.poll(() => sandbox.cli('approval', 'list')).toEqual([]);
});

test('a title’s control and direction characters are spelled out, and its emoji stay whole', async ({
  app,
  sandbox,
}) => {
  await start(sandbox, 'practice', 'touch one', '--title=safe\u202etxt\x07 👩‍💻');
  const shown = 'safe⟨U+202E⟩txt⟨U+0007⟩ 👩‍💻';
  await app.row(shown).click();
  await expect(app.panels.getByRole('heading')).toHaveText(shown);
  await expect(app.cards).toContainText(shown);
});

test('a task’s text and comments show as they were typed, and an agent’s Markdown keeps file names', async ({
  app,
  sandbox,
}) => {
  const text = 'Add tests/__init__.py\nMove src/*.ts to lib/*.ts\n# not a heading';
  await app.addFolder(sandbox.folder());
  await sandbox.cli('task', 'create', '--title=Tidy', `--spec=${text}`, `--cwd=${sandbox.folder()}`);
  await sandbox.cli('task', 'comment', 'T1', `Also: ${text}`);
  await addPuppet(sandbox);
  const { id } = await sandbox.cli('session', 'new', '--agent=puppet', `--cwd=${sandbox.folder()}`);
  await sandbox.cli('task', 'configure', 'T1', `--coordinator=${id}`, '--revision=1');

  const report = '**Moved** src/*.ts to lib/*.ts\nAdded tests/__init__.py';
  await expect.poll(() => speakingFor(sandbox, id)('task', 'comment', 'T1', report)).toMatchObject({ ref: 'T1' });
  await app.page.getByRole('tab', { name: 'Tasks' }).click();
  await app.page.getByRole('main').getByRole('button', { name: /Tidy/ }).click();
  const body = app.page.locator('.page-body');
  await expect(body.locator('strong', { hasText: 'Moved' })).toBeVisible();
  expect(await body.innerText()).toContain(`\n${text}`);
  expect(await body.innerText()).toContain(`Also: ${text}`);
  expect(await body.innerText()).toContain('Moved src/*.ts to lib/*.ts\nAdded tests/__init__.py');
});

test('a decided card keeps its place under the pointer, and goes when that leaves, even from something removed', async ({
  app,
  sandbox,
}) => {
  for (const name of ['one', 'two']) await start(sandbox, 'practice', `touch ${name}`);
  await expect(app.cards).toHaveCount(2);
  await app.cards.first().getByRole('button', { name: 'Deny' }).click();
  const decided = app.inbox.locator('.card[data-waiting="false"]');
  await expect(decided).toContainText('Denied');

  await decided.evaluate((card) =>
    card.append(Object.assign(document.createElement('button'), { innerText: 'Doomed' })),
  );
  const doomed = decided.getByRole('button', { name: 'Doomed' });
  await doomed.hover();
  // The page stays busy, so that it sees the move before it has noticed what is now under the pointer.
  await doomed.evaluate((button) => {
    setTimeout(() => {
      button.remove();
      for (const until = Date.now() + 500; Date.now() < until;);
    });
  });
  await app.page.mouse.move(0, 0);
  await expect(app.recent).toContainText('Denied');
});
