import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ODD_ACP_AGENT } from '../support/sandbox';
import { canMount, fillDisk, mountSmallDisk } from '../support/small-disk';
import { CockpitWindow, expect, test } from '../support/window';

test('a message that could never be sent is found from its ended session', async ({ app, sandbox }) => {
  const [project, script] = [sandbox.folder(), 'until [ -e go ]; do sleep 0.02; done; echo no key >&2; exit 3'];
  await sandbox.cli('profile', 'add', 'keyless', '--agent', 'acp', '--command', 'sh', '--arg=-c', '--arg', script);
  await sandbox.cli('session', 'new', '--agent', 'keyless', '--cwd', project, '--title', 'Doomed', '--prompt', 'hello');
  await app.row('Doomed').click();
  writeFileSync(join(project, 'go'), '');
  await expect(app.panels.getByRole('button', { name: 'Archive' })).toBeVisible();
  await app.page.reload();
  await app.row('Doomed').click();
  const turn = app.dialog.getByRole('listitem');
  await app.panels.getByRole('button', { name: 'Turns', exact: true }).click();
  await expect(turn).toContainText(/hello.*It was not sent.*no key/);

  await app.dialog.getByRole('button', { name: 'Done' }).click();
  await expect(app.dialog).toBeHidden();
  await app.chooseFromMenu('Doomed', 'Turns…');
  await expect(turn.getByRole('button', { name: 'Copy' })).toBeVisible();
});

test('the window says that the disk is full for as long as it is, and saves a draft after it', async ({
  sandbox,
  inBrowser,
}) => {
  test.skip(!canMount, 'Needs the right to mount a disk');
  const unmount = mountSmallDisk(sandbox);
  const app = new CockpitWindow(sandbox, !inBrowser);
  try {
    await app.open();
    await sandbox.cli('profile', 'add', 'odd', '--agent', 'acp', '--command', process.execPath, '--arg', ODD_ACP_AGENT);
    await sandbox.cli('session', 'new', '--agent', 'odd', '--cwd', sandbox.folder(), '--prompt', 'later');
    await app.row('later').click();
    await expect(app.panels).toContainText('Working…');
    const freeDisk = fillDisk(sandbox);
    writeFileSync(join(sandbox.home, 'go'), '');
    const warning = app.page.getByRole('alert').filter({ hasText: 'has under 32 MB free' });
    await expect(warning).toBeVisible();
    const draft = 'A long message. '.repeat(50_000);
    await app.page.getByLabel('Message').fill(draft);
    await expect(app.page.getByRole('alert').filter({ hasText: 'What you typed is not saved' })).toBeVisible();

    freeDisk();
    await expect.poll(async () => (await sandbox.cli('draft', 'list'))[0]?.value.length).toBe(draft.length);
    await expect(app.page.getByRole('log')).toContainText('word word');
    await expect(warning).toBeHidden();
  } finally {
    await app.close();
    unmount();
  }
});
