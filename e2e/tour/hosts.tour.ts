import { expect } from '../support/window';
import { addProject, connect, test } from '../support/window-hosts';
import { camera } from './camera';

test('hosts', async ({ app, sandbox, host }) => {
  const { page, shoot, start } = camera(app, sandbox);
  const build = await host(sandbox, 'build', { known: false });
  await host(sandbox, 'bare', { program: null });
  await start('shell', sandbox.folder('shop-api'), 'Dev server', 'echo Listening on port 3000');
  await connect(app, 'bare');
  await expect(app.dialog.getByRole('alert')).toBeVisible();
  await shoot('host-missing');
  await page.keyboard.press('Escape');
  await connect(app, 'build');
  await expect(app.dialog).toContainText('The authenticity of host');
  await shoot('host-question');
  await page.keyboard.type('yes\n');
  await app.dialog.getByLabel('Its path, on build').waitFor();
  await shoot('host-folder');
  await addProject(app, 'build');
  await shoot('host-workspace');
  await app.startSession('Practice agent', 'Nightly build');
  await app.enter('make release');
  await expect(app.cards).toHaveCount(1);
  await shoot('host-session');
  build.wire.down();
  await expect(app.cards).toContainText('You can answer once it is back');
  await shoot('host-away');
});
