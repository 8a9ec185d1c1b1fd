import { existsSync } from 'node:fs';
import { addPuppet, speakingFor } from '../support/puppet';
import { repository, writeFiles } from '../support/repository';
import { readIfThere } from '../support/sandbox';
import { expect, test, type CockpitWindow } from '../support/window';

const button = (app: CockpitWindow, name: string | RegExp) =>
  app.page.getByRole('main').getByRole('button', { name, exact: true });
async function submit(app: CockpitWindow, name: string) {
  await app.dialog.getByRole('button', { name, exact: true }).click();
  await expect(app.dialog).toBeHidden();
}

test('work in a worktree is commented on, committed, merged and cleaned up', async ({ app, sandbox }) => {
  const repo = repository(sandbox);
  await app.addFolder(repo.path);
  await app.page.getByRole('tab', { name: 'Worktrees' }).click();
  await app.page.getByLabel('Set-up command').fill('echo key > .env');
  await button(app, 'Save').first().click();
  await expect(button(app, 'Saved')).toBeVisible();
  await app.rail.getByRole('button', { name: 'New session…' }).click();
  await app.dialog.getByRole('button', { name: 'Worktree' }).click();
  await app.fillOption('Branch', 'shout');
  await app.submitNewSession('Practice agent', 'Shout');
  const { cwd } = await sandbox.cli('session', 'show', 'only');
  writeFiles(cwd, { 'app.txt': 'one\n<b>TWO</b>\nthree\n', 'new.txt': 'new\n' });

  await button(app, 'Changes').click();
  await app.page.getByRole('region', { name: 'app.txt' }).getByRole('button', { name: 'Comment on line 2' }).click();
  await app.page.keyboard.type('Too loud');
  await app.page.getByRole('region', { name: 'new.txt' }).getByRole('button', { name: 'Comment on line 1' }).click();
  await app.page.keyboard.type('Needed?');
  await app.page.reload();
  await app.chooseFromMenu('Shout', 'Changes');
  await button(app, 'Send 2 comments').click();
  await expect(app.cards).toContainText(/app.txt:2\s+> <b>TWO<\/b>\s+Too loud\s+new.txt:1/);

  await button(app, 'Commit…').click();
  await app.dialog.getByLabel('Message').fill('Shout');
  await submit(app, 'Commit');
  writeFiles(repo.path, { 'app.txt': 'mine\n' });
  await button(app, 'Merge into main…').click();
  await app.dialog.getByRole('button', { name: 'Merge', exact: true }).click();
  await expect(app.dialog.getByRole('alert')).toContainText('in the way: app.txt');
  repo.git('checkout', '.');
  await submit(app, 'Merge');
  expect(readIfThere(repo.path, 'new.txt')).toBe('new\n');

  await sandbox.cli('session', 'stop', 'only');
  await button(app, 'Remove the worktree…').click();
  await expect(app.dialog.getByRole('region', { name: 'Ignored files' })).toContainText('.env');
  await submit(app, 'Lose this work');
  expect(existsSync(cwd)).toBe(false);
});

test('a task is assigned on the board, and its question, plan and result are answered in the inbox', async ({
  app,
  sandbox,
}) => {
  const repo = repository(sandbox);
  await addPuppet(sandbox);
  const session = await sandbox.cli(
    'session',
    'new',
    '--agent=puppet',
    `--cwd=${repo.path}`,
    '--worktree',
    '--title=Worker',
  );
  const worker = speakingFor(sandbox, session.id);
  await app.rail.getByRole('button', { name: 'Tasks', exact: true }).click();
  await button(app, 'New task…').click();
  await app.dialog.getByLabel('Title').fill('Greet <i>them</i>');
  await app.dialog.getByLabel('What is to be done').fill('Say hello');
  await app.dialog.getByLabel('Constraints').fill('- Be brief\n\n- Be kind\n');
  await submit(app, 'Create');
  await expect(app.page.getByRole('region', { name: 'Constraints' }).getByRole('listitem')).toHaveText([
    'Be brief',
    'Be kind',
  ]);
  await button(app, 'Assign…').click();
  await submit(app, 'Assign');
  await expect(app.cards).toContainText('You are assigned');

  const card = () => app.cards.filter({ hasText: 'Task T1 ·' });
  await worker('task', 'ask', 'T1', 'In **which** language?');
  await card().getByLabel('Your answer').fill('Welsh');
  await card().getByRole('button', { name: 'Answer' }).click();
  await expect(app.page.getByRole('region', { name: 'Timeline' })).toContainText(/Youanswered.*Welsh/);
  await worker('task', 'plan', 'T1', 'Write a file');
  await card().getByRole('button', { name: 'Approve plan' }).click();
  await expect(card()).toHaveCount(0);
  writeFiles(session.cwd, { 'hello.txt': 'Shwmae\n' });
  await worker('task', 'report', 'T1', 'complete', '--summary=Greeted', '--evidence=Read it back');
  await expect(app.page.getByRole('region', { name: 'hello.txt' })).toContainText('Shwmae');
  await button(app, 'Back to the board').click();
  await expect(app.page.getByRole('region', { name: 'Needs you' })).toContainText('Greet <i>them</i>');

  await app.close('kill');
  await app.open();
  await card().getByRole('button', { name: 'Accept' }).click();
  await app.rail.getByRole('button', { name: 'Tasks', exact: true }).click();
  await app.page.getByRole('region', { name: 'Done' }).getByRole('button').click();
  expect(readIfThere(repo.path, 'hello.txt')).toBe(null);
  repo.commit({ 'hello.txt': 'Hello\n' });
  await button(app, 'Merge into main').click();
  await expect(app.dialog).toContainText('These files conflict: hello.txt. Its agent will merge main');
  await submit(app, 'Send it back');
  await expect(app.page.getByRole('region', { name: 'Timeline' })).toContainText('Merge main into your branch');
  repo.gitIn(session.cwd, 'merge', '--strategy=ours', 'main');
  await worker('task', 'report', 'T1', 'complete', '--revision=4', '--summary=Merged', '--evidence=Read it back');
  await card().getByRole('button', { name: 'Accept' }).click();
  await button(app, 'Merge into main').click();
  await expect.poll(() => readIfThere(repo.path, 'hello.txt')).toBe('Shwmae\n');
});

