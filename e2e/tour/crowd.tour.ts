import type { Sandbox } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { expect, test, type CockpitWindow } from '../support/window';
import { camera } from './camera';

const FOLDERS = ['shop-api', 'docs-site', 'billing-service-with-a-long-name', 'infra'];
const SESSIONS = [
  ['claude', 'Fix login expiry', 'Why do sessions expire early?'],
  ['codex', 'Rebuild search', 'Rebuild the search page'],
  ['claude', 'Reconcile invoices that were issued twice in the March migration', 'Reconcile them'],
  ['opencode', 'Tidy the Terraform modules', 'Tidy up'],
  ['shell', 'Dev server', 'for n in $(seq 80); do echo "GET /orders/$n 200"; done'],
  ['shell', 'Link checker', 'echo "3 broken links"; exit 1'],
  ['shell', 'Monitor', 'htop'],
  ['shell', '部署日志 🚀', 'ls -la ~'],
  ['codex', 'Review the refund API', 'Review it'],
  ['shell', 'Preview', 'echo Serving on port 4000'],
  ['shell', 'Database', 'exit'],
  ['shell', 'Notes', 'vim notes.md'],
  ...['Lint', 'Spell check', 'Migrate', 'Plan', 'Audit', 'Screenshots', 'Export', 'Rotate keys'].map((title) => [
    'practice',
    title,
    `echo ${title.toLowerCase()} --all`,
  ]),
];

async function crowd(app: CockpitWindow, sandbox: Sandbox) {
  const folders = FOLDERS.map((name) => sandbox.folder(name, { branch: 'main' }));
  sandbox.model.script('Why do sessions', ['They expire early: `expiresAt` is compared with seconds.']);
  sandbox.model.script('Rebuild the search page', 'hang');
  sandbox.model.script('Reconcile them', [bash('npm run reconcile -- --month 2026-03', 'Reconcile March')]);
  sandbox.model.script('Tidy up', [bash('terraform fmt -recursive')]);
  for (const [index, [agent, title, prompt]] of SESSIONS.entries())
    await camera(app, sandbox).start(agent, folders[index % folders.length], title, prompt);
  await expect(app.rail.locator('.session-row')).toHaveCount(20);
  await expect(app.cards).toHaveCount(10);
}

async function byKeyboard(app: CockpitWindow, shoot: (name: string) => Promise<void>) {
  const { keyboard } = app.page;
  async function choose(words: string) {
    await app.shortcut('K');
    await keyboard.type(words);
    await keyboard.press('Enter');
    await expect(app.dialog).toBeHidden();
  }
  await choose('Fix login');
  await expect(app.screen).toContainText('They expire early');
  await app.message('Add a test for it');
  await app.shortcut('G');
  await expect(app.panels).not.toHaveAccessibleName('Fix login expiry');
  await app.shortcut('J');
  await keyboard.press('ArrowDown');
  await shoot('inbox');
  const waiting = await app.cards.count();
  await expect(app.inbox.locator('.card:focus [aria-disabled="true"]')).toHaveCount(0);
  await keyboard.press('d');
  await expect(app.cards).toHaveCount(waiting - 1);
  await app.shortcut('P');
  await keyboard.type('shop');
  await keyboard.press('ArrowDown');
  await keyboard.press('ArrowDown');
  await keyboard.press('Shift+F10');
  await shoot('rail');
  await keyboard.press('Escape');
  await app.shortcut('P');
  await keyboard.press('Escape');
  await app.shortcut('D');
  await keyboard.press('ArrowRight');
  await keyboard.press('ArrowDown');
  await shoot('overview');
  await keyboard.press('Enter');
  await expect(app.panels).toHaveCount(1);
}

async function byMouse(app: CockpitWindow, shoot: (name: string) => Promise<void>) {
  await app.row('Fix login expiry').click();
  for (const title of ['Dev server', 'Tidy the Terraform modules', 'Monitor'])
    await app.chooseFromMenu(title, 'Open beside');
  await expect(app.panels).toHaveCount(4);
  for (const panel of await app.panels.all()) await expect(panel).toBeInViewport({ ratio: 0.95 });
  await shoot('panels');
  const waiting = await app.cards.count();
  for (const card of [app.cards.nth(-1), app.cards.nth(-2)]) await card.getByRole('checkbox').check();
  await shoot('selected');
  await app.inbox.getByRole('button', { name: /^Allow 2/ }).click();
  await expect(app.cards).toHaveCount(waiting - 2);
  for (const left of [3, 2, 1]) {
    await app.panels.last().getByRole('button', { name: 'Close panel' }).click();
    await expect(app.panels).toHaveCount(left);
  }
}

test('twenty mixed sessions, by keyboard alone and by mouse alone', async ({ app, sandbox }) => {
  test.slow();
  const { shoot, resize } = camera(app, sandbox);
  await crowd(app, sandbox);
  for (const [width, height] of [
    [1024, 700],
    [2560, 1440],
  ]) {
    await resize(width, height);
    await byKeyboard(app, (name) => shoot(`crowd-${width}-${name}`));
    await byMouse(app, (name) => shoot(`crowd-${width}-${name}`));
  }
});
