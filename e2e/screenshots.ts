// Takes a picture of every screen, light and dark, into the folder that TEST_SCREENSHOTS names.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addPlugin, LOCKER_MANIFEST } from './support/locker';
import type { Sandbox } from './support/sandbox';
import { bash, write } from './support/scripted-model';
import { type CockpitWindow, expect, test } from './support/window';

const SESSION_CODE = `export function isExpired(session: Session): boolean {
  const now = Date.now();
  return session.expiresAt < now / 1000;
}
`;

function camera(app: CockpitWindow, sandbox: Sandbox) {
  const { page } = app;
  async function shoot(name: string) {
    for (const theme of ['light', 'dark']) {
      await sandbox.cli('preferences', 'set', '--theme', theme);
      await expect(page.locator('html')).toHaveAttribute('data-theme', theme);
      await page.screenshot({ path: join(process.env.TEST_SCREENSHOTS!, `${name}-${theme}.png`) });
    }
  }
  async function shootAndDismiss(name: string) {
    await shoot(name);
    await page.keyboard.press('Escape');
  }
  const start = (agent: string, cwd: string, title: string, prompt: string) =>
    sandbox.cli(
      'session',
      'new',
      '--agent',
      agent,
      '--cwd',
      cwd,
      '--mode',
      'ask',
      '--title',
      title,
      '--prompt',
      prompt,
    );

  return { page, shoot, shootAndDismiss, start };
}

test('sessions', async ({ app, sandbox }) => {
  const { page, shoot, shootAndDismiss, start } = camera(app, sandbox);
  const shop = sandbox.folder('shop-api', { branch: 'main' });
  const site = sandbox.folder('docs-site', { branch: 'new-search' });
  const file_path = join(shop, 'session.ts');
  writeFileSync(file_path, SESSION_CODE);
  sandbox.model.script(
    'Users are logged out at once',
    ['I will look at how sessions expire.', { tool: 'Read', input: { file_path } }],
    [
      'The expiry is stored in milliseconds but compared with seconds.',
      { tool: 'Edit', input: { file_path, old_string: 'now / 1000', new_string: 'now' } },
    ],
  );
  sandbox.model.script('Add an index', [
    'The migration is written. I will apply it to the local database.',
    bash('npm run migrate -- --to 0042_orders_index', 'Apply the new migration'),
  ]);
  sandbox.model.script('Rebuild the search page', 'hang');

  const options = [
    { label: 'In the browser', description: 'No server, and a larger download' },
    { label: 'Hosted', description: 'Better ranking, for a monthly fee' },
  ];
  const questions = [{ question: 'Where should search run?', header: 'Search', multiSelect: false, options }];
  sandbox.model.script('Which engine', [{ tool: 'AskUserQuestion', input: { questions } }]);

  await shoot('welcome');
  await app.drag('dragOver', [shop]);
  await shoot('dragging');
  await app.addFolder(shop);
  await shoot('workspace');
  await app.shortcut('L');
  await shootAndDismiss('new-session');

  await app.addFolder(site);
  await sandbox.cli('session', 'archive', (await start('shell', shop, 'Upgrade to Node 22', 'exit')).id);
  await start('shell', site, 'Link checker', 'echo "3 broken links in guide/install.md"; exit 1');
  await start('codex', site, 'Rebuild search', 'Rebuild the search page');
  await start('shell', shop, 'Dev server', 'echo Listening on port 3000');
  await start('practice', shop, 'Practice', 'git status --short');
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await start('claude', shop, 'Index the orders table', 'Add an index on orders.customer_id');
  await expect(app.cards).toContainText('npm run migrate');
  await start('claude', shop, 'Fix login expiry', 'Users are logged out at once. Find out why.');
  await expect(app.cards).toHaveCount(2);
  await page.mouse.move(0, 0);
  await app.row('Fix login expiry').click();
  await expect(app.screen).toContainText('Do you want');
  await expect(app.recent).toBeVisible();
  await shoot('cockpit');

  await app.message('Then add a test for it');
  await app.panels.getByRole('button', { name: /1 queued/ }).click();
  await shootAndDismiss('turns');
  await app.panels.getByRole('button', { name: 'Verified' }).click();
  await app.dialog.getByText('Conversations it has held').click();
  await shootAndDismiss('identity');
  await sandbox.cli('profile', 'add', 'work', '--agent', 'claude', '--notes', 'The company account');
  addPlugin(sandbox, 'helper.json', { ...LOCKER_MANIFEST, launch: 'helper --go' });
  await app.rail.getByRole('button', { name: 'Settings' }).click();
  await shoot('settings');
  await app.dialog.getByRole('tab', { name: 'Terminals' }).click();
  await shoot('settings-terminals');
  await app.dialog.getByRole('tab', { name: 'Agents' }).click();
  await shoot('settings-agents');
  await app.dialog.getByRole('button', { name: 'Edit' }).click();
  await shootAndDismiss('profile');
  await expect(app.dialog).toContainText('Launch profiles');
  await page.keyboard.press('Escape');
  sandbox.userTmux('new-session', '-d', '-s', 'work', '-x', '130', '-y', '30', '-c', site, 'claude');
  await expect.poll(() => sandbox.cli('session', 'discover')).toMatchObject([{ identity: { outcome: 'verified' } }]);
  await app.rail.getByRole('button', { name: 'Adopt from your tmux' }).click();
  await shoot('adopt');
  await app.dialog.getByRole('button', { name: 'Adopt' }).click();
  await expect(app.screen).toContainText('mode on');
  await start('claude', site, 'Choose a search engine', 'Which engine');
  await expect(app.cards).toHaveCount(3);
  await app.cards.last().getByRole('radio').first().check();
  await shoot('adopted');
  await app.cards.last().getByRole('button', { name: 'Answer', exact: true }).click();
  await sandbox.cli('session', 'stop', 'codex');
  await app.row('Rebuild search').click();
  await shoot('stopped');
  await page.mouse.move(0, 0);
  await app.row('Fix login expiry').click();

  await app.chooseFromMenu('Link checker', 'Open beside');
  await start('claude', sandbox.folder('downloaded', { trusted: false }), 'Look around', 'Hello');
  await expect(app.cards).toHaveCount(3);
  await app.chooseFromCard('Deny with guidance');
  await app.rail.getByRole('button', { name: /^Archived/ }).click();
  await shoot('split');
  await app.row('Dev server').click({ button: 'right' });
  await shootAndDismiss('menu');
  await app.chooseFromMenu('Dev server', 'Archive');
  await shootAndDismiss('archive');
  await app.shortcut('K');
  await shootAndDismiss('palette');
  await app.drag('drop', [join(shop, 'missing'), file_path, join(sandbox.home, '.bash_profile')]);
  await expect(app.dialog).toBeVisible();
  await shootAndDismiss('dropped-file');
  await app.row('Practice').click();
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setSize(1024, 700));
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(1024);
  await shoot('small');
});

