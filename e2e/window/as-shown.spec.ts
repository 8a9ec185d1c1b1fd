import { join } from 'node:path';
import { addPuppet, speakingFor } from '../support/puppet';
import { repository, writeFiles } from '../support/repository';
import { readIfThere } from '../support/sandbox';
import { write } from '../support/scripted-model';
import { expect, test, type CockpitWindow } from '../support/window';

const button = (app: CockpitWindow, name: string) =>
  app.page.getByRole('main').getByRole('button', { name, exact: true });
const choose = (app: CockpitWindow, name: string) => app.dialog.getByRole('button', { name, exact: true }).click();

test('a card to create a file becomes the diff against a file that appears meanwhile', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  sandbox.model.script('write it', [write(join(project, 'util.js'), 'mine\n')]);
  await sandbox.cli('session', 'new', '--agent=claude', '--mode=ask', `--cwd=${project}`, '--prompt=write it');
  await expect(app.cards).toContainText('Create');
  writeFiles(project, { 'util.js': 'theirs\n' });
  await expect(app.cards).toContainText('theirs');
  await expect(app.cards).toContainText('A file has changed since the agent asked');
  await expect(app.cards).not.toContainText('Create');
  expect(readIfThere(project, 'util.js')).toBe('theirs\n');
});

test('Changes follows the disk, and a commit takes only the files that its dialog lists', async ({ app, sandbox }) => {
  const repo = repository(sandbox);
  await app.addFolder(repo.path);
  await app.startSession('Shell');
  writeFiles(repo.path, { 'a.txt': 'a\n' });
  await button(app, 'Changes').click();
  await expect(app.page.getByRole('region', { name: 'a.txt' })).toBeVisible();
  writeFiles(repo.path, { 'b.txt': 'b\n' });
  await expect(app.page.getByRole('region', { name: 'b.txt' })).toBeVisible();

  await button(app, 'Commit…').click();
  await app.dialog.getByLabel('Message').fill('Add files');
  writeFiles(repo.path, { 'late.env': 'SECRET=1\n' });
  await choose(app, 'Commit');
  await expect(app.dialog.getByRole('alert')).toContainText('no longer those that you saw');
  await expect(app.dialog.getByRole('region', { name: '3 files to commit' })).toContainText('late.env');
  await expect(app.dialog.getByRole('region', { name: 'Changed since you looked' })).toHaveText(/looked\s*late.env$/);
  expect(repo.git('rev-parse', 'HEAD')).toBe(repo.first);
  await choose(app, 'Commit');
  await expect(app.dialog).toBeHidden();
  expect(repo.git('log', '-1', '--format=%s')).toBe('Add files');
});

test('other work on a task’s branch is named above its diff, and again before a merge', async ({ app, sandbox }) => {
  const repo = repository(sandbox);
  await addPuppet(sandbox);
  const session = await sandbox.cli('session', 'new', '--agent=puppet', `--cwd=${repo.path}`, '--worktree');
  const worker = speakingFor(sandbox, session.id);
  repo.commit({ 'earlier.txt': 'earlier\n' }, session.cwd);
  await sandbox.cli('task', 'create', `--cwd=${repo.path}`, '--title=Greet', '--spec=Say hello');
  await sandbox.cli('task', 'assign', 'T1', session.id, '--revision=1');
  writeFiles(session.cwd, { 'hello.txt': 'hello\n' });
  await worker('task', 'report', 'T1', 'complete', '--summary=Done', '--evidence=It ran');

  await app.rail.getByRole('button', { name: 'Tasks', exact: true }).click();
  await app.page.getByRole('button', { name: /^T1 Greet Ready/ }).click();
  await expect(app.page.getByRole('region', { name: /^Other work/ })).toContainText('Change earlier.txt');
  await expect(app.page.getByRole('region', { name: 'hello.txt' })).toBeVisible();
  await expect(app.page.getByRole('region', { name: 'earlier.txt', exact: true })).toBeHidden();
  await button(app, 'Accept').click();
  await button(app, 'Merge into main').click();
  await expect(app.dialog).toContainText('Change earlier.txt');
  expect(repo.git('rev-parse', 'main')).toBe(repo.first);
  await choose(app, 'Merge all of it');
  await expect.poll(() => readIfThere(repo.path, 'hello.txt')).toBe('hello\n');
});

test('a job that has ended is deleted from its page', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  await app.addFolder(project);
  await sandbox.cli('job', 'start', `--cwd=${project}`, 'echo done');
  await app.rail.getByRole('button', { name: /^Jobs, runs/ }).click();
  await button(app, 'Delete…').click();
  await choose(app, 'Delete');
  await expect(app.page.getByText('No jobs')).toBeVisible();
  expect(await sandbox.cli('job', 'list')).toEqual([]);
});
