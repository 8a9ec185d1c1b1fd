// Takes a picture of every screen, light and dark, into the folder that TEST_SCREENSHOTS names, and has axe check it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkAccessibility } from './support/axe';
import { registerDesk } from './support/desk';
import { addPlugin, LOCKER_MANIFEST } from './support/locker';
import { openPhone } from './support/phone';
import { repository, writeFiles } from './support/repository';
import type { Sandbox } from './support/sandbox';
import { bash, write } from './support/scripted-model';
import { type CockpitWindow, expect, test } from './support/window';

const SESSION_CODE = `export function isExpired(session: Session): boolean {
  const now = Date.now();
  return session.expiresAt < now / 1000;
}
`;

test.describe.configure({ timeout: 300_000 });

function camera({ page }: Pick<CockpitWindow, 'page'>, sandbox: Sandbox) {
  async function shoot(name: string) {
    for (const theme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme: theme });
      await expect(page.locator('html')).toHaveAttribute('data-theme', theme);
      await page.screenshot({ path: join(process.env.TEST_SCREENSHOTS!, `${name}-${theme}.png`) });
      await checkAccessibility(page, `${name}, ${theme}`, { coloursOnly: theme === 'dark' });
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
  await sandbox.cli('send', planner.id, 'Hello', '--wait');
  await expect(app.screen).toContainText('Done.');
  await page.keyboard.press('Shift+Tab');
  await expect(app.screen).toContainText(/plan mode/i);
  await sandbox.cli('send', planner.id, 'Plan it');
  await expect(app.cards.getByRole('heading')).toBeVisible();
  await shoot('plan');
});

test('terminals', async ({ app, sandbox }) => {
  const { page, shoot, shootAndDismiss, start } = camera(app, sandbox);
  const shop = sandbox.folder('shop-api', { branch: 'main' });
  sandbox.model.script('Why do sessions', ['They expire early: `expiresAt` is compared with seconds.']);
  await start('claude', shop, 'Fix login expiry', 'Why do sessions expire early?');
  await start(
    'shell',
    shop,
    'Dev server',
    'for n in $(seq 60); do echo "GET /session/$n 200, expires in $((n * 7)) s"; done',
  );
  await start('shell', shop, 'Monitor', 'htop');
  await app.row('Fix login expiry').click();
  await expect(app.screen).toContainText('They expire early');
  for (const title of ['Monitor', 'Dev server']) await app.chooseFromMenu(title, 'Open beside');
  await app.panels.last().getByRole('button', { name: 'Session actions' }).click();
  await page.getByRole('menuitem', { name: 'Move under the previous panel' }).click();
  await app.shortcut('F');
  await page.getByRole('search').getByRole('textbox').fill('session/5');
  await shootAndDismiss('find');
  await app.shortcut('K');
  await page.keyboard.type('expire');
  await expect(app.dialog).toContainText('compared with seconds');
  await shootAndDismiss('search');
  await app.shortcut('D');
  await expect(page.getByRole('main')).toContainText('GET /session/60');
  await shoot('grid');
  await app.shortcut('K');
  await app.dialog.getByRole('option', { name: 'Token use' }).click();
  await expect(app.dialog).toContainText('Fix login expiry');
  await shootAndDismiss('usage');
  await app.shortcut('K');
  await app.dialog.getByRole('option', { name: 'one-minute guide' }).click();
  await expect(app.cards).toHaveCount(1);
  await shoot('guide');
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setSize(1024, 700));
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(1024);
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await shoot('guide-done');
  await app.shortcut('Slash');
  await shootAndDismiss('shortcuts');
  await page.setViewportSize({ width: 2560, height: 1440 });
  await shoot('large');
});

