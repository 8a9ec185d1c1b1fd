import { repository, writeFiles } from '../support/repository';
import { expect, test } from '../support/window';
import { camera, SESSION_CODE } from './camera';

test('tasks, changes and integrations', async ({ app, sandbox }) => {
  const { page, shoot, shootAndDismiss } = camera(app, sandbox);
  const { model, cli } = sandbox;
  const repo = repository(sandbox, 'shop-api');
  repo.commit({ 'src/session.ts': SESSION_CODE });
  await app.addFolder(repo.path);
  await shoot('workspace');
  const tool = (name: string, input: object) => [{ tool: `mcp__wheelhouse__task_${name}`, input }];
  async function assign(ref: string, title: string, spec: string) {
    const session = await cli(
      'session',
      'new',
      '--agent=claude',
      `--cwd=${repo.path}`,
      '--worktree',
      `--title=${title}`,
    );
    writeFiles(session.cwd, {
      'src/session.ts': SESSION_CODE.replace(' / 1000', ''),
      'src/session.test.ts': "test('expires', () => {\n  expect(isExpired(old)).toBe(true);\n});\n",
    });
    await cli(
      'task',
      'create',
      `--cwd=${repo.path}`,
      `--title=${title}`,
      `--spec=${spec}`,
      '--constraint=No new dependency',
      '--criterion=A test fails without the change',
    );
    await cli('task', 'assign', ref, session.id, '--revision=1');
  }
  const result = {
    state: 'complete',
    summary: '`expiresAt` was compared with seconds.',
    evidence: ['npm test: 212 passed'],
  };
  model.script('logged out', tool('report', { task: 'T1', state: 'ack' }), tool('report', { task: 'T1', ...result }));
  model.script(
    'partial refunds',
    tool('ask', { task: 'T2', text: 'Should a refund above the amount paid be refused, or capped?' }),
  );
  model.script('rate limit', 'hang');
  await assign('T1', 'Fix login expiry', 'Users are logged out at the wrong time. Find out why, and fix it.');
  await assign('T2', 'Add refunds', 'Support partial refunds.');
  await assign('T3', 'Limit logins', 'Add a rate limit.');
  await cli(
    'task',
    'create',
    `--cwd=${repo.path}`,
    '--title=Document the refund API',
    '--spec=Write it up.',
    '--depends-on=T2',
  );
  await cli('session', 'new', '--agent=codex', `--cwd=${repo.path}`, '--worktree', '--title=Second opinion');
  await expect(app.cards).toHaveCount(3);
  await page.getByRole('tab', { name: 'Worktrees' }).click();
  await shoot('worktrees');
  await page.getByRole('tab', { name: 'Tasks' }).click();
  await shoot('board');
  await page.getByRole('button', { name: 'New goal…' }).click();
  await shootAndDismiss('new-goal');
  await page
    .getByRole('main')
    .getByRole('button', { name: /Fix login expiry/ })
    .click();
  await expect(page.getByRole('region', { name: 'src/session.ts' })).toBeVisible();
  await shoot('task');
  await app.chooseFromMenu('Add refunds', 'Changes');
  await page.getByRole('button', { name: 'Comment on line 3' }).last().click();
  await page.keyboard.type('Should this be <= at the exact moment?');
  await shoot('changes');
  await page.getByRole('button', { name: 'Remove the worktree…' }).click();
  await expect(app.dialog).toBeVisible();
  await shootAndDismiss('remove-worktree');
  await app.rail.getByRole('button', { name: 'Settings…' }).click();
  await app.dialog.getByRole('tab', { name: 'Integrations' }).click();
  await app.dialog.getByRole('button', { name: 'New integration…' }).click();
  await shoot('integration');
});
