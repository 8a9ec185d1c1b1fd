import { desktopOnly, expect, test, type CockpitWindow } from '../support/window';

const widths = (app: CockpitWindow) =>
  Promise.all([app.rail, app.inbox].map(async (part) => (await part.boundingBox())!.width));
const edge = (app: CockpitWindow, name: string) => app.page.getByRole('separator', { name: `Resize the ${name}` });

test('the rail and the inbox resize by drag and by key, collapse, and stay so after a restart', async ({
  app,
  sandbox,
}) => {
  const saved = async () => (await sandbox.cli('preferences', 'show')).sidebars;
  expect(await widths(app)).toEqual([232, 312]);
  await edge(app, 'rail').hover();
  const { x, y, width, height } = (await edge(app, 'rail').boundingBox())!;
  await app.page.mouse.down();
  await app.page.mouse.move(x + width / 2 + 60, y + height / 2, { steps: 3 });
  await app.page.mouse.up();
  await edge(app, 'inbox').press('ArrowLeft');
  await expect.poll(() => widths(app)).toEqual([292, 328]);

  await app.rail.getByRole('button', { name: 'Collapse the rail' }).click();
  await expect.poll(saved).toEqual({ rail: { width: 292, collapsed: true }, inbox: { width: 328, collapsed: false } });
  await app.close('kill');
  await app.open();
  expect(await widths(app)).toEqual([44, 328]);
  await app.shortcut('P');
  await expect(app.rail.getByLabel('Filter sessions')).toBeFocused();
  expect(await widths(app)).toEqual([292, 328]);

  await edge(app, 'rail').dblclick();
  await edge(app, 'inbox').press('Home');
  await edge(app, 'inbox').press('ArrowRight');
  await expect.poll(() => widths(app)).toEqual([232, 296]);
  await edge(app, 'rail').press('End');
  await edge(app, 'inbox').press('End');
  await app.page.setViewportSize({ width: 900, height: 600 });
  await expect.poll(async () => (await app.page.getByRole('main').boundingBox())!.width).toBeGreaterThan(300);
  await expect(app.inbox).toBeInViewport({ ratio: 0.99 });
});

test('a collapsed inbox counts what waits, and its key opens it at the card', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  await app.startSession('Practice agent');
  await app.shortcut('K');
  await app.page.keyboard.type('collapse inbox');
  await app.page.keyboard.press('Enter');
  await expect(app.panels.locator('.xterm textarea')).toBeFocused();
  await app.enter('echo counted');
  await expect(app.inbox.getByRole('button', { name: '1 waiting' })).toHaveText('1');
  await expect(app.cards).toHaveCount(0);

  await app.shortcut('J');
  await expect(app.cards).toBeFocused();
  await app.shortcut('I');
  await expect(app.cards).toHaveCount(0);
  await expect(app.panels.locator('.xterm textarea')).toBeFocused();
  await app.inbox.getByRole('button', { name: '1 waiting' }).click();
  await expect(app.cards).toContainText('echo counted');
});

test.describe('out of sight', () => {
  desktopOnly();
  test('a click on a notification opens a collapsed inbox at its card', async ({ app, sandbox }) => {
    await app.shortcut('I');
    await app.page.evaluate(`
      document.hasFocus = () => false;
      window.Notification = class { static permission = 'granted'; constructor() { window.shown = this; } close() {} };
      null`);
    await sandbox.cli('session', 'new', '--agent=practice', `--cwd=${sandbox.folder()}`, '--mode=ask', '--prompt=true');
    await app.page.waitForFunction(() => 'shown' in globalThis, null, { polling: 100 });
    await expect(app.cards).toHaveCount(0);
    await app.page.evaluate('shown.onclick()');
    await expect(app.cards).toBeFocused();
  });
});