test('tasks, changes and integrations', async ({ app, sandbox }) => {
  const { page, shoot, shootAndDismiss } = camera(app, sandbox);
  const { model, cli } = sandbox;
  const repo = repository(sandbox, 'shop-api');
  repo.commit({ 'src/session.ts': SESSION_CODE });
  await app.addFolder(repo.path);
  await shoot('workspace');
  const tool = (name: string, input: object) => [{ tool: `mcp__wheelhouse__task_${name}`, input }];
  async function assign(ref: string, title: string, spec: string) {
    const session = await cli(
      'session',
      'new',
      '--agent=claude',
      `--cwd=${repo.path}`,
      '--worktree',
      `--title=${title}`,
    );
    writeFiles(session.cwd, {
      'src/session.ts': SESSION_CODE.replace(' / 1000', ''),
      'src/session.test.ts': "test('expires', () => {\n  expect(isExpired(old)).toBe(true);\n});\n",
    });
    await cli(
      'task',
      'create',
      `--cwd=${repo.path}`,
      `--title=${title}`,
      `--spec=${spec}`,
      '--constraint=No new dependency',
      '--criterion=A test fails without the change',
    );
    await cli('task', 'assign', ref, session.id, '--revision=1');
  }
  const result = {
    state: 'complete',
    summary: '`expiresAt` was compared with seconds.',
    evidence: ['npm test: 212 passed'],
  };
  model.script('logged out', tool('report', { task: 'T1', state: 'ack' }), tool('report', { task: 'T1', ...result }));
  model.script(
    'partial refunds',
    tool('ask', { task: 'T2', text: 'Should a refund above the amount paid be refused, or capped?' }),
  );
  model.script('rate limit', 'hang');
  await assign('T1', 'Fix login expiry', 'Users are logged out at the wrong time. Find out why, and fix it.');
  await assign('T2', 'Add refunds', 'Support partial refunds.');
  await assign('T3', 'Limit logins', 'Add a rate limit.');
  await cli(
    'task',
    'create',
    `--cwd=${repo.path}`,
    '--title=Document the refund API',
    '--spec=Write it up.',
    '--depends-on=T2',
  );
  await cli('session', 'new', '--agent=codex', `--cwd=${repo.path}`, '--worktree', '--title=Second opinion');
  await expect(app.cards).toHaveCount(3);
  await page.getByRole('tab', { name: 'Worktrees' }).click();
  await shoot('worktrees');
  await page.getByRole('tab', { name: 'Tasks' }).click();
  await shoot('board');
  await page.getByRole('button', { name: 'New goal…' }).click();
  await shootAndDismiss('new-goal');
  await page
    .getByRole('main')
    .getByRole('button', { name: /Fix login expiry/ })
    .click();
  await expect(page.getByRole('region', { name: 'src/session.ts' })).toBeVisible();
  await shoot('task');
  await app.chooseFromMenu('Add refunds', 'Changes');
  await page.getByRole('button', { name: 'Comment on line 3' }).last().click();
  await page.keyboard.type('Should this be <= at the exact moment?');
  await shoot('changes');
  await page.getByRole('button', { name: 'Remove the worktree…' }).click();
  await expect(app.dialog).toBeVisible();
  await shootAndDismiss('remove-worktree');
  await app.rail.getByRole('button', { name: 'Settings…' }).click();
  await app.dialog.getByRole('tab', { name: 'Integrations' }).click();
  await app.dialog.getByRole('button', { name: 'New integration…' }).click();
  await shoot('integration');
});

test('background work', async ({ app, sandbox }) => {
  const { page, shoot, shootAndDismiss } = camera(app, sandbox);
  const { cli } = sandbox;
  const cwd = `--cwd=${sandbox.folder('shop-api', { branch: 'main' })}`;
  await app.rail.getByRole('button', { name: /^Jobs, runs/ }).click();
  await shoot('no-jobs');
  await cli('job', 'start', cwd, 'ls missing');
  await cli('job', 'start', cwd, 'for n in $(seq 300); do printf "\\e[32m✓\\e[m test %s\\n" $n; sleep 0.1; done');
  await page.getByRole('button', { name: /^for n/ }).click();
  await expect(page.getByRole('region', { name: 'Output' })).toContainText('test 9');
  await shoot('jobs');
  sandbox.model.script('Audit', [bash('npm audit fix')]);
  await cli('rule', 'add', cwd, '--', 'npm', 'test');
  await cli(
    'schedule',
    'create',
    cwd,
    '--name=Weekly audit',
    '--cron=0 9 * * 1',
    '--zone=Europe/Berlin',
    '--agent=claude',
    'Audit the dependencies.',
  );
  await cli('schedule', 'run-now', 'Weekly audit');
  await expect(app.cards).toHaveCount(1);
  for (const name of ['Runs', 'Schedules']) {
    await page.getByRole('tab', { name }).click();
    await expect(page.getByRole('main').getByRole('status')).toBeVisible();
    await shoot(name.toLowerCase());
  }
  await page.getByRole('button', { name: 'New schedule…' }).click();
  await shootAndDismiss('new-schedule');
  (await registerDesk(sandbox)).steer({ fault: 'crash' });
  await cli('operation', 'submit', 'desk', '{"title":"Checkout is slow"}');
  await page.getByRole('tab', { name: 'Operations' }).click();
  await expect(page.getByRole('button', { name: 'Reconcile' })).toBeVisible();
  await shoot('operations');
});

