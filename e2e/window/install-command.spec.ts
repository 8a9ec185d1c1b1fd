import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere } from '../support/sandbox';
import { desktopOnly, expect, test } from '../support/window';

desktopOnly();

test('the command is installed and removed after asking, and never over a file of the user’s', async ({
  app,
  sandbox,
}) => {
  const command = join(sandbox.home, '.local/bin/wheelhouse');
  /** Chooses the palette's entry, presses a button of the system's dialog, and gives what that said. */
  async function choose(button: string) {
    const dialog = await app.electron.evaluateHandle(({ dialog }, label) => {
      return {
        said: new Promise((heard) =>
          Object.assign(dialog, {
            async showMessageBox({ message, detail, buttons = ['OK'] }: Electron.MessageBoxOptions) {
              heard(`${message} ${detail}`);
              return { response: buttons.indexOf(label) };
            },
          }),
        ),
      };
    }, button);
    await app.shortcut('K');
    await app.page.getByRole('option', { name: 'Install or remove the wheelhouse command' }).click();
    await expect(app.dialog).toBeHidden();
    return dialog.evaluate(({ said }) => said);
  }

  expect(await choose('Cancel')).toContain(`This adds ${command}`);
  // Still on offer, so Cancel changed nothing.
  expect(await choose('Install')).toContain('is not on your PATH');
  await expect.poll(() => existsSync(command)).toBe(true);
  const env = { HOME: sandbox.home };
  expect(JSON.parse(execFileSync(command, ['--json', 'status'], { env, encoding: 'utf8' })).home).toBe(sandbox.data);

  expect(await choose('Remove')).toContain('is installed');
  await expect.poll(() => existsSync(command)).toBe(false);

  writeFileSync(command, 'mine');
  expect(await choose('OK')).toContain('was left as it is');
  expect(readIfThere(command)).toBe('mine');
});
