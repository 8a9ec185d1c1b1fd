import { readdirSync, readFileSync } from 'node:fs';
import type { Sandbox } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { desktopOnly, expect, test, type CockpitWindow } from '../support/window';

async function raise(app: CockpitWindow, sandbox: Sandbox, commands: string[]) {
  const project = sandbox.folder();
  for (const [index, command] of commands.entries()) {
    await sandbox.cli('session', 'new', '--agent', 'practice', '--cwd', project, '--prompt', command);
    await expect(app.inbox.getByRole('button', { name: 'Allow' })).toHaveCount(index + 1);
    expect(await app.inbox.getByRole('article').count()).toBe(index + 1);
  }
  return project;
}

test('clicks that go on after an Allow never reach the next card', async ({ app, sandbox }) => {
  const project = await raise(app, sandbox, ['touch one', 'touch two', 'touch three']);
  const allow = app.cards.nth(1).getByRole('button', { name: 'Allow' });
  const third = await app.cards.nth(2).boundingBox();
  const { x, y } = (await allow.boundingBox())!;
  await allow.dblclick();
  await expect(app.inbox.getByRole('status')).toHaveText('Allowed');
  await app.page.mouse.click(x + 5, y + 5);
  expect(await app.cards.last().boundingBox()).toEqual(third);

  await app.page.mouse.move(0, 0);
  await expect(app.recent).toContainText('touch two');
  await expect.poll(() => readdirSync(project)).toEqual(['two']);
  expect(await sandbox.cli('approval', 'list')).toMatchObject([{ summary: 'touch one' }, { summary: 'touch three' }]);
});

test('a card ignores a click in the instant that it arrives', async ({ app, sandbox }) => {
  await app.page.evaluate(() => {
    const arrivals = new MutationObserver(() => {
      const allow = document.querySelector<HTMLElement>('.card .primary');
      if (!allow) return;
      arrivals.disconnect();
      allow.click();
    });
    arrivals.observe(document.body, { childList: true, subtree: true });
  });
  await raise(app, sandbox, ['touch made']);
  await app.cards.getByRole('button', { name: 'Deny' }).click();
  await app.page.mouse.move(0, 0);
  await expect(app.recent).toContainText('Denied');
});

test('the inbox works by keyboard, with a reason', async ({ app, sandbox }) => {
  await raise(app, sandbox, ['touch one', 'touch two']);
  await expect(app.cards.last().getByRole('button', { name: 'Deny' })).toBeEnabled();
  await app.shortcut('J');
  await app.page.keyboard.press('ArrowDown');
  await app.page.keyboard.press('r');
  await app.page.keyboard.type('a bad idea');
  await app.page.keyboard.press('Enter');
  await expect(app.cards).toHaveCount(1);
  await expect(app.cards).toBeFocused();
  await expect
    .poll(() => sandbox.cli('approval', 'list', '--all'))
    .toMatchObject([{ state: 'pending' }, { decision: 'deny', reason: 'a bad idea' }]);
});

test('a long command says that there is more, and hides no character', async ({ app, sandbox }) => {
  await raise(app, sandbox, [`echo <b>safe</b>\u202e${'\n'.repeat(40)}rm -rf precious`]);
  await expect(app.cards).toContainText('echo <b>safe</b>⟨U+202E⟩');
  await app.cards.getByRole('button', { name: 'There is more: show all 41 lines' }).click();
  expect(await app.cards.locator('pre').evaluate((text) => text.scrollHeight - text.clientHeight)).toBe(0);
  await expect(app.cards).toContainText('rm -rf precious');
});

test('a command is edited before it is allowed, and a dangerous one is flagged', async ({ app, sandbox }) => {
  const project = await raise(app, sandbox, ['rm -rf /usr/share/precious']);
  await expect(app.cards.locator('.hint')).toHaveText([
    /Deletes folders/,
    /Outside the workspace: \/usr\/share\/precious/,
  ]);
  await app.chooseFromCard('Edit the command');
  await app.cards.getByLabel('Command').fill('touch harmless');
  await app.cards.getByRole('button', { name: 'Allow as edited' }).click();
  await expect.poll(() => readdirSync(project)).toEqual(['harmless']);
  await expect(app.inbox).toContainText('Allowed, edited to: touch harmless');
});

