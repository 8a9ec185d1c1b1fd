import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { openPhone, type PhonePage } from '../support/phone';
import { readIfThere, type Sandbox } from '../support/sandbox';
import { write } from '../support/scripted-model';
import { expect, test as base } from '../support/window';

const test = base.extend<{ phone: PhonePage }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async phone({}, use, testInfo) {
    const phone = await openPhone();
    await use(phone);
    if (testInfo.status === 'failed') await phone.page.screenshot({ path: testInfo.outputPath('phone.png') });
    await phone.close();
    expect(phone.pageErrors).toEqual([]);
  },
});

async function pairingLink({ cli }: Sandbox, ...flags: string[]): Promise<string> {
  if (!(await cli('phone', 'show')).enabled) await cli('phone', 'enable', '--port=0');
  return (await cli('device', 'pair', 'Pixel', ...flags)).url;
}

const ask = (sandbox: Sandbox, prompt: string, agent = 'practice') =>
  sandbox.cli('session', 'new', `--agent=${agent}`, `--cwd=${sandbox.folder()}`, '--mode=ask', `--prompt=${prompt}`);

test('a phone pairs from the settings, approves, and is refused once revoked', async ({ app, sandbox, phone }) => {
  await app.rail.getByRole('button', { name: 'Settings…' }).click();
  await app.dialog.getByRole('tab', { name: 'Phone' }).click();
  await expect(app.dialog).toContainText('Phone access is off');
  await app.dialog.getByRole('button', { name: 'Network…' }).click();
  await app.dialog.getByLabel('Address').fill('0.0.0.0');
  await app.dialog.getByLabel('Port').fill('0');
  await app.page.keyboard.press('Enter');
  await expect(app.dialog.getByRole('alert')).toContainText('needs TLS');
  await app.dialog.getByLabel('Address').fill('127.0.0.1');
  await app.page.keyboard.press('Enter');
  await app.dialog.getByRole('button', { name: 'Pair a device…' }).click();
  await app.dialog.getByLabel('Name').fill('Pixel');
  await app.page.keyboard.press('Enter');
  await expect(app.dialog.getByRole('img', { name: 'Pairing code' })).toBeVisible();
  const link = await app.dialog.getByLabel('Pairing link').inputValue();

  await phone.pair(link);
  expect(phone.page.url()).not.toContain('pair');
  await expect(app.dialog.getByRole('region', { name: 'Paired devices' })).toContainText(/Pixel.*connected/);
  await ask(sandbox, 'echo ran >> log');
  await phone.cards.getByRole('button', { name: 'Allow' }).tap();
  await expect.poll(() => readIfThere(sandbox.folder(), 'log')).toBe('ran\n');
  await expect(app.page.locator('.recent')).toContainText('Allowed on Pixel');

  await app.dialog.getByRole('button', { name: 'Revoke…' }).click();
  await app.dialog.getByRole('button', { name: 'Revoke', exact: true }).click();
  await expect(phone.page.getByRole('alert')).toContainText('Access revoked');
  await phone.page.reload();
  await expect(phone.page.getByRole('alert')).toContainText('Access revoked');
  await phone.page.goto(link);
  await phone.page.getByRole('button', { name: 'Pair this device' }).tap();
  await expect(phone.page.getByRole('alert')).toContainText('has been used');
  await phone.pair(await pairingLink(sandbox));
});

test('a phone reads a diff, sends a message and types, and the desktop’s terminal and panels stay as they are', async ({
  app,
  sandbox,
  phone,
}) => {
  sandbox.model.script('Take notes', [write(join(sandbox.folder(), 'notes.txt'), 'hello\n')]);
  await app.addFolder(sandbox.folder());
  await app.startSession('Claude Code', 'agent');
  await app.startSession('Shell', 'shell');
  await app.enter('stty size > before');
  await expect.poll(() => readIfThere(sandbox.folder(), 'before')).toMatch(/\d+ \d+/);
  const { id: shell } = await sandbox.cli('session', 'show', '@2');
  await expect.poll(async () => (await sandbox.cli('preferences', 'show')).layout.panels).toEqual([shell]);
  const { layout } = await sandbox.cli('preferences', 'show');
  await phone.pair(await pairingLink(sandbox));

  await phone.showSession('shell');
  await phone.page.getByLabel('Type in the terminal').fill('stty size > after; echo typed-$((1+1))');
  await phone.page.keyboard.press('Enter');
  await expect(phone.terminal).toContainText('typed-2');
  expect(readIfThere(sandbox.folder(), 'after')).toBe(readIfThere(sandbox.folder(), 'before'));

  await phone.showSession('agent');
  await phone.page.getByLabel('Message').fill('Take notes');
  await phone.page.getByRole('button', { name: 'Send', exact: true }).tap();
  await expect(phone.terminal).toContainText('notes.txt');
  expect(await phone.smallTargets()).toEqual([]);
  await phone.tab('Inbox').tap();
  await expect(phone.cards.locator('.diff-line[data-kind="added"]')).toContainText('hello');
  // After a slow hook, a card for the terminal lingers above. Its leaving moves this one, which then ignores a tap.
  await expect(phone.page.locator('.card')).toHaveCount(1);
  expect(await phone.smallTargets()).toEqual([]);
  await phone.cards.getByRole('button', { name: 'Allow' }).tap();
  await expect.poll(() => readIfThere(sandbox.folder(), 'notes.txt')).toContain('hello');
  expect((await sandbox.cli('preferences', 'show')).layout).toEqual(layout);

  await phone.page.goBack();
  await app.close();
  await expect(phone.page.getByRole('alert')).toContainText('keeps trying');
  await app.open();
  await expect(phone.page.getByRole('region', { name: 'agent' })).toContainText('notes.txt');
});

