import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from '../support/sandbox';
import { expect, test, type CockpitWindow } from '../support/window';

async function raise(app: CockpitWindow, sandbox: Sandbox, ...commands: string[]) {
  for (const [index, command] of commands.entries()) {
    await sandbox.cli('session', 'new', '--agent', 'practice', '--cwd', sandbox.folder(), '--prompt', command);
    await expect(app.cards).toHaveCount(index + 1);
  }
  return (name: string) => app.dialog.getByRole('button', { name, exact: true });
}

test('Always widens or edits its drafts, and then offers the other cards that they cover', async ({ app, sandbox }) => {
  const button = await raise(app, sandbox, 'touch one && mkdir a', 'touch two', 'mkdir b', 'touch three', 'rmdir a');
  await app.cards.first().getByRole('button', { name: 'Always' }).click();
  await button('Widen').first().click();
  await button('Edit').last().click();
  await app.dialog.getByLabel('What').selectOption('prefix');
  await app.dialog.getByLabel('Command', { exact: true }).fill('bash');
  await expect(app.dialog).toContainText('lets the agent run anything');
  await app.dialog.getByLabel('Command', { exact: true }).fill('mkdir');
  await button('For this workspace').click();

  await expect(app.dialog).toContainText('now cover 3 waiting requests');
  await app.dialog.getByRole('checkbox').last().uncheck();
  await button('Allow 2').click();
  await expect.poll(() => readdirSync(sandbox.folder())).toEqual(['a', 'b', 'one', 'two']);
  expect(await sandbox.cli('approval', 'list')).toMatchObject([{ summary: 'touch three' }, { summary: 'rmdir a' }]);
  expect(await sandbox.cli('rule', 'list')).toMatchObject(
    ['touch', 'mkdir'].map((word) => ({ match: { kind: 'prefix', argv: [word] }, agents: [], sessionId: null })),
  );
});

test('Always comes and goes without moving Allow or Deny, and W opens it', async ({ app, sandbox }) => {
  const button = await raise(app, sandbox, 'touch one', 'touch $(echo two)');
  await expect(app.cards.last()).toContainText('substitution');
  const always = app.cards.getByRole('button', { name: 'Always' });
  await expect(always).toHaveCount(1);
  const places = async () =>
    Promise.all(
      (await app.cards.getByRole('button', { name: /^(Allow|Deny)$/ }).all()).map((each) => each.boundingBox()),
    );
  const before = await places();
  const { id } = await sandbox.cli('rule', 'add', '--cwd', sandbox.folder(), '--ask', '--prefix', '--', 'touch');
  await expect(always).toHaveCount(0);
  await expect(app.cards.first()).toContainText('A rule asks');
  expect(await places()).toEqual(before);

  await sandbox.cli('rule', 'remove', id);
  const covering = await sandbox.cli('rule', 'add', '--cwd', sandbox.folder(), '--prefix', '--', 'touch');
  const reason = app.cards.first().getByText('The rules cover this now');
  await expect.poll(() => reason.evaluate((line) => line.scrollHeight - line.clientHeight)).toBe(0);
  expect(await places()).toEqual(before);

  await sandbox.cli('rule', 'remove', covering.id);
  await expect(always).toBeEnabled();
  await app.cards.first().press('w');
  await button('For this session').click();
  await expect.poll(() => readdirSync(sandbox.folder())).toEqual(['one']);
  expect(await sandbox.cli('rule', 'list')).toMatchObject([
    { sessionId: expect.any(String), match: { kind: 'exact' } },
  ]);
});

test('the starter set is offered at the first card, and saves only what is ticked', async ({ app, sandbox }) => {
  writeFileSync(join(sandbox.folder(), 'package.json'), JSON.stringify({ scripts: { lint: 'true', test: 'true' } }));
  const button = await raise(app, sandbox, 'ls | wc -l', 'touch one');
  const offer = app.inbox.getByRole('button', { name: 'Starter set…' });
  await offer.click();
  await app.dialog.getByLabel('npm run lint').uncheck();
  expect(await sandbox.cli('rule', 'list')).toEqual([]);
  await app.dialog.getByRole('button', { name: /^Save \d+ rules/ }).click();
  await button('Allow 1').click();
  await expect(app.cards).toHaveText([/touch one/]);
  await expect(offer).toBeHidden();
  expect(await sandbox.cli('rule', 'starter', '--cwd', sandbox.folder())).toMatchObject({
    offers: [{ match: { argv: ['npm', 'run', 'lint'] } }],
  });
});

test('a declined offer stays away, and Rules imports an allow list', async ({ app, sandbox }) => {
  const permissions = { allow: ['Bash(git:*)', 'WebSearch'], deny: ['Bash(git push:*)'] };
  writeFileSync(join(sandbox.folder('project/.claude'), 'settings.json'), JSON.stringify({ permissions }));
  const button = await raise(app, sandbox, 'touch one');
  await app.inbox.getByRole('button', { name: 'No thanks' }).click();
  await expect(app.inbox.getByRole('button', { name: 'Starter set…' })).toBeHidden();
  await expect.poll(async () => (await sandbox.cli('preferences', 'show')).starterOffered).toHaveLength(1);

  await app.inbox.getByRole('button', { name: 'Rules…' }).click();
  await button('Import…').click();
  await expect(app.dialog).toContainText(/comes with the repository.*Still asks about: git push.*1 left out/);
  await expect(button('Save 0 rules')).toBeDisabled();
  await app.dialog.getByLabel('git …').check();
  await button('Save 1 rule').click();
  await expect(app.dialog.locator('.rule-list li')).toHaveText([/git push ….*Always asks/, 'git …']);
});