test('the inbox is filtered, a card is set aside and brought back, and the next session is a key away', async ({
  app,
  sandbox,
}) => {
  await raise(app, sandbox, ['touch one', 'touch two']);
  await sandbox.cli(
    'session',
    'new',
    '--agent',
    'practice',
    '--cwd',
    sandbox.folder('other'),
    '--prompt',
    'touch three',
  );
  await expect(app.cards).toHaveCount(3);
  await app.cards.first().getByRole('checkbox').check();
  await app.inbox.getByRole('button', { name: 'Filter by workspace' }).click();
  await app.page.getByRole('menuitem', { name: 'other' }).click();
  await expect(app.cards).toHaveText([/touch three/]);
  await expect(app.inbox).toContainText('2 waiting elsewhere');
  await expect(app.inbox.getByRole('toolbar')).toBeHidden();
  await app.inbox.getByRole('button', { name: 'Show all' }).click();

  await app.chooseFromCard('Set aside');
  await expect(app.page).toHaveTitle('(2) Wheelhouse');
  for (const title of ['touch two', 'touch three', 'touch two']) {
    await app.shortcut('G');
    await expect(app.panels).toHaveAttribute('aria-label', title);
  }
  await app.page.mouse.move(0, 0);
  await app.inbox.getByRole('region', { name: 'Set aside' }).getByRole('button').click();
  await expect(app.cards).toHaveCount(3);
});

test('a rule is typed or comes from the history, and one switch pauses them', async ({ app, sandbox }) => {
  const project = await raise(app, sandbox, ['touch one', 'touch one']);
  for (const { id, fingerprint } of await sandbox.cli('approval', 'list'))
    await sandbox.cli('approval', 'allow', id, '--fingerprint', fingerprint);
  await app.shortcut('Y');
  await expect(app.dialog).toContainText(/touch one\s*2 clicks/);
  await app.dialog.getByRole('button', { name: 'Add…' }).click();
  await app.dialog.getByRole('button', { name: 'Save 1 rule' }).click();
  await app.dialog.getByRole('button', { name: 'Done' }).click();

  await app.inbox.getByRole('button', { name: 'Rules…' }).click();
  await app.dialog.getByRole('button', { name: 'Add…' }).click();
  await app.dialog.getByLabel('What').selectOption('fetch');
  await app.dialog.getByLabel('Domain', { exact: true }).fill('docs.rs');
  await expect(app.dialog).toContainText('matched 0 of the last 2');
  await app.dialog.getByLabel('What').selectOption('prefix');
  const command = app.dialog.getByLabel('Command', { exact: true });
  await command.fill('touch $(x)');
  await expect(app.dialog.getByRole('alert')).toContainText('has a substitution');
  await command.fill('python');
  await expect(app.dialog).toContainText('lets the agent run anything');
  await command.fill('touch');
  await expect(app.dialog).toContainText('matched 2 of the last 2');
  await app.dialog.getByRole('button', { name: 'Save rule' }).click();
  await app.dialog.getByRole('button', { name: 'Done' }).click();
  await sandbox.cli('session', 'new', '--agent', 'practice', '--cwd', project, '--prompt', 'touch ruled');
  await expect(app.recent).toContainText('Allowed by a rule');

  await app.shortcut('Y');
  await app.page.keyboard.type('RULED');
  const requests = app.dialog.getByRole('list', { name: 'Requests' });
  await expect(requests.getByRole('button')).toHaveCount(1);
  await requests.getByRole('button').click();
  await expect(requests).toContainText('The rule: touch …');
  const csv = await app.download(() => app.dialog.getByRole('button', { name: 'Export CSV' }).click());
  expect(readFileSync(csv, 'utf8').trim().split('\r\n')).toHaveLength(2);
  await app.dialog.getByRole('button', { name: 'Done' }).click();

  await app.inbox.getByRole('button', { name: 'Rules…' }).click();
  await expect(app.dialog.getByRole('button', { name: 'Remove' })).toHaveCount(2);
  await app.dialog.getByRole('button', { name: '1 allowed' }).click();
  await expect(app.dialog.locator('.history-row code')).toHaveText(['touch ruled']);
  await app.dialog.getByRole('button', { name: 'Show all' }).click();
  await expect(app.dialog.locator('.history-row')).toHaveCount(3);
  await app.dialog.getByRole('button', { name: 'Done' }).click();
  await app.inbox.getByRole('button', { name: 'Rules…' }).click();
  await app.dialog.getByLabel('Pause all rules').click();
  await expect(app.page.getByText('Rules are paused')).toBeVisible();
});