test('phone', async ({ app, sandbox }) => {
  const phone = await openPhone();
  const desktop = camera(app, sandbox);
  const { page, shoot, shootAndDismiss, start } = camera(phone, sandbox);
  const tap = (name: string) => page.getByRole('button', { name, exact: true }).first().tap();
  const { path: shop, commit } = repository(sandbox, 'shop-api');
  commit({ 'session.ts': SESSION_CODE });
  const file_path = join(shop, 'session.ts');
  sandbox.model.script(
    'Users are logged out at once',
    ['I will look at how sessions expire.', { tool: 'Read', input: { file_path } }],
    [
      'The expiry is stored in milliseconds but compared with seconds.',
      { tool: 'Edit', input: { file_path, old_string: 'now / 1000', new_string: 'now' } },
    ],
  );
  await start('claude', shop, 'fix-login', 'Users are logged out at once');
  await expect(app.cards).toHaveCount(1);
  await start('practice', shop, 'orders-index', 'npm run migrate -- --to 0042_orders_index');
  await start('shell', shop, 'shell', 'git log --stat --color | cat');

  await sandbox.cli('job', 'start', `--cwd=${shop}`, 'git log --oneline | cat');
  await sandbox.cli('task', 'create', `--cwd=${shop}`, '--title=Add an index on orders', '--spec=It is slow.');

  await sandbox.cli('phone', 'enable', '--port=0');
  await app.rail.getByRole('button', { name: 'Settings…' }).click();
  await app.dialog.getByRole('tab', { name: 'Phone' }).click();
  await app.dialog.getByRole('button', { name: 'Network…' }).click();
  await desktop.shootAndDismiss('settings-network');
  await app.dialog.getByRole('button', { name: 'Pair a device…' }).click();
  await app.dialog.getByLabel('Name').fill('Pixel');
  await desktop.shoot('pair-name');
  await app.page.keyboard.press('Enter');
  const link = await app.dialog.getByLabel('Pairing link').inputValue();
  await desktop.shoot('pair-code');
  await page.goto(link);
  await page.getByRole('button').waitFor();
  await page.screenshot({ path: join(process.env.TEST_SCREENSHOTS!, 'phone-pair.png') });
  await phone.pair(link);
  await desktop.shoot('settings-phone');

  await shoot('phone-queue');
  await tap('More');
  await shootAndDismiss('phone-menu');
  await tap('fix-login');
  await expect(phone.terminal).toContainText('session.ts');
  await shoot('phone-agent');
  await phone.showSession('shell');
  await shoot('phone-shell');
  await phone.tab('Queue').tap();
  await tap('Allow');
  await tap('History…');
  await shootAndDismiss('phone-history');
  await phone.showSession('fix-login');
  await tap('Changes');
  await shoot('phone-changes');
  await phone.tab('Sessions').tap();
  await shoot('phone-sessions');
  for (const [name, label] of Object.entries({ new: 'New session…', settings: 'Settings…', palette: 'Commands' })) {
    await tap(label);
    await shootAndDismiss(`phone-${name}`);
  }
  for (const label of ['Tasks', 'Jobs, runs, schedules and operations']) {
    await phone.tab('Sessions').tap();
    await tap(label);
    await shoot(`phone-${label.split(',')[0].toLowerCase()}`);
  }
  await sandbox.cli('device', 'update', 'Pixel', '--approvals-only');
  await page.getByText('Approvals only').waitFor();
  await page.screenshot({ path: join(process.env.TEST_SCREENSHOTS!, 'phone-limited.png') });
  await sandbox.cli('device', 'revoke', 'Pixel');
  await page.getByText('Access revoked').waitFor();
  await page.screenshot({ path: join(process.env.TEST_SCREENSHOTS!, 'phone-revoked.png') });
  await phone.close();
});
