import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectToCockpit } from '../../main/foundation/api/connect';
import { dataFolder } from '../../main/foundation/files/data-folder';
import { repository } from '../support/repository';
import { expect, test } from '../support/window';

test('a stored layout puts a session’s changes beside its terminal, and an unknown kind can be closed', async ({
  app,
  sandbox,
}) => {
  const project = repository(sandbox).path;
  writeFileSync(join(project, 'notes.txt'), 'hello\n');
  const { id } = await sandbox.cli('session', 'new', '--agent=shell', `--cwd=${project}`, '--title=work');
  const layout = { panels: [id, `changes/${id}`, `unheard-of/${id}`], sizes: [40, 35, 25], focused: id };
  const { client, close } = await connectToCockpit(dataFolder(sandbox.env));
  await client.call('preferences.set', { layout });
  close();
  await app.page.reload();

  await expect(app.panels.last().getByRole('region', { name: 'notes.txt' })).toContainText('hello');
  await expect(app.screen).toContainText(/[$#] /);
  await app.enter('echo more > other.txt');
  await expect(app.panels.last().getByRole('region', { name: 'other.txt' })).toContainText('more');

  const failure = app.page.getByRole('alert').filter({ hasText: 'No feature registers “unheard-of”' });
  await failure.getByRole('button', { name: 'Close panel' }).click();
  await expect(failure).toBeHidden();
  await app.chooseFromMenu('work', 'Archive');
  await app.dialog.getByRole('button', { name: 'Stop and archive' }).click();
  await expect(app.panels).toHaveCount(0);
});
