import { readdirSync } from 'node:fs';
import type { Sandbox } from '../support/sandbox';
import { type CockpitWindow, expect, test } from '../support/window';

async function raise(app: CockpitWindow, sandbox: Sandbox, commands: string[]) {
  const project = sandbox.folder();
  for (const [index, command] of commands.entries()) {
    await sandbox.cli('session', 'new', '--agent', 'practice', '--cwd', project, '--prompt', command);
    await expect(app.queue.getByRole('button', { name: 'Allow' })).toHaveCount(index + 1);
    expect(await app.queue.getByRole('article').count()).toBe(index + 1);
  }
  return project;
}

test('clicks that go on after an Allow never reach the next card', async ({ app, sandbox }) => {
  const project = await raise(app, sandbox, ['touch one', 'touch two', 'touch three']);
  const allow = app.cards.nth(1).getByRole('button', { name: 'Allow' });
  const third = await app.cards.nth(2).boundingBox();
  const { x, y } = (await allow.boundingBox())!;
  await allow.dblclick();
  await expect(app.queue.getByRole('status')).toHaveText('Allowed');
  await app.page.mouse.click(x + 5, y + 5);
  expect(await app.cards.last().boundingBox()).toEqual(third);

  await app.page.mouse.move(0, 0);
  await expect(app.recent).toContainText('touch two');
  await expect.poll(() => readdirSync(project)).toEqual(['two']);
  expect(await sandbox.cli('approval', 'list')).toMatchObject([{ summary: 'touch one' }, { summary: 'touch three' }]);
});

test('a card ignores a click in the instant that it arrives', async ({ app, sandbox }) => {
  await app.page.evaluate(() => {
    const arrivals = new MutationObserver(() => {
      const allow = document.querySelector<HTMLElement>('.card .primary');
      if (!allow) return;
      arrivals.disconnect();
      allow.click();
    });
    arrivals.observe(document.body, { childList: true, subtree: true });
  });
  await raise(app, sandbox, ['touch made']);
  await app.cards.getByRole('button', { name: 'Deny' }).click();
  await expect(app.recent).toContainText('Denied');
});

test('the queue works by keyboard, with a reason', async ({ app, sandbox }) => {
  await raise(app, sandbox, ['touch one', 'touch two']);
  await expect(app.cards.last().getByRole('button', { name: 'Deny' })).toBeEnabled();
  await app.shortcut('J');
  await app.page.keyboard.press('ArrowDown');
  await app.page.keyboard.press('r');
  await app.page.keyboard.type('a bad idea');
  await app.page.keyboard.press('Enter');
  await expect(app.cards).toHaveCount(1);
  await expect(app.cards).toBeFocused();
  expect(await sandbox.cli('approval', 'list', '--all')).toMatchObject([
    { state: 'pending' },
    { decision: 'deny', reason: 'a bad idea' },
  ]);
});

test('a long command says that there is more, and hides no character', async ({ app, sandbox }) => {
  await raise(app, sandbox, [`echo <b>safe</b>\u202e${'\n'.repeat(40)}rm -rf precious`]);
  await expect(app.cards).toContainText('echo <b>safe</b>⟨U+202E⟩');
  await app.cards.getByRole('button', { name: 'There is more: show all 41 lines' }).click();
  expect(await app.cards.locator('pre').evaluate((text) => text.scrollHeight - text.clientHeight)).toBe(0);
  await expect(app.cards).toContainText('rm -rf precious');
});
