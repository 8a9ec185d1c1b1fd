import { expect, test } from '../support/window';

test('a profile is replaced or removed only after asking', async ({ app, sandbox }) => {
  await sandbox.cli('profile', 'add', 'work', '--agent=claude', '--notes=The first');
  const button = (name: string | RegExp) => app.dialog.getByRole('button', { name });
  await app.rail.getByRole('button', { name: 'Settings…' }).click();
  await app.dialog.getByRole('tab', { name: 'Agents' }).click();
  await button('Add…').click();
  await app.dialog.getByLabel('Notes').fill('The second');
  await app.dialog.getByLabel('Name', { exact: true }).fill('work');
  await app.page.keyboard.press('Enter');
  await expect(app.dialog).toContainText('already a profile named “work”');
  expect(await sandbox.cli('profile', 'list')).toMatchObject([{ notes: 'The first' }]);
  await button('Replace it').click();
  await expect.poll(() => sandbox.cli('profile', 'list')).toMatchObject([{ notes: 'The second' }]);

  await button(/^Remove/).click();
  await button('Cancel').click();
  await button(/^Remove/).click();
  await expect(app.dialog).toContainText('Remove the profile “work”?');
  expect(await sandbox.cli('profile', 'list')).toHaveLength(1);
  await button('Remove').click();
  await expect.poll(() => sandbox.cli('profile', 'list')).toEqual([]);
});

test('a rule is removed only after asking', async ({ app, sandbox }) => {
  await sandbox.cli('rule', 'add', `--cwd=${sandbox.folder()}`, '--ask', '--', 'npm', 'publish');
  await app.inbox.getByRole('button', { name: 'Rules…' }).click();
  await app.dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(app.dialog).toContainText(/Remove this rule\?.*npm publish/);
  expect(await sandbox.cli('rule', 'list')).toHaveLength(1);
  await app.dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(app.dialog).toContainText('New rule');
  expect(await sandbox.cli('rule', 'list')).toEqual([]);
});

test('Stop, Archive and Release name the queued messages that they would cancel', async ({ app, sandbox }) => {
  sandbox.model.script('work hard', 'hang');
  const pane = sandbox.userTmux('new-session', '-dP', '-F', '#{pane_id}', '-x', '110', '-c', sandbox.folder());
  sandbox.userTmux('send-keys', '-t', pane, 'claude', 'Enter');
  await expect.poll(() => sandbox.cli('session', 'discover')).toMatchObject([{ identity: { outcome: 'verified' } }]);
  const { id } = await sandbox.cli('session', 'adopt', pane);
  await sandbox.cli('session', 'rename', id, 'Busy');
  for (const text of ['work hard', 'then this', 'and that']) await sandbox.cli('send', id, text);
  const states = async () => (await sandbox.cli('turn', 'list', id)).map(({ state }: { state: string }) => state);
  await expect.poll(states).toEqual(['working', 'queued', 'queued']);

  for (const item of ['Stop', 'Archive', 'Release']) {
    await app.chooseFromMenu('Busy', item);
    await expect(app.dialog).toContainText(/2 queued messages.*then this.*and that/);
    await app.dialog.getByRole('button', { name: item === 'Release' ? item : 'Cancel' }).click();
  }
  await expect.poll(states).toEqual(['closed', 'cancelled', 'cancelled']);
});

test('removing a workspace names its schedule, and pauses it', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  const schedule = (name: string, cwd: string) =>
    sandbox.cli('schedule', 'create', `--name=${name}`, '--every=1h', '--agent=practice', `--cwd=${cwd}`, 'ls');
  await schedule('Nightly', sandbox.folder('project/sub'));
  await schedule('Elsewhere', sandbox.folder('other'));
  await app.rail.getByText('project', { exact: true }).hover();
  await app.rail.getByRole('button', { name: 'Actions for project' }).click();
  await app.page.getByRole('menuitem', { name: 'Remove workspace' }).click();
  await expect(app.dialog).toContainText('Nightly');
  await expect(app.dialog).not.toContainText('Elsewhere');
  await app.dialog.getByRole('button', { name: 'Remove workspace' }).click();
  await expect(app.dialog).toBeHidden();
  expect(await sandbox.cli('schedule', 'show', 'Nightly')).toMatchObject({ nextAt: null });
  expect(await sandbox.cli('schedule', 'show', 'Elsewhere')).toMatchObject({ nextAt: expect.any(Number) });
});
