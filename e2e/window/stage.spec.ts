import type { Locator } from '@playwright/test';
import type { Sandbox } from '../support/sandbox';
import { expect, test, type CockpitWindow } from '../support/window';

async function shells(app: CockpitWindow, sandbox: Sandbox, ...titles: string[]) {
  await app.addFolder(sandbox.folder());
  for (const title of titles) await app.startSession('Shell', title);
}

test('panels are split and reordered by dragging, and one can be maximised', async ({ app, sandbox }) => {
  await shells(app, sandbox, 'c', 'b', 'a');
  const panel = (title: string) => app.panels.and(app.page.getByLabel(title, { exact: true }));
  const { mouse } = app.page;
  async function drag(source: Locator, onto: string, [across, down]: number[], side: string) {
    const { x, y, width, height } = (await panel(onto).boundingBox())!;
    await source.hover();
    await mouse.down();
    await expect(async () => {
      await mouse.move(x + width * across + 2, y + height * down);
      await mouse.move(x + width * across, y + height * down);
      expect(await panel(onto).locator('.drop-target').getAttribute('data-side')).toBe(side);
    }).toPass();
    await mouse.up();
  }
  const titles = () => app.panels.locator('h2:visible');
  await drag(app.row('b'), 'a', [0.1, 0.5], 'left');
  await expect(titles()).toHaveText(['b', 'a']);
  await drag(app.row('c'), 'b', [0.5, 0.9], 'below');
  await expect(titles()).toHaveText(['b', 'c', 'a']);
  await drag(panel('a').locator('h2'), 'b', [0.5, 0.5], 'instead');
  await expect(titles()).toHaveText(['a', 'c', 'b']);

  // Keys follow the session, wherever its panel went.
  await panel('c').locator('.xterm').click();
  await app.enter('echo typed-in-c');
  await app.shortcut('B');
  await expect(titles()).toHaveText(['c']);
  await app.shortcut('B');
  await expect(titles()).toHaveText(['a', 'c', 'b']);
  await expect.poll(() => sandbox.cli('search', 'typed-in-c')).toMatchObject([{ sessionTitle: 'c' }]);

  await app.close();
  await app.open();
  await expect(titles()).toHaveText(['a', 'c', 'b']);
  const [above, below] = [(await panel('a').boundingBox())!, (await panel('c').boundingBox())!];
  expect([below.x, below.y > above.y]).toEqual([above.x, true]);
});

test('the overview shows every session as it prints, and leads to one by keyboard', async ({ app, sandbox }) => {
  await shells(app, sandbox, 'first', 'second', 'third');
  await app.shortcut('D');
  const tiles = app.page.getByRole('region', { name: 'Overview' }).locator('.tile');
  await expect(tiles).toHaveText([/^first.*[$#]/s, /^second.*[$#]/s, /^third.*[$#]/s]);
  await expect(app.page.locator('.xterm')).toHaveCount(0);
  await sandbox.cli('session', 'type', '@2', 'echo "<b>$((1+1))</b>"\r');
  await expect(tiles.nth(1)).toContainText('<b>2</b>');
  await app.page.keyboard.press('ArrowRight');
  await app.page.keyboard.press('Enter');
  await expect(app.panels.locator('h2')).toHaveText(['second']);
  await app.enter('true');
});

test('the palette finds a line of an archived terminal and a prompt, and jumps to each', async ({ app, sandbox }) => {
  await shells(app, sandbox, 'old build');
  await app.enter('seq 200; echo 错误: \\"$((1+1)) quokkas\\" missing; seq 300; exit');
  await expect(app.panels).toContainText('exit code 0');
  await app.panels.getByRole('button', { name: 'Archive' }).click();
  await app.startSession('Practice agent');
  await app.message('echo wombat');
  await expect(app.cards).toHaveCount(1);

  async function choose(query: string, hit: RegExp) {
    await app.shortcut('K');
    await app.page.keyboard.type(query);
    await app.page
      .getByRole('group', { name: 'Found in sessions' })
      .getByRole('option')
      .filter({ hasText: hit })
      .click();
  }
  await choose('错误 "2 quok', /Terminal · old build · archived/);
  await expect(app.panels.locator('h2')).toHaveText(['old build']);
  await expect(app.screen).toContainText('2 quokkas');
  await expect(app.page.getByRole('search').getByRole('status')).toHaveText('1 of 1');

  await choose('wombat', /Prompt/);
  await expect(app.dialog.locator('.match')).toHaveText('wombat');
});
