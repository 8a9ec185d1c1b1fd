import { startHost, type TestHost } from './hosts';
import { expect, test as base, type CockpitWindow } from './window';

export const test = base.extend<{ host: typeof startHost }>({
  async host({ app }, use) {
    const started: TestHost[] = [];
    await use(async (...args) => started[started.push(await startHost(...args)) - 1]);
    // First, or its links would start Wheelhouse there again.
    for (const { wire } of started) wire.down();
    await Promise.all(started.map((each) => each.dispose()));
    expect(app.pageErrors).toEqual([]);
  },
});

export async function connect(app: CockpitWindow, name: string) {
  await app.rail.getByRole('button', { name: 'Add a host…' }).click();
  await app.dialog.getByRole('group', { name: 'From your SSH config' }).getByRole('button', { name }).click();
  await app.dialog.getByRole('button', { name: 'Connect' }).click();
}

export async function addProject(app: CockpitWindow, name: string) {
  await app.dialog.getByLabel(`Its path, on ${name}`).fill('~/project');
  await app.page.keyboard.press('Enter');
  await expect(app.page.getByRole('region', { name: 'Workspace project' })).toContainText(name);
}