test('the queue, rules, history and a transcript', async ({ app, sandbox }) => {
  const { page, shoot, shootAndDismiss, start } = camera(app, sandbox);
  const shop = sandbox.folder('shop-api', { branch: 'main' });
  const file = join(shop, 'session.ts');
  writeFileSync(file, SESSION_CODE);
  for (const command of ['git status', 'git status', 'ls -la', 'git status', 'ls -la']) {
    const { id } = await start('practice', shop, 'Look around', command);
    await app.cards.getByRole('button', { name: 'Allow' }).click();
    await page.mouse.move(0, 0);
    await sandbox.cli('session', 'archive', id, '--stop');
  }
  await sandbox.cli('rule', 'add', '--cwd', shop, '--prefix', '--', 'grep');
  await sandbox.cli('rule', 'add', '--cwd', shop, '--agent', 'claude', '--minutes', '60', '--edit', 'docs/**/*.md');
  sandbox.model.script(
    'Users are logged out',
    ['I will look at how sessions expire.', bash('grep -n expiresAt session.ts')],
    [
      '## The cause\n\n`expiresAt` is in **milliseconds**, but it is compared with seconds:\n\n```ts\nreturn session.expiresAt < now / 1000;\n```\n\n- No session ever expires\n- The tests use a fake clock, so they pass',
      write(file, SESSION_CODE.replace(' / 1000', '')),
    ],
  );
  await start('opencode', shop, 'Fix login expiry', 'Users are logged out at the wrong time. Find out why.');
  await expect(app.cards).toHaveCount(1);
  sandbox.model.script('Clean up', [
    bash('rm -rf dist ~/.cache/shop\u200b && npm run build -- --mode "production"', 'Rebuild from scratch'),
  ]);
  await start('claude', shop, 'Clean build', 'Clean up');
  await expect(app.cards).toHaveCount(2);
  await app.row('Fix login expiry').click();
  await app.cards.first().getByRole('checkbox').check();
  await shoot('transcript');
  await app.cards.last().getByRole('button', { name: 'More' }).click();
  await shootAndDismiss('card-menu');
  await app.chooseFromCard('Always allow this');
  await expect(app.dialog).toContainText('matched');
  await shootAndDismiss('rule');
  await app.queue.getByRole('button', { name: 'Rules…' }).click();
  await shootAndDismiss('rules');
  await app.shortcut('Y');
  await app.dialog.getByRole('button', { name: /^grep/ }).click();
  await shootAndDismiss('history');

  await app.chooseFromCard('Not now');
  await app.chooseFromCard('Edit the command');
  sandbox.model.script('Plan it', [
    '<proposed_plan>\n# Add refunds\n\n1. Add a `refunds` table\n2. Expose **POST /refunds**\n3. Test partial refunds\n</proposed_plan>',
  ]);
  const planner = await sandbox.cli('session', 'new', '--agent', 'codex', '--cwd', shop, '--title', 'Refunds');
  await app.row('Refunds').click();
  await expect(app.row('Refunds')).toContainText('Idle');
  await page.keyboard.press('Shift+Tab');
  await expect(app.screen).toContainText(/plan mode/i);
  await sandbox.cli('send', planner.id, 'Plan it');
  await expect(app.cards.getByRole('heading')).toBeVisible();
  await shoot('plan');
});
