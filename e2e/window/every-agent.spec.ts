import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ODD_ACP_AGENT } from '../support/sandbox';
import { bash, write } from '../support/scripted-model';
import { expect, test } from '../support/window';

test('Claude Code, Codex and an ACP agent are answered from one inbox, across a crash', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  const agents = ['claude', 'codex', 'opencode'];
  for (const [index, agent] of agents.entries()) {
    sandbox.model.script(`work as ${agent}`, [bash(`mkdir ${agent}`)], [bash(`mkdir ${agent}-again`)]);
    await sandbox.cli(
      'session',
      'new',
      '--agent',
      agent,
      '--cwd',
      project,
      '--mode',
      'ask',
      '--prompt',
      `work as ${agent}`,
    );
    await expect(app.cards).toHaveCount(index + 1);
  }
  await app.close('kill');
  await app.open();

  await expect(app.cards).toContainText(agents.map((agent) => `mkdir ${agent}`));
  for (const agent of agents) {
    await app.cards.first().getByRole('button', { name: 'Allow' }).click();
    await expect(app.cards.last()).toContainText(`mkdir ${agent}-again`);
  }
  for (const card of await app.cards.all()) await card.getByRole('checkbox').check();
  await app.inbox.getByRole('button', { name: 'Deny 3' }).click();
  await expect
    .poll(() => sandbox.cli('approval', 'list', '--all'))
    .toMatchObject(['Allowed', 'Allowed', 'Allowed', 'Denied', 'Denied', 'Denied'].map((outcome) => ({ outcome })));
  expect(readdirSync(project).sort()).toEqual(agents);
});

test('an ACP agent has a transcript, options and a shell in place of a terminal', async ({ app, sandbox }) => {
  const project = sandbox.folder();
  const reply = '## Result\n\n<img src=x onerror=alert(1)> See [the docs](https://example.com/a).';
  sandbox.model.script('write a file', [write(join(project, 'a.ts'), 'const a = 1;\n')], [reply]);
  await app.addFolder(project);
  await app.rail.getByRole('button', { name: 'New session…' }).click();
  await app.pick('Agent', 'OpenCode');
  await app.dialog.getByRole('button', { name: 'Start' }).click();
  const transcript = app.page.getByRole('log');
  await expect(app.panels).toContainText('Nothing has been said');
  await expect(app.panels.getByLabel('Model')).toBeVisible();
  await app.page.reload();
  await expect(app.page.getByRole('textbox', { name: 'Message' })).toBeFocused();
  await app.page.keyboard.type('write a file');
  await app.page.keyboard.press('Enter');
  await expect(transcript).toContainText('Needs you');
  await expect(app.cards.locator('.hljs-keyword')).toHaveText('const');
  await app.panels.getByRole('button', { name: 'Allow' }).click();

  await expect(transcript.getByRole('heading')).toHaveText('Result');
  await expect(transcript).toContainText('<img src=x onerror=alert(1)> See the docs (https://example.com/a).');
  await expect(transcript.locator('.diff-line')).toHaveText('+const a = 1;');
  await expect(app.panels.getByRole('progressbar')).toHaveAccessibleName(/of 100,000 tokens/);
  await app.panels.getByLabel('Model').selectOption('mock/large');
  await expect
    .poll(() => sandbox.cli('session', 'options', 'opencode'))
    .toContainEqual(expect.objectContaining({ value: 'mock/large' }));
  const exported = await app.download(() => app.chooseFromMenu('write a file', 'Export its conversation'));
  expect(readFileSync(exported, 'utf8')).toContain(reply);

  await app.panels.getByRole('button', { name: 'Open a shell beside it' }).click();
  await expect(app.screen).toContainText('project $');
  await expect(transcript).toBeVisible();
});

test('a custom ACP agent is added in Settings, and its plan is one list that is kept up to date', async ({
  app,
  sandbox,
}) => {
  await app.addFolder(sandbox.folder());
  await app.rail.getByRole('button', { name: 'Settings' }).click();
  await app.dialog.getByRole('tab', { name: 'Agents' }).click();
  await app.dialog.getByRole('button', { name: 'Add agent…' }).click();
  await app.dialog.getByLabel('Name').fill('odd');
  await expect(app.dialog.getByRole('button', { name: 'Save' })).toBeDisabled();
  await app.dialog.getByLabel('Command').fill(process.execPath);
  await app.dialog.getByLabel('Arguments').fill(ODD_ACP_AGENT);
  await app.dialog.getByRole('button', { name: 'Save' }).click();
  await expect(app.dialog.getByRole('region', { name: 'Launch profiles' })).toContainText('odd');
  await app.page.keyboard.press('Escape');
  await app.page.getByRole('button', { name: 'Start odd' }).click();
  await app.dialog.getByLabel('Prompt').fill('plan');
  await app.dialog.getByRole('button', { name: 'Start' }).click();
  await expect(app.page.getByRole('list', { name: 'Plan' }).locator('[data-status="completed"]')).toHaveText('Read');
  await expect(app.page.getByRole('log')).toContainText('Wheelhouse cannot make this agent ask');
});
