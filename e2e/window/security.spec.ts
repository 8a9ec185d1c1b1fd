import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { ROOT } from '../support/sandbox';
import { desktopOnly, expect, test } from '../support/window';

test.describe('the desktop app', () => {
  desktopOnly();

  test('keeps its page isolated, in place and without permissions, and opens only web addresses', async ({ app }) => {
    const requests: string[] = [];
    const server = createServer((request, response) => void response.end(String(requests.push(request.url!))));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const elsewhere = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const preferences = await app.electron.evaluate(({ BrowserWindow, shell }) => {
      const seen = Object.assign(globalThis, { opened: [] as string[], navigations: [] as boolean[] });
      shell.openExternal = async (url) => void seen.opened.push(url);
      const page = BrowserWindow.getAllWindows()[0].webContents;
      page.on('will-navigate', (event) => seen.navigations.push(event.defaultPrevented));
      return (page as unknown as { getLastWebPreferences(): object }).getLastWebPreferences();
    });
    expect(preferences).toMatchObject({
      ...{ contextIsolation: true, sandbox: true, webSecurity: true },
      ...{ nodeIntegration: false, nodeIntegrationInSubFrames: false, webviewTag: false },
      ...{ allowRunningInsecureContent: false, experimentalFeatures: false },
    });

    const seen = await app.page.evaluate(async (url) => {
      for (const address of ['file:///etc/hostname', 'smb://127.0.0.1/share', `${url}link`]) open(address);
      const load = (tag: string) =>
        new Promise((resolve) => {
          document.addEventListener(
            'securitypolicyviolation',
            ({ effectiveDirective }) => resolve(effectiveDirective),
            { once: true },
          );
          document.body.append(Object.assign(document.createElement(tag), { src: url + tag }));
        });
      return {
        scheme: location.protocol,
        blocked: [await load('script'), await load('img'), await load('iframe')],
        fetched: await fetch(url).catch(() => 'refused'),
        camera: (await navigator.permissions.query({ name: 'camera' as PermissionName })).state,
        place: await new Promise((resolve) =>
          navigator.geolocation.getCurrentPosition(resolve, ({ code }) => resolve(code)),
        ),
      };
    }, elsewhere);
    expect(seen).toEqual({
      scheme: 'wheelhouse:',
      blocked: ['script-src-elem', 'img-src', 'frame-src'],
      fetched: 'refused',
      camera: 'denied',
      place: 1,
    });

    await app.page.evaluate((url) => void setTimeout(() => location.assign(url)), elsewhere);
    await expect.poll(() => app.electron.evaluate('[opened, navigations]')).toEqual([[`${elsewhere}link`], [true]]);
    expect(requests).toEqual([]);
    server.close();
  });

  test('takes no call from another window that has its bridge', async ({ app, sandbox }) => {
    const dir = sandbox.folder('from-elsewhere');
    const call = JSON.stringify({ type: 'call', name: 'workspace.add', input: { dir } });
    await app.electron.evaluate(
      async ({ BrowserWindow, ipcMain }, [preload, script]) => {
        const other = new BrowserWindow({ show: false, webPreferences: { preload } });
        await other.loadURL('about:blank');
        const arrived = new Promise((resolve) => ipcMain.once('cockpit:call', () => resolve(true)));
        await Promise.all([arrived, other.webContents.executeJavaScript(script)]);
        other.destroy();
      },
      [join(ROOT, 'dist/main/preload.cjs'), `wheelhouse.send(${call})`],
    );
    await app.addFolder(sandbox.folder('ours'));
    expect(await sandbox.cli('workspace', 'list')).toMatchObject([{ name: 'ours' }]);
  });
});

test('hostile titles, commands, file names and Markdown stay text in the window and the CLI', async ({
  app,
  sandbox,
}) => {
  const markup = '<img src=x onerror=document.title=1><b id=planted>';
  const escapes = '\x1b]0;owned\x07\x1b[2J\u202e';
  const cwd = sandbox.folder(markup, { branch: 'main' });
  writeFileSync(join(cwd, `${markup}.txt`), markup);
  const spec = `${markup} [click](javascript:document.title=1) ![picture](http://127.0.0.1:9/x.png)`;
  await sandbox.cli(
    'session',
    'new',
    '--agent',
    'practice',
    '--cwd',
    cwd,
    '--title',
    markup + escapes,
    '--prompt',
    `echo '${markup}'`,
  );
  await sandbox.cli('task', 'create', '--cwd', cwd, '--title', markup + escapes, '--spec', spec);
  const isInert = () => expect(app.page.locator('#planted, img, a[href^="javascript" i]')).toHaveCount(0);

  await expect(app.cards).toContainText(`echo '${markup}'`);
  await expect(app.rail).toContainText(markup);
  await isInert();
  await app.rail.getByRole('button', { name: 'Tasks' }).click();
  await app.page.getByRole('main').getByRole('button', { name: /T1/ }).click();
  await expect(app.page.getByRole('main')).toContainText('click');
  await isInert();
  await app.shortcut('K');
  await app.page.keyboard.type('planted');
  await expect(app.dialog.getByRole('option').filter({ hasText: 'Request' })).toContainText(markup);
  await isInert();

  for (const command of ['session list', 'session show latest', 'task list', 'task show T1', 'search owned']) {
    const { stdout } = await sandbox.run(command.split(' '));
    expect(stdout).toContain('<img');
    expect(stdout).not.toMatch(/[\x1b\x07\u202e]/);
  }
});
