import { once } from 'node:events';
import { basename, join } from 'node:path';
import { _electron, chromium, expect, test as base, type ElectronApplication, type Page } from '@playwright/test';
import { desktopEnvironment, ELECTRON, ROOT_FLAGS } from './desktop';
import { launchPackaged, PACKAGED, preparePackaged } from './packaged';
import { createSandbox, ROOT, type Sandbox } from './sandbox';
import { serve } from './serve';

export const ELECTRON_ARGS = [ROOT, ...ROOT_FLAGS];

interface Running {
  page: Page;
  electron?: ElectronApplication;
  quit(): Promise<void>;
  kill(): Promise<void>;
}

async function launchDesktop(sandbox: Sandbox): Promise<Running> {
  const env = desktopEnvironment(sandbox);
  const electron = await _electron.launch({ executablePath: ELECTRON, args: ELECTRON_ARGS, env, colorScheme: null });
  const main = electron.process();
  const exited = once(main, 'exit');
  return {
    page: await electron.firstWindow(),
    electron,
    quit: () => electron.close(),
    async kill() {
      main.kill('SIGKILL');
      await exited;
    },
  };
}

async function launchBrowser(sandbox: Sandbox): Promise<Running> {
  const server = await serve(sandbox);
  const browser = await chromium.launch({ executablePath: process.env.TEST_CHROMIUM });
  const page = await browser.newPage({
    viewport: { width: 1440, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  await page.goto(server.url);
  const end = (signal: NodeJS.Signals) => server.stop(signal).then(() => browser.close());
  return { page, quit: () => end('SIGTERM'), kill: () => end('SIGKILL') };
}

/** The cockpit as an operator meets it: in Electron, or in Chromium against `serve`. */
export class CockpitWindow {
  #running: Running | undefined;
  readonly pageErrors: string[] = [];

  constructor(
    private readonly sandbox: Sandbox,
    readonly isDesktop: boolean,
  ) {}

  get page() {
    return this.#running!.page;
  }
  get electron() {
    return this.#running!.electron!;
  }
  get rail() {
    return this.page.getByRole('navigation', { name: 'Sessions' });
  }
  get inbox() {
    return this.page.getByRole('complementary', { name: 'Inbox' });
  }
  /** Those that wait for an answer. */
  get cards() {
    return this.inbox.locator('.card[data-waiting="true"]:not(.outcome)');
  }
  get outcomes() {
    return this.inbox.locator('.outcome[data-waiting="true"]');
  }
  get recent() {
    return this.inbox.getByRole('region', { name: 'Recent' });
  }
  get starting() {
    return this.page.getByText('Checking sessions…');
  }
  get panels() {
    return this.page.locator('.panel');
  }
  get dialog() {
    return this.page.getByRole('dialog');
  }
  /** The rows of the focused panel's terminal. */
  get screen() {
    return this.page.locator('.panel[data-focused="true"] .xterm-rows');
  }
  row(title: string) {
    return this.rail.locator('.session-row').filter({ has: this.page.getByText(title, { exact: true }) });
  }

  /** With `whileStarting`, it does not wait until the sessions have been checked. */
  async open({ whileStarting = false } = {}) {
    this.#running = await (PACKAGED ? launchPackaged : this.isDesktop ? launchDesktop : launchBrowser)(this.sandbox);
    this.page.on('pageerror', (error) => this.pageErrors.push(error.message));
    await expect(this.rail).toBeVisible();
    if (!whileStarting) await expect(this.starting).toHaveCount(0);
  }

  async close(how: 'quit' | 'kill' = 'quit') {
    const running = this.#running;
    this.#running = undefined;
    await running?.[how]();
  }

  async drag(type: 'dragOver' | 'drop', paths: string[]) {
    const input = await this.page.context().newCDPSession(this.page);
    const event = { x: 700, y: 400, data: { items: [], files: paths, dragOperationsMask: 1 } };
    for (const step of ['dragEnter', 'dragOver', type] as const)
      await input.send('Input.dispatchDragEvent', { type: step, ...event });
  }

  /** Drops the folder, or types its path where a page cannot learn it from a drop. */
  async addFolder(path: string) {
    if (this.isDesktop) {
      await this.drag('drop', [path]);
    } else {
      await this.rail.getByRole('button', { name: 'Add a folder…' }).click();
      await this.dialog.getByRole('textbox').fill(path);
      await this.page.keyboard.press('Enter');
    }
    await expect(this.page.getByRole('region', { name: `Workspace ${basename(path)}` })).toBeVisible();
  }

  async startSession(agent: string, title = '') {
    await this.rail.getByRole('button', { name: 'New session…' }).click();
    await this.submitNewSession(agent, title);
  }

  /** One of the small choices beside the new session's prompt. */
  picker(label: string) {
    return this.dialog.getByRole('button', { name: new RegExp(`^${label}: `) });
  }

  async pick(label: string, choice: string) {
    await this.picker(label).click();
    await this.page.getByRole('menuitemradio', { name: new RegExp(`^${choice}`) }).click();
    await expect(this.dialog.getByLabel('Prompt')).toBeFocused();
  }

  /** Fills in one of the fields that the new-session dialog keeps out of the way. */
  async fillOption(label: string, text: string) {
    const more = this.dialog.getByRole('button', { name: 'More options' });
    if ((await more.getAttribute('aria-expanded')) === 'false') await more.click();
    await this.dialog.getByLabel(label, { exact: true }).fill(text);
  }

  async submitNewSession(agent: string, title = '') {
    await this.pick('Agent', agent);
    if (title) await this.fillOption('Title', title);
    await this.dialog.getByRole('button', { name: 'Start' }).click();
    await expect(this.dialog).toBeHidden();
    const ready = {
      'Claude Code': /mode on|Trust this folder/,
      Codex: /Ask Codex/,
      'Practice agent': /❯/,
      Shell: /[$#] /,
    }[agent]!;
    await expect(this.screen).toContainText(ready);
  }

  /** Types a line into the terminal that has the keyboard, and presses Enter once it shows. */
  async enter(text: string) {
    await this.page.keyboard.type(text);
    await expect(this.screen).toContainText(text.slice(-20));
    await this.page.keyboard.press('Enter');
  }

  /** Sends a message from the focused panel's composer. */
  async message(text: string) {
    await this.shortcut('E');
    await this.page.keyboard.type(text);
    await this.page.keyboard.press('Enter');
    await expect(this.page.locator('.composer textarea:focus')).toHaveValue('');
  }

  shortcut(key: string) {
    return this.page.keyboard.press(`${process.platform === 'darwin' ? 'Meta' : 'Control+Shift'}+${key}`);
  }

  /** Chooses from the menu of the oldest card. */
  async chooseFromCard(item: string) {
    await this.cards.first().getByRole('button', { name: 'More', exact: true }).click();
    await this.page.getByRole('menuitem', { name: item }).click();
  }

  /** Gives the path of the file that `start` saves. */
  async download(start: () => Promise<void>) {
    if (!this.isDesktop) return (await Promise.all([this.page.waitForEvent('download'), start()]))[0].path();
    const path = join(this.sandbox.home, 'download');
    const saved = this.electron.evaluate(
      ({ session }, to) =>
        new Promise((done) =>
          session.defaultSession.once('will-download', (_event, item) => item.once('done', done).setSavePath(to)),
        ).then(() => true),
      path,
    );
    await Promise.all([saved, start()]);
    return path;
  }

  async chooseFromMenu(title: string, item: string) {
    await this.row(title).click({ button: 'right' });
    await this.page.getByRole('menuitem', { name: item }).click();
  }
}

export const test = base.extend<{ sandbox: Sandbox; app: CockpitWindow; inBrowser: boolean }>({
  inBrowser: [!ELECTRON && !PACKAGED, { option: true }],
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async sandbox({}, use, testInfo) {
    const sandbox = await createSandbox();
    if (PACKAGED) preparePackaged(sandbox);
    await use(sandbox);
    if (testInfo.status !== testInfo.expectedStatus) sandbox.keep(testInfo.outputPath('home'));
    await sandbox.dispose();
  },
  async app({ sandbox, inBrowser }, use, testInfo) {
    const app = new CockpitWindow(sandbox, !inBrowser);
    await app.open();
    await use(app);
    if (testInfo.status === 'failed') await app.page.screenshot({ path: testInfo.outputPath('window.png') });
    await app.close();
    expect(app.pageErrors).toEqual([]);
  },
});

/** Call inside a `describe`, or at the top of a file. */
export const desktopOnly = () => test.skip(!ELECTRON, 'Needs Electron, whose binary cannot be had here');

export { expect };
