import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type CockpitWindow } from '../support/window';

const press = (app: CockpitWindow, name: string) =>
  app.page.getByRole('main').getByRole('button', { name, exact: true });

/** Notes every error that shows from now on, however briefly. */
async function watchErrors({ page }: CockpitWindow) {
  await page.evaluate(`
    window.errors = new Set();
    new MutationObserver(() => document.querySelectorAll('[role="alert"]').forEach((each) => errors.add(each.textContent)))
      .observe(document.body, { childList: true, subtree: true })`);
  return () => page.evaluate('[...errors]');
}

async function run(app: CockpitWindow, command: string) {
  await app.shortcut('K');
  await app.page.keyboard.type(command);
  await app.page.keyboard.press('Enter');
}

test('a schedule is paused by a double click and removed with no false error', async ({ app, sandbox }) => {
  const flags = ['--agent=practice', `--cwd=${sandbox.folder()}`, '--every=1h', 'true'];
  expect(await sandbox.cli('schedule', 'create', '--name=Nightly', ...flags)).toHaveProperty('id');
  await run(app, 'jobs runs schedules');
  await app.page.getByRole('tab', { name: 'Schedules' }).click();
  const errors = await watchErrors(app);
  await press(app, 'Pause').dblclick({ delay: 150 });
  await expect(press(app, 'Resume')).toBeVisible();
  await press(app, 'Remove…').click();
  await app.dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(app.page.getByRole('main')).toContainText('No schedules');
  expect(await errors()).toEqual([]);
});

test('Resume takes a double click, and Resume all offers to archive what it cannot resume', async ({
  app,
  sandbox,
}) => {
  await app.addFolder(sandbox.folder());
  await app.startSession('Claude Code', 'kept');
  await sandbox.cli('send', 'only', 'hello', '--wait');
  await sandbox.cli('session', 'archive', 'only', '--stop');
  const errors = await watchErrors(app);
  await press(app, 'Resume').dblclick();
  await expect(app.rail.getByRole('region', { name: 'project' })).toContainText(/kept.*Idle/);
  expect(await errors()).toEqual([]);

  await app.close('kill');
  sandbox.tmux('kill-server');
  await expect.poll(() => sandbox.isRunning('--resume')).toBe(false);
  rmSync(join(sandbox.home, '.claude/projects'), { recursive: true });
  await app.open();
  await app.rail.getByRole('button', { name: 'Resume all' }).click();
  await expect(app.dialog).toContainText(/1 session could not be resumed.*kept.*has no record/);
  await app.dialog.getByRole('button', { name: 'Archive it' }).click();
  await expect(app.rail.getByRole('region', { name: 'Archived' })).toHaveText('Archived1');
  await expect(app.rail.getByRole('button', { name: 'Resume all' })).toHaveCount(0);
});

for (const [how, button] of Object.entries({ stop: 'Resume and retry', delete: 'Assign' })) {
  test(`after a ${how} of its session, a task’s Retry offers “${button}”`, async ({ app, sandbox }) => {
    const cwd = `--cwd=${sandbox.folder()}`;
    const session = await sandbox.cli('session', 'new', '--agent=claude', cwd, '--mode=ask');
    const { id } = await sandbox.cli('task', 'create', '--title=Tidy up', '--spec=Tidy up.', cwd);
    await sandbox.cli('task', 'assign', id, session.id, '--revision=1');
    await expect
      .poll(() => sandbox.cli('turn', 'list', session.id))
      .toContainEqual(expect.objectContaining({ state: 'completed' }));
    await sandbox.cli('session', 'stop', session.id);
    if (how === 'delete') await sandbox.cli('session', 'delete', session.id);
    await app.inbox.getByRole('button', { name: 'Retry' }).click();
    await app.dialog.getByRole('button', { name: button, exact: true }).click();
    await expect(app.dialog).toBeHidden();
    const { attempt } = await sandbox.cli('task', 'show', id);
    expect([attempt.number, attempt.sessionId === session.id]).toEqual([2, how === 'stop']);
    expect(await sandbox.cli('session', 'show', attempt.sessionId)).toMatchObject({ exitCode: null });
  });
}

test('the history is filtered by outcome and by who decided', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  await sandbox.cli('rule', 'add', '--cwd', project, '--prefix', '--', 'echo', 'ruled');
  await sandbox.cli('session', 'new', '--agent=practice', `--cwd=${project}`, '--mode=ask', '--prompt=echo ruled');
  await sandbox.cli('send', 'only', 'echo asked');
  await expect(app.cards).toContainText('echo asked');
  await app.shortcut('Y');
  const rows = app.dialog.locator('.history-row code');
  await expect(rows).toHaveText(['echo asked', 'echo ruled']);
  await app.dialog.getByLabel('Decided by').selectOption('By a rule');
  await expect(rows).toHaveText(['echo ruled']);
  await app.dialog.getByLabel('Outcome').selectOption('Waiting');
  await expect(app.dialog).toContainText('Nothing matches');
  await app.dialog.getByLabel('Decided by').selectOption('By anyone');
  await expect(rows).toHaveText(['echo asked']);
});

test('what agents draw comes from the bundled fonts, whatever the system has', async ({ app, sandbox }) => {
  writeFileSync(join(sandbox.folder(), 'marks'), '⎿⏺⏵⏸✻✽✶✢✳✔✗●◯◐■▶❯→↵⚠⧉※☐☒⠋⣿─│╭└▐▛█░⎯⎇↳∴◆⛁⛶\n');
  await sandbox.cli('preferences', 'set', '--renderer=dom');
  await app.addFolder(sandbox.folder());
  await app.startSession('Shell');
  await app.enter('cat marks');
  await expect(app.screen).toContainText('⛶');
  const devtools = await app.page.context().newCDPSession(app.page);
  await devtools.send('DOM.enable');
  await devtools.send('CSS.enable');
  async function fontsUsed() {
    const { root } = await devtools.send('DOM.getDocument');
    const { nodeIds } = await devtools.send('DOM.querySelectorAll', {
      nodeId: root.nodeId,
      selector: '.xterm-rows span',
    });
    const used = await Promise.all(nodeIds.map((nodeId) => devtools.send('CSS.getPlatformFontsForNode', { nodeId })));
    return [...new Set(used.flatMap(({ fonts }) => fonts.map(({ familyName }) => familyName)))].sort();
  }
  await expect(async () =>
    expect(await fontsUsed()).toEqual([expect.stringMatching(/^JetBrains Mono/), 'Wheelhouse Symbols']),
  ).toPass({ timeout: 15_000 });
});
