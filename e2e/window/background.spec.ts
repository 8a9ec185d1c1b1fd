import { readdirSync } from 'node:fs';
import { registerDesk } from '../support/desk';
import { readIfThere } from '../support/sandbox';
import { bash, write } from '../support/scripted-model';
import { desktopOnly, expect, test, type CockpitWindow } from '../support/window';

const main = (app: CockpitWindow) => app.page.getByRole('main');
const press = (app: CockpitWindow, name: string) => main(app).getByRole('button', { name, exact: true }).click();
async function openTab(app: CockpitWindow, name: string) {
  await app.rail.getByRole('button', { name: /^Jobs, runs/ }).click();
  await main(app).getByRole('tab', { name }).click();
}
async function submit(app: CockpitWindow, name: string) {
  await app.dialog.getByRole('button', { name, exact: true }).click();
  await expect(app.dialog).toBeHidden();
}

test('a job shows its output as it comes, can be watched, and is killed', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  await openTab(app, 'Jobs');
  await press(app, 'New job…');
  await app.dialog.getByLabel('Command').fill('while :; do echo "<b>tick</b> $((++n))"; sleep 0.2; done');
  await submit(app, 'Start');
  await expect(main(app).getByRole('region', { name: 'Output' })).toContainText('<b>tick</b> 12');
  await press(app, 'Watch its terminal');
  await expect(app.screen).toContainText('<b>tick</b> 14');
  await expect(app.rail.locator('.session-row')).toHaveCount(0);
  await openTab(app, 'Jobs');
  await press(app, 'Kill…');
  await app.dialog.getByRole('button', { name: 'Kill' }).click();
  await expect(main(app).getByRole('status')).toHaveText('Killed');
});

test('a schedule previews its times, and its run is answered in the inbox', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  await app.addFolder(project);
  await openTab(app, 'Schedules');
  await press(app, 'New schedule…');
  await app.dialog.getByRole('textbox', { name: 'Name' }).fill('Morning');
  await app.dialog.getByLabel('Cron').fill('99 * * * *');
  await expect(app.dialog.getByRole('alert')).toContainText('not a valid cron');
  await app.dialog.getByLabel('Cron').fill('30 7 1 1 *');
  await app.dialog.getByLabel('Time zone').selectOption('Asia/Tokyo');
  await expect(app.dialog.getByRole('status')).toContainText(/Jan 1.*07:30.*GMT\+9/);
  await app.dialog.getByLabel('Prompt').fill('echo ran > ran');
  await app.dialog.getByRole('combobox', { name: 'Agent' }).selectOption('practice');
  await submit(app, 'Create');
  await press(app, 'Run now');
  await main(app)
    .getByRole('button', { name: /Needs you/ })
    .click();
  await expect(main(app).getByRole('region', { name: 'Output' })).toContainText('echo ran > ran');
  await app.cards.getByRole('button', { name: 'Allow' }).click();
  await expect(main(app).getByRole('status')).toHaveText('Succeeded');
  expect(readIfThere(project, 'ran')).toBe('ran\n');
});

test('a run is limited from its form, and shows its calls and the one that was cut off', async ({ app, sandbox }) => {
  sandbox.model.script('Wait for it', [write('note', 'x')], [bash('tail -f /dev/null')]);
  await app.addFolder(sandbox.folder());
  await openTab(app, 'Runs');
  await press(app, 'New run…');
  await app.dialog.getByLabel('Prompt').fill('Wait for it');
  await app.dialog.getByLabel('Only these tools').fill('Read, Bash');
  await app.dialog.getByLabel('Turn limit').fill('5');
  await app.dialog.getByRole('combobox', { name: 'Agent' }).selectOption('codex');
  await app.dialog.getByRole('button', { name: 'Start' }).click();
  await expect(app.dialog.getByRole('alert')).toContainText('no limit on turns');
  await app.dialog.getByRole('combobox', { name: 'Agent' }).selectOption('claude');
  await submit(app, 'Start');
  await expect(main(app)).toContainText('Read, Bash');
  await app.cards.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(main(app).getByRole('status')).toHaveText('Running');
  await expect(main(app).getByRole('region', { name: 'History' })).toContainText('execute: tail -f /dev/null');
  await press(app, 'Cancel…');
  await app.dialog.getByRole('button', { name: 'Cancel run' }).click();
  await expect(main(app).getByRole('region', { name: 'History' })).toContainText('Call effect unknown');
  await expect(main(app)).toContainText(/Cut off, of unknown effect\s*execute: tail/);
});

test('an operation with a lost reply says so, and is reconciled', async ({ app, sandbox }) => {
  const desk = await registerDesk(sandbox);
  desk.steer({ fault: 'crash' });
  await openTab(app, 'Operations');
  await press(app, 'New operation…');
  await app.dialog.getByLabel('Input').fill('{"title":"Broken lamp"}');
  await submit(app, 'Submit');
  await expect(main(app)).toContainText('It may or may not have happened');
  await press(app, 'Reconcile');
  await expect(main(app).getByRole('region', { name: 'Receipt' })).toContainText('Broken lamp');
  expect(desk.tickets()).toBe(1);
});

test.describe('on the desktop', () => {
  desktopOnly();
  test.skip(process.platform !== 'linux', 'Elsewhere it would change the developer’s own login items');

  test('start at login writes an autostart entry, and takes it away again', async ({ app, sandbox }) => {
    const folder = sandbox.folder('.config/autostart');
    await app.rail.getByRole('button', { name: 'Settings…' }).click();
    await app.dialog.getByLabel('when I log in').click();
    await expect.poll(() => readdirSync(folder)).toEqual([expect.stringMatching(/\.desktop$/)]);
    expect(readIfThere(folder, readdirSync(folder)[0])).toContain(`Exec="env" "WHEELHOUSE_HOME=${sandbox.data}"`);
    await app.dialog.getByLabel('when I log in').click();
    await expect.poll(() => readdirSync(folder)).toEqual([]);
  });
});
