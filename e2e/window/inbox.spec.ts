import { writeLongLog } from '../support/claude-log';
import { bash } from '../support/scripted-model';
import { desktopOnly, expect, test } from '../support/window';

test.describe('in Electron', () => {
  desktopOnly();

  test('agents finish, fail and hit a limit unseen, the app is killed, and the inbox is cleared by keyboard', async ({
    app,
    sandbox,
  }) => {
    const project = sandbox.folder('shop', { branch: 'main' });
    const { model, cli } = sandbox;
    await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].hide());
    model.script('finish', ['Fixed it. Shall I add a **test**?']);
    model.script('break', 'fail');
    model.script('exhaust', { resetsAt: Date.now() + 3_600_000 });
    let count = 0;
    for (const agent of ['claude', 'codex', 'gemini']) {
      for (const prompt of ['finish', 'break', 'exhaust']) {
        await cli(
          'session',
          'new',
          '--agent',
          agent,
          '--cwd',
          project,
          '--title',
          `${agent} ${prompt}`,
          '--prompt',
          prompt,
        );
        await expect.poll(() => cli('inbox', 'list')).toHaveLength(++count);
      }
    }
    await app.close('kill');
    await app.open();

    await expect(app.page).toHaveTitle('(9) Wheelhouse');
    await expect(app.outcomes.last()).toContainText(/shop.*main/);
    await expect(app.outcomes.last().locator('strong')).toHaveText('test');
    await expect(app.row('codex break')).toContainText('Failed · scripted failure');
    model.script('break', ['Mended.']);
    const { keyboard } = app.page;
    const focused = app.inbox.locator('.card:focus');
    async function take(name: string, key: string) {
      await expect(focused).toHaveAccessibleName(name);
      await keyboard.press(key);
    }
    await app.shortcut('J');
    await take('claude break: Failed', 'g');
    await take('claude exhaust: Hit a usage limit', 'e');
    await take('codex break: Failed', 'g');
    await expect(focused).toContainText(/until \d/);
    await take('codex exhaust: Hit a usage limit', 'w');
    await take('gemini break: Failed', 'g');
    await take('gemini exhaust: Hit a usage limit', 'e');
    await take('claude finish: Finished', 'r');
    await keyboard.type('yes, add one');
    await keyboard.press('Enter');

    await expect(app.outcomes.filter({ hasText: 'Mended.' })).toHaveCount(3);
    await expect(app.outcomes.filter({ hasText: 'Done.' })).toHaveCount(1);
    for (let left = 6; left > 0; left--) {
      await expect(app.outcomes).toHaveCount(left);
      await expect(app.outcomes.and(focused)).toBeVisible();
      await keyboard.press('e');
    }
    await expect(app.inbox).toContainText('Nothing is waiting');
    await expect(app.page.locator('.xterm')).toHaveCount(0);
    const turns = (await cli('session', 'list')).find(({ title }: { title: string }) => title === 'codex exhaust');
    expect(await cli('turn', 'list', turns.id)).toMatchObject([{ state: 'failed' }, { state: 'queued' }]);
  });
});

test('work that is watched raises no card, and looking at a session clears its own', async ({ app, sandbox }) => {
  const start = (title: string) =>
    sandbox.cli(
      'session',
      'new',
      '--agent',
      'claude',
      '--cwd',
      sandbox.folder(),
      '--title',
      title,
      '--prompt',
      'hello',
    );
  const { id } = await start('watched');
  await expect(app.outcomes).toHaveCount(1);
  await app.row('watched').click();
  await expect(app.outcomes).toHaveCount(0);
  await sandbox.cli('send', id, 'again', '--wait');
  await expect.poll(() => sandbox.cli('inbox', 'list')).toEqual([]);
});

test('a reply that is being typed outlasts its card', async ({ app, sandbox }) => {
  const { id } = await sandbox.cli('session', 'new', '--agent=claude', `--cwd=${sandbox.folder()}`, '--prompt=hello');
  await app.outcomes.press('r');
  await app.page.keyboard.type('one ');
  await sandbox.cli('send', id, 'from elsewhere', '--wait');
  await expect(app.inbox.locator('.outcome')).toHaveCount(2);
  await app.page.keyboard.type('more');
  await app.page.keyboard.press('Enter');
  await expect.poll(() => sandbox.cli('turn', 'list', id)).toMatchObject([{}, {}, { text: 'one more' }]);
  await expect(app.inbox.getByRole('textbox')).toHaveCount(0);
});

test('a conversation is one key from its terminal, is live, takes an answer in place and is searched', async ({
  app,
  sandbox,
}) => {
  sandbox.model.script('count', [bash('mkdir made && echo answer-$((6*7))')], ['## Counted']);
  await app.addFolder(sandbox.folder());
  await app.startSession('Claude Code');
  await app.shortcut('R');
  await expect(app.panels).toContainText('Nothing has been said');
  await app.page.keyboard.type('count');
  await app.page.keyboard.press('Enter');
  await app.panels.getByRole('button', { name: 'Allow' }).click();
  const log = app.page.getByRole('log');
  await expect(log.getByRole('heading')).toHaveText('Counted');
  await expect(log).toContainText('Allowed by you');
  await expect(log).not.toContainText('answer-42');

  await app.shortcut('F');
  await app.page.keyboard.type('answer-42');
  await expect(app.page.getByRole('search')).toContainText('1 of 1');
  await expect(log).toContainText('answer-42');
  await app.shortcut('R');
  await expect(app.screen).toContainText('Counted');
});

test('a long conversation opens at its end, keeps its place as earlier parts load, and is found in anywhere', async ({
  app,
  sandbox,
}) => {
  const project = sandbox.folder();
  writeLongLog(sandbox.home, project, 'long', 2_000_000);
  await sandbox.cli('session', 'import', '--cwd', project);
  await sandbox.cli('preferences', 'set', '--session-view', 'conversation');
  await app.row('long').click();
  const log = app.page.getByRole('log');
  await expect(log.getByText('The end.')).toBeInViewport();

  for (let page = 0; page < 3; page++) {
    const before = await log.evaluate((list) => list.scrollHeight);
    await log.evaluate((list) => list.scrollTo(0, 0));
    await expect.poll(() => log.evaluate((list) => list.scrollTop)).toBeGreaterThan(before / (2 * page + 4));
    expect(await log.locator('.conversation-row').count()).toBeLessThan(60);
  }
  await app.page.getByRole('button', { name: 'Latest' }).click();
  await expect(log.getByText('The end.')).toBeInViewport();

  await app.shortcut('F');
  await app.page.keyboard.type('output-17.');
  await expect(log.getByText('npm test -- part-17', { exact: true })).toBeInViewport();
  await expect(log).toContainText('output-17.');
  await app.page.getByRole('button', { name: 'Latest' }).click();
  await expect(log.getByText('The end.')).toBeInViewport();
});
