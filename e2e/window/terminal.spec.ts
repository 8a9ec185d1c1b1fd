import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere, type Sandbox } from '../support/sandbox';
import { desktopOnly, expect, test, type CockpitWindow } from '../support/window';

async function shell(app: CockpitWindow, sandbox: Sandbox) {
  const project = sandbox.folder();
  await app.addFolder(project);
  await app.startSession('Shell');
  return project;
}

/** Runs `before`, then keeps every byte that reaches the terminal's program. */
async function record(app: CockpitWindow, project: string, before: string) {
  await app.enter(`stty -icanon -echo -icrnl; ${before}; cat > got`);
  const got = () => readIfThere(project, 'got');
  await expect.poll(got).toBe('');
  return got;
}

const rowWith = (app: CockpitWindow, text: RegExp) => app.screen.locator('> div').filter({ hasText: text });

/** A point near the start of the row that holds the text. */
async function pointAt(app: CockpitWindow, text: RegExp): Promise<[number, number]> {
  let box = null as { x: number; y: number } | null;
  await expect.poll(async () => (box = await rowWith(app, text).boundingBox())).not.toBeNull();
  return [box!.x + 4, box!.y + 8];
}

const clipboard = (app: CockpitWindow) =>
  app.isDesktop
    ? app.electron.evaluate((electron) => electron.clipboard.readText())
    : app.page.evaluate(() => navigator.clipboard.readText());

test('Korean and ASCII composed during output arrive as the exact bytes', async ({ app, sandbox }) => {
  const project = await shell(app, sandbox);
  const got = await record(app, project, '(while :; do echo tick $((++n)); sleep 0.01; done &)');
  const input = await app.page.context().newCDPSession(app.page);
  async function compose(...steps: string[]) {
    for (const text of steps) {
      await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Process', windowsVirtualKeyCode: 229 });
      await input.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 });
      await expect(app.page.locator('.composition-view.active')).toContainText(text);
    }
    await input.send('Input.insertText', { text: steps.at(-1)! });
  }
  await compose('ㅎ', '하', '한');
  await compose('ㄱ', '그', '글');
  await app.page.keyboard.type(' ab1');
  await compose('ㅁ', '마', '말');
  await app.page.keyboard.type('.');
  await expect.poll(got).toBe('한글 ab1말.');
});

test('after a restart, a program still gets the mouse, and 200 pasted lines as one paste', async ({ app, sandbox }) => {
  const project = await shell(app, sandbox);
  const got = await record(app, project, String.raw`clear; printf 'top\033[?1000h\033[?1006h\033[?2004h'`);
  await app.close('kill');
  await app.open();
  await app.page.mouse.click(...(await pointAt(app, /^top/)));
  const click = '\x1b[<0;1;1M\x1b[<0;1;1m';
  await expect.poll(got).toBe(click);

  const lines = Array.from({ length: 200 }, (_line, n) => `line ${n}`);
  await app.page.evaluate((text) => navigator.clipboard.writeText(text), lines.join('\r\n'));
  await app.shortcut('V');
  await expect.poll(got).toBe(`${click}\x1b[200~${lines.join('\r')}\x1b[201~`);
});

test('after a restart, old lines are scrolled to, copied and found, and the program gets no key', async ({
  app,
  sandbox,
}) => {
  const project = await shell(app, sandbox);
  const got = await record(app, project, "seq -f 'Row %g.' 5000");
  await app.close();
  await app.open();
  await app.page.mouse.move(...(await pointAt(app, /^Row 5000\./)));
  await expect(async () => {
    await app.page.mouse.wheel(0, -200);
    expect(await app.screen.innerText()).not.toContain('Row 5000.');
  }).toPass();

  await app.shortcut('F');
  await app.page.getByLabel('Find in the terminal').fill('row 12');
  const count = app.page.getByRole('search').getByRole('status');
  await expect(count).toHaveText('111 of 111');
  await app.page.keyboard.press('Enter');
  await expect(count).toHaveText('110 of 111');
  await app.page.getByRole('button', { name: 'Match case' }).click();
  await expect(count).toHaveText('No match');
  await app.page.getByLabel('Find in the terminal').fill('Row 12.');
  await expect(count).toHaveText('1 of 1');
  await app.page.keyboard.press('Escape');

  const [x, y] = await pointAt(app, /^Row 13\./);
  await app.page.mouse.move(x - 3, y);
  await app.page.mouse.down();
  await app.page.mouse.move(x + 300, (await pointAt(app, /^Row 15\./))[1]);
  await app.page.mouse.up();
  await app.shortcut('C');
  await expect.poll(() => clipboard(app)).toBe('Row 13.\nRow 14.\nRow 15.');
  await app.page.keyboard.type('.');
  await expect.poll(got).toBe('.');
});

