import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readlinkSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { desktopEnvironment, ELECTRON } from '../support/desktop';
import { readIfThere } from '../support/sandbox';
import { desktopOnly, ELECTRON_ARGS, expect, test } from '../support/window';

test.describe('the desktop app', () => {
  desktopOnly();

  test('gives its page nothing but the bridge, and checks what comes over it', async ({ app }) => {
    const seen = await app.page.evaluate(async () => {
      const { wheelhouse, ...globals } = window as never as Record<string, never>;
      const script = Object.assign(document.createElement('script'), { textContent: 'window.injected = true' });
      document.head.append(script);
      const file = await fetch('wheelhouse://app/..%2Fmain%2Fcli.js').then(
        ({ ok }) => ok,
        () => false,
      );
      return {
        bridge: Object.keys(wheelhouse),
        node: ['require', 'process'].filter((name) => name in globals),
        injected: 'injected' in window,
        popup: open('about:blank'),
        file,
      };
    });
    expect(seen).toEqual({
      bridge: [
        'send',
        'onMessage',
        'whenStarted',
        'pickFolders',
        'pathOf',
        'setWaiting',
        'showWindow',
        'bounceDock',
        'quit',
        'showMenu',
        'onAction',
        'offerCommand',
        'freeMemory',
      ],
      node: [],
      injected: false,
      popup: null,
      file: false,
    });

    const refusal = await app.page.evaluate(`new Promise((resolve) => {
      wheelhouse.onMessage((message) => message.id === -1 && resolve(message));
      wheelhouse.send({ type: 'call', id: -1, name: 'workspace.add', input: { dir: 5 } });
    })`);
    expect(refusal).toMatchObject({ error: { code: 'INVALID_INPUT' } });
  });

  test('reloads a page that has crashed', async ({ app }) => {
    const title = await app.electron.evaluate(async ({ BrowserWindow }) => {
      const page = BrowserWindow.getAllWindows()[0].webContents;
      const reloaded = new Promise((resolve) => page.once('did-finish-load', () => resolve(page.getTitle())));
      page.forcefullyCrashRenderer();
      return reloaded;
    });
    expect(title).toBe('Wheelhouse');
  });

  test('started a second time, says so and leaves the first alone', async ({ app, sandbox }) => {
    const { pid } = await sandbox.cli('status');
    const second = spawn(ELECTRON!, ELECTRON_ARGS, { env: desktopEnvironment(sandbox) });
    let said = '';
    second.stderr.on('data', (text) => (said += text));
    expect((await once(second, 'close'))[0]).toBe(1);
    expect(said).toContain('already running');
    expect(await sandbox.cli('serve')).toMatchObject({ error: { code: 'ALREADY_RUNNING' } });
    expect(await sandbox.cli('status')).toMatchObject({ pid });
    await app.addFolder(sandbox.folder());
  });
});

test.describe('a browser', () => {
  test.use({ inBrowser: true });

  test('does the main job, survives a reload, and says when the cockpit has gone', async ({ app, sandbox }) => {
    const project = sandbox.folder();
    await app.addFolder(project);
    await app.startSession('Practice agent');
    await app.enter('echo ran >> log');
    expect(app.page.url()).not.toContain('token');
    await app.page.reload();
    await app.cards.getByRole('button', { name: 'Allow' }).click();
    await expect.poll(() => readIfThere(project, 'log')).toBe('ran\n');

    process.kill((await sandbox.cli('status')).pid);
    await expect(app.page.getByRole('alert')).toContainText('Wheelhouse is not running');
  });

  test('without the token is told how to get in', async ({ app }) => {
    await app.page.evaluate(() => sessionStorage.clear());
    await app.page.reload();
    await expect(app.page.getByRole('alert')).toContainText(/link is incomplete.*wheelhouse status/);
  });
});

test('the tmux client holds no descriptor of the app’s', async ({ app, sandbox }) => {
  test.skip(process.platform !== 'linux', 'Reads /proc');
  await expect(app.rail).toBeVisible();
  const folder = `/proc/${sandbox.tmux('list-clients', '-F', '#{client_pid}')}/fd`;
  const held = readdirSync(folder).map((name) => readlinkSync(`${folder}/${name}`));
  expect(held.filter((target) => !/^(\/dev\/null|socket:|pipe:)/.test(target))).toEqual([]);
});