test('a goal is started with the profiles that it may use, and shows its steps', async ({ app, sandbox }) => {
  await addPuppet(sandbox);
  await app.addFolder(repository(sandbox).path);
  await app.page.getByRole('tab', { name: 'Tasks' }).click();
  await button(app, 'New goal…').click();
  await app.dialog.getByLabel('Title').fill('Ship');
  await app.dialog.getByLabel('What is to be done').fill('Ship it');
  await app.dialog.getByLabel('Coordinator').selectOption('puppet');
  await app.dialog.getByRole('checkbox', { name: 'puppet' }).check();
  await submit(app, 'Start');
  await expect(app.cards).toContainText('You coordinate this goal');
  const step = { key: 'a', kind: 'code', title: 'Build', spec: 'Build it', worker: 'puppet', reviewer: 'puppet' };
  const { coordinatorId } = await sandbox.cli('task', 'show', 'T1');
  await speakingFor(sandbox, coordinatorId)('task', 'split', 'T1', '--revision=2', `--step=${JSON.stringify(step)}`);
  await expect(app.page.getByRole('region', { name: 'Steps' }).getByRole('listitem')).toHaveText([
    /Build\s*Assigned/,
    /Integrate Ship\s*Not started/,
  ]);

  await sandbox.cli('session', 'stop', 'latest');
  await app.cards.filter({ hasText: 'has ended' }).getByRole('button', { name: 'Retry…' }).click();
  await submit(app, 'Retry');
  await expect(app.row('T2 Build')).toHaveCount(2);
});

test('a reference shows as text on its session, turn and task', async ({ app, sandbox }) => {
  const cwd = sandbox.folder();
  const reference = (kind: string) => ['--reference', `https://tickets.example/<b>${kind}</b>`];
  await app.addFolder(cwd);
  await sandbox.cli('task', 'create', '--cwd', cwd, '--title', 'Audit', '--spec', 'Look', ...reference('task'));
  await app.page.getByRole('tab', { name: 'Tasks' }).click();
  await button(app, /Audit/).click();
  await expect(app.page.getByRole('main')).toContainText(reference('task')[1]);

  await sandbox.cli(
    'session',
    'new',
    '--agent',
    'practice',
    '--cwd',
    cwd,
    '--title',
    'Helper',
    ...reference('session'),
  );
  await sandbox.cli('send', 'only', 'true', ...reference('turn'));
  await app.rail.getByText('Helper', { exact: true }).click();
  await expect(app.panels.getByText(reference('session')[1])).toBeVisible();
  await app.chooseFromMenu('Helper', 'Turns…');
  await expect(app.dialog).toContainText(reference('turn')[1]);
});

test('an integration is created, changed and revoked in the settings', async ({ app, sandbox }) => {
  await app.addFolder(sandbox.folder());
  await app.rail.getByRole('button', { name: 'Settings…' }).click();
  await app.dialog.getByRole('tab', { name: 'Integrations' }).click();
  await app.dialog.getByRole('button', { name: 'New integration…' }).click();
  await app.dialog.getByLabel('Name').fill('Tickets');
  await app.dialog.getByLabel('List and show tasks').check();
  await app.dialog.getByLabel('Send messages to agents').check();
  await app.dialog.getByRole('button', { name: 'Create' }).click();
  const extraEnv = { WHEELHOUSE_TOKEN: await app.dialog.getByRole('textbox', { name: 'Token' }).inputValue() };
  const capabilities = async () => JSON.parse((await sandbox.run(['capabilities', '--json'], { extraEnv })).stdout);
  await app.dialog.getByRole('button', { name: 'Done' }).click();
  await app.dialog.getByRole('button', { name: 'Edit…' }).click();
  await app.dialog.getByRole('textbox', { name: 'Launch profiles' }).fill('practice');
  await app.dialog.getByRole('button', { name: 'Save' }).click();
  await expect
    .poll(capabilities)
    .toMatchObject({ permissions: ['task.read', 'turn.send'], profiles: [{ name: 'practice' }] });
  await app.dialog.getByRole('button', { name: 'Revoke…' }).click();
  await app.dialog.getByRole('button', { name: 'Revoke', exact: true }).click();
  await expect.poll(capabilities).toMatchObject({ error: { code: 'UNAUTHORIZED' } });
});
