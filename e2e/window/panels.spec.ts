import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere } from '../support/sandbox';
import { expect, test } from '../support/window';

test('panels split side by side, and come back with their widths, focus and scrollback', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  await app.startSession('Shell', 'left');
  await app.enter('seq 5000');
  await app.page.getByRole('button', { name: 'Split' }).click();
  await app.page.getByRole('menuitem', { name: 'New session' }).click();
  await app.submitNewSession('Shell', 'right');
  await app.enter('echo right-$((1+1))');
  const width = async () => Math.round((await app.panels.first().boundingBox())!.width / 10);
  const even = await width();
  await app.page.getByRole('separator', { name: 'Resize panels' }).press('ArrowRight');
  await expect.poll(width).toBeGreaterThan(even);
  const resized = await width();
  await app.shortcut('[');
  await expect
    .poll(async () => (await sandbox.cli('preferences', 'show')).layout.focused)
    .toBe((await sandbox.cli('session', 'show', '@1')).id);

  await app.close();
  await app.open();
  await expect(app.panels.locator('h2')).toHaveText(['left', 'right']);
  await expect.poll(width).toBe(resized);
  await expect(app.panels.last()).toContainText('right-2');
  await expect(app.screen).toContainText('5000');
  await expect(async () => {
    await app.page.keyboard.press('Shift+PageUp');
    expect(await app.screen.innerText()).toMatch(/^48\d\d$/m);
  }).toPass({ intervals: [50] });
});

test('Shift+Enter and a paste each make one message, and a query is answered once', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  await app.addFolder(project);
  await app.startSession('Practice agent');
  await app.page.keyboard.type('echo a');
  await app.page.keyboard.press('Shift+Enter');
  await app.page.locator('.xterm textarea').evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'echo b\r\necho c');
    input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  });
  await app.page.keyboard.press('Enter');
  await expect
    .poll(() => sandbox.cli('approval', 'list'))
    .toMatchObject([{ detail: { command: 'echo a\necho b\necho c' } }]);

  await app.startSession('Shell');
  await app.enter(String.raw`stty raw -echo; printf '\033[5n%s' asked-$((1+1)); cat > got`);
  await expect(app.screen).toContainText('asked-2');
  await app.page.keyboard.type('.');
  await expect.poll(() => readIfThere(project, 'got')).toBe('\x1b[0n.');
});

test('a program that floods a visible panel runs on when the app is killed', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  await app.addFolder(project);
  await app.startSession('Shell');
  // One job, since bash’s own loop misses a Ctrl+C that comes just as one of its commands ends.
  await app.enter(`sh -c 'while :; do seq 20000; echo >> rounds; done'`);
  const rounds = () => statSync(join(project, 'rounds'), { throwIfNoEntry: false })?.size ?? 0;
  await expect.poll(rounds).toBeGreaterThan(10);

  await app.close('kill');
  const atDeath = rounds();
  await expect.poll(rounds).toBeGreaterThan(atDeath + 50);
  await app.open();
  await expect(app.screen).toContainText(/\d{3}/);
  await app.page.keyboard.press('Control+C');
  await expect(app.screen).toContainText(/project [$#]/);
});

test('without tmux the panel works, and its agent and card outlive the app', async ({ app, sandbox }) => {
  await app.close();
  sandbox.env.WHEELHOUSE_TMUX = join(sandbox.home, 'no-tmux');
  await app.open();
  await app.addFolder(sandbox.folder());
  await app.startSession('Practice agent');
  await app.enter('echo ran-$((1+1))');
  await expect(app.cards).toHaveCount(1);
  await app.close();
  await app.open();
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect(app.screen).toContainText('ran-2');
});

test('an open find bar does not take the keyboard from another panel', async ({ app, sandbox }) => {
  for (const title of ['A', 'B'])
    await sandbox.cli('session', 'new', '--agent=shell', `--cwd=${sandbox.folder()}`, `--title=${title}`);
  await app.row('A').click();
  await app.chooseFromMenu('B', 'Open beside');
  await expect(app.screen).toContainText(/[$#] /);
  await app.shortcut('F');
  await expect(app.page.getByRole('search').getByRole('textbox')).toBeFocused();
  await app.shortcut('D');
  await app.page
    .getByRole('main')
    .getByRole('button', { name: / A .*Running$/ })
    .click();
  await expect(app.page.getByRole('search')).toBeVisible();
  await app.enter('echo meant-for-$((1+1))');
  await expect.poll(async () => (await sandbox.cli('session', 'read', '@1')).text).toContain('meant-for-2');
});

test('the command works from within a terminal of the app', async ({ app, sandbox }) => {
  await sandbox.cli(
    'session',
    'new',
    '--agent=shell',
    `--cwd=${sandbox.folder()}`,
    '--title=A',
    '--prompt="$WHEELHOUSE_CLI" capabilities',
  );
  await app.row('A').click();
  await expect(app.screen).toContainText(/Caller +agent/);
});

test('a narrow panel keeps its title and its close button', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  await app.startSession('Practice agent', 'left');
  await app.page.getByRole('button', { name: 'Split' }).click();
  await app.page.getByRole('menuitem', { name: 'New session' }).click();
  await app.submitNewSession('Shell', 'right');
  await app.page.setViewportSize({ width: 1024, height: 700 });
  const header = app.panels.first().locator('> header');
  await expect.poll(async () => (await header.boundingBox())!.width).toBeLessThan(300);
  await expect(header.getByRole('heading', { name: 'left' })).toBeInViewport({ ratio: 1 });
  await expect(header.getByRole('button', { name: /^Close/ })).toBeInViewport({ ratio: 1 });
});
