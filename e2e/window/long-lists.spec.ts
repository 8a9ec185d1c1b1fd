import { addArchived, copyRow, editStore } from '../bench/support/workload';
import { expect, test } from '../support/window';

const MOST_DRAWN = 60;

test('a long archive and history draw only what is in view, and reach their ends', async ({ app, sandbox }) => {
  const cwd = `--cwd=${sandbox.folder()}`;
  const { id } = await sandbox.cli('session', 'new', '--agent=practice', cwd, '--mode=ask', '--prompt=true');
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect(app.inbox).toContainText('Allowed');
  await app.close();
  editStore(sandbox, (db) => {
    addArchived(db, id, 350);
    const columns = { id: "'request-' || n", detail: `json_set(detail, '$.command', 'echo ' || n)` };
    copyRow(db, 'approvals', 'true', 180, columns);
  });
  await app.open();

  const archive = app.rail.getByRole('region', { name: 'Archived' });
  await expect(archive).toHaveText('Archived350');
  await archive.getByRole('button').click();
  await expect(app.row('Earlier work 1')).toBeVisible();

  // The arrow keys go past the rows that were drawn at first.
  const focused = app.rail.locator('.rail-target:focus .session-title');
  for (let row = 1; row <= 45; row++) {
    await app.page.keyboard.press('ArrowDown');
    await expect(focused).toHaveText(`Earlier work ${row}`);
  }
  await expect(focused).toBeInViewport();
  await expect(archive.getByRole('listitem').filter({ has: app.page.locator(':focus') })).toHaveAttribute(
    'aria-posinset',
    '45',
  );

  await app.rail.hover();
  await expect(async () => {
    await app.page.mouse.wheel(0, 10_000);
    await expect(app.row('Earlier work 350')).toBeInViewport({ timeout: 200 });
  }).toPass({ intervals: [0] });
  expect(await app.rail.locator('.session-row').count()).toBeLessThan(MOST_DRAWN);

  // The focused row outlasts being scrolled away.
  await app.page.keyboard.press('ArrowUp');
  await expect(focused).toHaveText('Earlier work 44');
  await expect(focused).toBeInViewport();

  await app.shortcut('P');
  await app.page.keyboard.type('work 349');
  // The first of these matches by its number, @349.
  await expect(app.rail.locator('.session-title')).toHaveText(['Earlier work 348', 'Earlier work 349']);
  await expect(app.row('Earlier work 349')).toBeInViewport();

  await app.shortcut('Y');
  const requests = app.dialog.getByRole('list', { name: 'Requests' });
  await requests.getByRole('listitem').first().hover();
  await expect(async () => {
    await app.page.mouse.wheel(0, 10_000);
    await expect(requests.locator('[aria-posinset="181"]')).toBeInViewport({ timeout: 200 });
  }).toPass({ intervals: [0] });
  expect(await requests.getByRole('listitem').count()).toBeLessThan(MOST_DRAWN);
});
