import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/window';

test('a profile with no login says so where it is picked, until it is checked again', async ({ app, sandbox }) => {
  const configHome = join(sandbox.home, 'work');
  mkdirSync(configHome);
  await sandbox.cli('profile', 'add', 'work', '--agent', 'codex', '--config-home', configHome);
  await app.addFolder(sandbox.folder());
  await app.rail.getByRole('button', { name: 'New session…' }).click();
  await app.pick('Agent', 'work Logged out');
  const notice = app.dialog.getByRole('status').filter({ hasText: 'work: logged out' });
  await expect(notice).toContainText('log in there');
  await expect(app.dialog.getByRole('button', { name: 'Start' })).toBeEnabled();
  writeFileSync(join(configHome, 'auth.json'), '{"OPENAI_API_KEY":"dummy"}');
  await notice.getByRole('button', { name: 'Check again' }).click();
  await expect(notice).toBeHidden();
});