test('a plan is Markdown that hides nothing, and is sent back with guidance', async ({ app, sandbox }) => {
  const plan =
    '# Steps\n\n1. **Read** <i>it</i> &#x202e;\n\n[x]: delete-everything\n\n![logo](https://example.com/a.png)';
  sandbox.model.script('plan it', [`<proposed_plan>\n${plan}\n</proposed_plan>`]);
  const { id } = await sandbox.cli(
    'session',
    'new',
    '--agent',
    'codex',
    '--cwd',
    sandbox.folder(),
    '--title',
    'Planner',
  );
  await app.row('Planner').click();
  // Codex ignores Shift+Tab while it starts its MCP servers or works.
  await sandbox.cli('send', id, 'hello', '--wait');
  await expect(app.screen).toContainText(/Done\.(?!.*esc to interrupt).*Ask Codex/);
  await app.page.keyboard.press('Shift+Tab');
  await expect(app.screen).toContainText(/plan mode/i);
  await sandbox.cli('send', id, 'plan it');
  await expect(app.cards.getByRole('heading')).toHaveText('Steps');
  await expect(app.cards).toContainText(
    'Read <i>it</i> &#x202e; [x]: delete-everything !logo (https://example.com/a.png)',
  );
  await app.chooseFromCard('Send back with guidance');
  await app.cards.getByLabel('Guidance').fill('Fewer steps');
  await app.cards.getByRole('button', { name: 'Send back' }).click();
  await expect.poll(sandbox.model.lastHeard).toContain('Fewer steps');
});

test.describe(() => {
  desktopOnly();

  test('a closed window stays in the tray, and one notification leads to the card', async ({ app, sandbox }) => {
    // There is no desktop here to show a notification, or to take the focus away.
    await app.page.evaluate(() => {
      const shown = new Set<object>();
      class Recorded {
        static permission = Notification.permission;
        constructor(title: string, options: object) {
          shown.add(Object.assign(this, { title, ...options }));
        }
        close = () => shown.delete(this);
      }
      Object.assign(window, { shown, Notification: Recorded });
      document.hasFocus = () => false;
    });
    const shown = () => app.page.evaluate('[...shown].map(({ title, body }) => [title, body])');
    const isVisible = () => app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].isVisible());
    await app.electron.evaluate(({ app, BrowserWindow }) => {
      app.setBadgeCount = (count) => Boolean(Object.assign(globalThis, { badge: count }));
      Object.assign(app, { dock: { bounce: () => Object.assign(globalThis, { bounced: true }) } });
      BrowserWindow.getAllWindows()[0].close();
    });
    await expect.poll(isVisible).toBe(false);

    const project = sandbox.folder();
    const ask = (title: string, command: string) =>
      sandbox.cli('session', 'new', '--agent', 'practice', '--cwd', project, '--title', title, '--prompt', command);
    await sandbox.cli('inbox', 'mute', 'finished');
    await ask('First', 'cat <b');
    await expect.poll(shown).toEqual([['First needs you', 'cat ‹b']]);
    await ask('Second', 'ls');
    await expect.poll(shown).toEqual([['2 requests are waiting', 'First: cat ‹b\nSecond: ls']]);
    expect(await app.electron.evaluate('[badge, bounced]')).toEqual([2, true]);
    await app.page.evaluate('[...shown][0].onclick()');
    await expect.poll(isVisible).toBe(true);
    await expect(app.cards.first()).toBeFocused();

    for (const { id, fingerprint } of await sandbox.cli('approval', 'list'))
      await sandbox.cli('approval', 'deny', id, '--fingerprint', fingerprint);
    await expect.poll(shown).toEqual([]);
    await ask('Third', 'pwd');
    await expect.poll(shown).toEqual([['Third needs you', 'pwd']]);
    await expect(app.outcomes).toHaveCount(2);
    expect(await app.electron.evaluate('badge')).toBe(1);
    await sandbox.cli('inbox', 'unmute', 'finished');
    await expect.poll(() => app.electron.evaluate('badge')).toBe(3);
  });
});

test('a card whose agent has died is parked, and Allow resumes the agent and runs it', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  sandbox.model.script('make it', [bash('mkdir made')]);
  sandbox.model.script('make exactly that call again', [bash('mkdir made')]);
  await sandbox.cli('session', 'new', '--agent', 'claude', '--mode', 'ask', '--cwd', project, '--prompt', 'make it');
  await expect(app.cards).toContainText('mkdir made');
  sandbox.tmux('kill-server');
  await expect(app.cards).toContainText('Parked');
  await app.rail.getByText('make it').click();
  await expect(app.panels).toContainText('Resume withdraws it');
  await expect(app.rail).toContainText('A request is parked');
  await expect(app.rail.getByRole('button', { name: 'Resume all' })).toHaveCount(0);
  await expect.poll(() => sandbox.isRunning('tools/claude')).toBe(false);
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect.poll(() => readdirSync(project)).toEqual(['made']);
});
