import { registerDesk } from '../support/desk';
import { bash } from '../support/scripted-model';
import { expect, test } from '../support/window';
import { camera } from './camera';

test('background work', async ({ app, sandbox }) => {
  const { page, shoot, shootAndDismiss } = camera(app, sandbox);
  const { cli } = sandbox;
  const cwd = `--cwd=${sandbox.folder('shop-api', { branch: 'main' })}`;
  await app.rail.getByRole('button', { name: /^Jobs, runs/ }).click();
  await expect(app.page.getByRole('tab', { name: 'Jobs' })).toBeVisible();
  await shoot('no-jobs');
  await cli('job', 'start', cwd, 'ls missing');
  await cli('job', 'start', cwd, 'for n in $(seq 300); do printf "\\e[32m✓\\e[m test %s\\n" $n; sleep 0.1; done');
  await page.getByRole('button', { name: /^for n/ }).click();
  await expect(page.getByRole('region', { name: 'Output' })).toContainText('test 9');
  await shoot('jobs');
  sandbox.model.script('Audit', [bash('npm audit fix')]);
  await cli('rule', 'add', cwd, '--', 'npm', 'test');
  await cli(
    'schedule',
    'create',
    cwd,
    '--name=Weekly audit',
    '--cron=0 9 * * 1',
    '--zone=Europe/Berlin',
    '--agent=claude',
    'Audit the dependencies.',
  );
  await cli('schedule', 'run-now', 'Weekly audit');
  await expect(app.cards).toHaveCount(1);
  for (const name of ['Runs', 'Schedules']) {
    await page.getByRole('tab', { name }).click();
    await expect(page.getByRole('main').getByRole('status')).toBeVisible();
    await shoot(name.toLowerCase());
  }
  await page.getByRole('button', { name: 'New schedule…' }).click();
  await shootAndDismiss('new-schedule');
  (await registerDesk(sandbox)).steer({ fault: 'crash' });
  await cli('operation', 'submit', 'desk', '{"title":"Checkout is slow"}');
  await page.getByRole('tab', { name: 'Operations' }).click();
  await expect(page.getByRole('button', { name: 'Reconcile' })).toBeVisible();
  await shoot('operations');
});
