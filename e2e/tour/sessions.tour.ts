import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addPlugin, LOCKER_MANIFEST } from '../support/locker';
import { bash } from '../support/scripted-model';
import { expect, test } from '../support/window';
import { camera, SESSION_CODE } from './camera';

test('sessions', async ({ app, sandbox }) => {
  const { page, resize, shoot, shootAndDismiss, start } = camera(app, sandbox);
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
  await expect(app.dialog.getByRole('button', { name: 'Start' })).toBeInViewport();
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
  await resize(1024, 700);
  await shoot('small');
});