test('each of 30 sessions draws, also after WebGL is lost', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  await app.addFolder(project);
  const titles = Array.from({ length: 30 }, (_title, n) => `s${n}`);
  for (const title of titles)
    await sandbox.cli(
      'session',
      'new',
      '--agent=shell',
      `--cwd=${project}`,
      `--title=${title}`,
      `--prompt=echo in ${title}.`,
    );
  // The rail draws only the rows in view.
  async function show(title: string) {
    await app.rail.getByLabel('Filter sessions').fill(title);
    await app.row(title).click();
  }
  for (const title of [...titles, 's0']) {
    await show(title);
    await expect(app.screen).toContainText(`in ${title}.`);
  }

  await sandbox.cli('preferences', 'set', '--renderer=webgl');
  await expect(app.screen).toHaveCount(0);
  await show('s1');
  await app.page
    .locator('.xterm-screen canvas:not([class])')
    .first()
    .evaluate((canvas: HTMLCanvasElement) => {
      canvas.getContext('webgl2')!.getExtension('WEBGL_lose_context')!.loseContext();
    });
  await expect(app.screen).toContainText('in s1.');
  await app.enter('echo alive-$((1+1))');
  await expect(app.screen).toContainText('alive-2');
});

test('zoom and the settings change the text, and the program is told its new size', async ({ app, sandbox }) => {
  await shell(app, sandbox);
  const { pane } = await sandbox.cli('session', 'show', '@1');
  const columns = () => Number(sandbox.tmux('display', '-p', '-t', pane.id, '#{pane_width}'));
  const usual = columns();
  await app.page.keyboard.press('ControlOrMeta+=');
  await app.page.keyboard.press('ControlOrMeta+=');
  await expect(app.screen).toHaveCSS('font-size', '15px');
  await expect.poll(columns).toBeLessThan(usual);
  await app.page.keyboard.press('ControlOrMeta+0');
  // xterm.js rounds a cell's width by the size that it has, so a fit can differ by one column.
  await expect.poll(() => Math.abs(columns() - usual)).toBeLessThanOrEqual(1);

  await sandbox.cli('preferences', 'set', '--terminal-theme=solarized-light', '--font-family=DejaVu Sans Mono');
  await expect(app.screen).toHaveCSS('font-family', /^"DejaVu Sans Mono"/);
  await expect(app.page.locator('.terminal-area')).toHaveCSS('background-color', 'rgb(253, 246, 227)');
});

test.describe('on the desktop', () => {
  desktopOnly();

  test('Ctrl+click opens an address in the browser and a file at its line', async ({ app, sandbox }) => {
    const project = await shell(app, sandbox);
    writeFileSync(join(project, 'a.ts'), 'one\ntwo\nthree\n');
    await sandbox.cli('preferences', 'set', '--editor=vim -u NONE -N -c "set ruler"');
    await app.electron.evaluate((electron) => {
      electron.shell.openExternal = async (address) => electron.clipboard.writeText(`opened ${address}`);
    });
    await app.enter('clear; echo http://localhost:9/a?b=1.; echo a.ts:3:1: error');
    async function open(row: RegExp, target: RegExp) {
      const point = await pointAt(app, row);
      await app.page.mouse.move(...point);
      await expect(app.page.locator('.xterm')).toHaveAttribute('title', target);
      await app.page.keyboard.down('ControlOrMeta');
      await app.page.mouse.click(...point);
      await app.page.keyboard.up('ControlOrMeta');
    }
    await open(/^http/, /^http/);
    await expect.poll(() => clipboard(app)).toBe('opened http://localhost:9/a?b=1');
    await open(/^a\.ts/, /project\/a\.ts/);
    await expect(app.panels.locator('h2')).toHaveText(['Shell', 'a.ts']);
    await expect(app.screen).toContainText('3,1');
  });

  test('a dropped file and a pasted image are inserted as quoted paths', async ({ app, sandbox }) => {
    const project = await shell(app, sandbox);
    const file = join(project, "it's $(a) file.txt");
    writeFileSync(file, 'dropped words\n');
    await app.page.keyboard.type('cat ');
    await app.drag('drop', [file]);
    await expect(app.screen).toContainText('file.txt');
    await app.page.keyboard.press('Enter');
    await expect(app.screen).toContainText('dropped words');

    await app.electron.evaluate(({ clipboard, nativeImage }) =>
      clipboard.writeImage(nativeImage.createFromBitmap(Buffer.alloc(16, 255), { width: 2, height: 2 })),
    );
    await app.page.keyboard.type('cp ');
    await app.shortcut('V');
    await expect(app.screen).toContainText('.png');
    await app.enter('copy; echo copied-$?');
    await expect(app.screen).toContainText('copied-0');
    expect(readFileSync(join(project, 'copy'), 'latin1')).toMatch(/^\x89PNG/);
  });
});
