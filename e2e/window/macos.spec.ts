// What is there for macOS, as far as Linux can show it.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere, TMUX } from '../support/sandbox';
import { canMount } from '../support/small-disk';
import { expect, test } from '../support/window';

test('Option and Command with arrows and Backspace edit a line', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  await app.addFolder(project);
  await app.startSession('Shell');
  await app.enter('stty raw -echo; echo ready-$((1+1)); cat > got');
  await expect(app.screen).toContainText('ready-2');
  await app.page.addInitScript(() => Object.defineProperty(navigator, 'userAgent', { value: 'Macintosh' }));
  await app.page.reload();
  await app.screen.getByText('ready-2').click({ force: true });
  for (const key of ['Alt', 'Meta'].flatMap((held) =>
    ['ArrowLeft', 'ArrowRight', 'Backspace'].map((key) => `${held}+${key}`),
  ))
    await app.page.keyboard.press(key);
  await app.page.keyboard.press('Shift+Alt+ArrowLeft');
  await expect.poll(() => readIfThere(project, 'got')).toBe('\x1bb\x1bf\x1b\x7f\x01\x05\x15\x1b[1;4D');
});

test('a tmux server that cannot read a workspace is restarted, and its sessions resumed', async ({ app, sandbox }) => {
  test.skip(!canMount, 'It hides a folder with a mount.');
  const [project, hidden] = [sandbox.folder(), sandbox.folder("Documents/it's #{1}")];
  const tmux = join(sandbox.home, 'tmux');
  const hide = `unshare --mount sh -c 'mount -t tmpfs none ${sandbox.home}/Documents; exec "$@"' sh`;
  writeFileSync(tmux, `#!/bin/sh\n[ -e "$0.lost" ] && exec ${hide} ${TMUX} "$@"\nexec ${TMUX} "$@"\n`, { mode: 0o755 });
  writeFileSync(`${tmux}.lost`, '');
  await app.close();
  sandbox.env.WHEELHOUSE_TMUX = tmux;
  await app.open();
  rmSync(`${tmux}.lost`);
  await app.addFolder(project);
  await app.startSession('Claude Code');
  await app.message('hello');
  await expect(app.screen).toContainText('Done.');
  const before = await sandbox.cli('session', 'show', 'only');
  expect(await sandbox.cli('session', 'lost-access')).toEqual([]);

  await sandbox.cli('workspace', 'add', hidden);
  expect(await sandbox.cli('session', 'lost-access')).toEqual([hidden]);
  await app.rail.getByRole('button', { name: 'Restart…' }).click();
  await expect(app.dialog).toContainText(hidden);
  await app.dialog.getByRole('button', { name: 'Restart and resume all' }).click();
  await expect
    .poll(() => sandbox.cli('session', 'show', 'only'))
    .toMatchObject({
      process: 'live',
      identity: { outcome: 'verified', nativeId: before.identity.nativeId },
      pane: expect.not.objectContaining({ pid: before.pane.pid }),
    });
  // While the dialog is open, the rail has no buttons to be found.
  await expect(app.dialog).toBeHidden();
  await expect(app.rail.getByRole('button', { name: 'Restart…' })).toHaveCount(0);
});