test('a phone replies to finished work, and reads the conversation', async ({ app, sandbox, phone }) => {
  sandbox.model.script('Take notes', ['Which **folder**?']);
  await phone.pair(await pairingLink(sandbox));
  await sandbox.cli(
    'session',
    'new',
    '--agent=claude',
    `--cwd=${sandbox.folder()}`,
    '--title=agent',
    '--prompt=Take notes',
  );
  const card = phone.page.getByRole('article', { name: 'agent: Finished' });
  await expect(card).toContainText('Which folder?');
  expect(await phone.smallTargets()).toEqual([]);
  sandbox.model.script('In docs', ['Noted.']);
  await card.getByRole('button', { name: 'Reply' }).tap();
  await card.getByRole('textbox').fill('In docs');
  await card.getByRole('button', { name: 'Send' }).tap();
  await expect(app.outcomes).toContainText('Noted.');

  await phone.showSession('agent');
  await phone.page.getByRole('button', { name: 'Conversation', exact: true }).tap();
  await expect(phone.page.getByRole('log')).toContainText(/Take notes.*Which folder.*In docs.*Noted/);
  expect(await phone.smallTargets()).toEqual([]);
  await expect(app.outcomes).toHaveCount(0);
});

test('a limited phone, through a tunnel on another port, has only the inbox', async ({ app, sandbox, phone }) => {
  const { port } = await sandbox.cli('phone', 'enable', '--port=0');
  const tunnel = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const end of [near, far]) end.on('error', () => undefined);
    near.pipe(far).pipe(near);
  }).unref();
  await once(tunnel.listen(0, '127.0.0.1'), 'listening');
  const nearEnd = `http://localhost:${(tunnel.address() as AddressInfo).port}`;
  await sandbox.cli('phone', 'enable', `--public-url=${nearEnd}`);
  await phone.page.goto(nearEnd);
  await expect(phone.page.getByRole('alert')).toContainText('Not paired');
  await phone.pair(await pairingLink(sandbox, '--approvals-only'));
  expect(phone.page.url()).toBe(`${nearEnd}/`);

  await ask(sandbox, 'echo never');
  await phone.cards.getByRole('button', { name: 'More' }).tap();
  await expect(phone.page.getByRole('menuitem')).toHaveText([/guidance/, /Set aside/, /Details/]);
  await expect(phone.page.getByText(/^(Always|Starter set)/)).toHaveCount(0);
  await phone.page.getByRole('menuitem', { name: 'Deny with guidance' }).tap();
  await phone.page.getByLabel('Guidance').fill('Not today');
  await phone.cards.getByRole('button', { name: 'Deny' }).tap();
  await expect(app.recent).toContainText('Denied on Pixel');
  await expect(phone.tab('Sessions')).toHaveCount(0);

  await sandbox.cli('device', 'update', 'Pixel', '--no-approvals-only');
  await expect(phone.tab('Sessions')).toBeVisible();
  tunnel.close();
});

test('the settings set a webhook, and say how its test went', async ({ app }) => {
  const statuses = [500, 200];
  const topic = createHttpServer((_request, response) => response.writeHead(statuses.shift()!).end()).unref();
  await once(topic.listen(0, '127.0.0.1'), 'listening');
  await app.rail.getByRole('button', { name: 'Settings…' }).click();
  await app.dialog.getByRole('tab', { name: 'Phone' }).click();
  await app.dialog.getByRole('button', { name: 'Set up…' }).click();
  await app.dialog.getByLabel('URL').fill(`http://127.0.0.1:${(topic.address() as AddressInfo).port}/topic`);
  await app.page.keyboard.press('Enter');
  await app.dialog.getByRole('button', { name: 'Send a test' }).click();
  await expect(app.dialog.getByRole('alert')).toContainText('HTTP 500');
  await app.dialog.getByRole('button', { name: 'Send a test' }).click();
  await expect(app.page.getByText('The test was sent')).toBeVisible();
  await expect(app.dialog).not.toContainText('HTTP 500');
  topic.close();
});

test('a limited phone says what waits at the computer', async ({ app, sandbox, phone }) => {
  await phone.pair(await pairingLink(sandbox, '--approvals-only'));
  const cwd = sandbox.folder('new', { trusted: false });
  const { id } = await sandbox.cli('session', 'new', '--agent=claude', `--cwd=${cwd}`, '--title=Newcomer');
  await expect(app.cards).toContainText('Trust this folder?');
  const card = [/Newcomer.*Trust this folder\?.*at the computer/];
  await expect(phone.cards).toHaveText(card);
  await phone.page.reload();
  await expect(phone.cards).toHaveText(card);
  await sandbox.cli('session', 'stop', id);
  await expect(phone.cards).toHaveCount(0);
});
