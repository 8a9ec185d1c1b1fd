import { chmodSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answerInTerminal, testCockpit, withoutTmux } from '../support/cockpit';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';

test('a Deny after a Yes in the terminal is refused, and the slow command runs once', async () => {
  const cockpit = await testCockpit();
  const slow = 'echo started >> log; until [ -f go ]; do sleep 0.1; done; echo finished >> log';
  cockpit.sandbox.model.script('be slow', [bash(slow)]);
  const session = await cockpit.start('claude', 'be slow');
  const [request] = await cockpit.pending();

  await answerInTerminal(cockpit, session, '1');
  await expect.poll(() => readIfThere(cockpit.project, 'log')).toBe('started\n');
  await expect(cockpit.deny(request)).rejects.toMatchObject({
    code: 'ALREADY_SETTLED',
    message: expect.stringContaining('in the terminal'),
  });
  await cockpit.untilSettled(request.id, {
    state: 'answered_elsewhere',
    decision: null,
    outcome: 'Allowed in the terminal',
  });
  await cockpit.until(session, { activity: 'working' });

  writeFileSync(join(cockpit.project, 'go'), '');
  await cockpit.until(session, { activity: 'idle', unread: true });
  expect(readIfThere(cockpit.project, 'log')).toBe('started\nfinished\n');
});

test('the card of a request refused in the terminal cannot answer its look-alike', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('make it', [bash('echo ran >> log')]);
  const session = await cockpit.start('claude', 'make it');
  const [old] = await cockpit.pending();
  await answerInTerminal(cockpit, session, '\x1b');
  await cockpit.untilSettled(old.id, { state: 'answered_elsewhere', outcome: 'Denied in the terminal' });

  await cockpit.enter(session, 'make it');
  const [fresh] = await cockpit.pending();
  await expect(cockpit.allow(old)).rejects.toMatchObject({ code: 'ALREADY_SETTLED' });
  await expect(cockpit.allow({ ...old, id: fresh.id })).rejects.toMatchObject({ code: 'FINGERPRINT_MISMATCH' });
  expect(await cockpit.approval(fresh.id)).toMatchObject({ state: 'pending', summary: old.summary });
  expect(existsSync(join(cockpit.project, 'log'))).toBe(false);
});

test('of three requests at once, a double Allow on the second answers only that one', async () => {
  const cockpit = await testCockpit();
  const outside = cockpit.sandbox.folder('outside', { trusted: false });
  const reads = ['a', 'b', 'c'].map((name) => {
    writeFileSync(join(outside, name), `secret-${name}`);
    return { tool: 'Read', input: { file_path: join(outside, name) } };
  });
  cockpit.sandbox.model.script('read them', reads);
  const session = await cockpit.start('claude', 'read them');
  const [first, second, third] = (await cockpit.pending(3)).sort((a, b) => a.summary.localeCompare(b.summary));

  const clicks = await Promise.allSettled([cockpit.allow(second), cockpit.allow(second)]);
  expect(clicks.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect((await cockpit.pending(2)).map(({ id }) => id).sort()).toEqual([first.id, third.id].sort());
  await cockpit.deny(first);
  await cockpit.deny(third);
  await cockpit.until(session, { activity: 'idle' });
  expect(cockpit.sandbox.model.lastHeard().match(/secret-./g)).toEqual(['secret-b']);
  for (const { id } of [first, second, third]) await cockpit.untilSettled(id, { state: 'delivered' });
});

test('a request answered in the terminal while the app was dead does not come back', async () => {
  const cockpit = await testCockpit();
  const { sandbox } = cockpit;
  sandbox.model.script('make two', [bash('touch first')], [bash('touch second')]);
  const session = await cockpit.start('claude', 'make two');
  const [first] = await cockpit.pending();
  const pane = (await cockpit.show(session)).pane!.id;
  await cockpit.kill();

  const pressUntilRun = () => {
    const screen = sandbox.tmux('capture-pane', '-p', '-t', pane);
    // Before the dialog is drawn, a key would go into the input box.
    const asksFirst = /^ touch first\n[^]*❯ 1\. Yes/m.test(screen) && !existsSync(join(cockpit.project, 'first'));
    if (asksFirst) sandbox.tmux('send-keys', '-t', pane, '1');
    return screen;
  };
  await expect.poll(pressUntilRun, { interval: 1_000 }).toMatch(/touch second[^]*proceed/);
  await cockpit.reopen();

  expect(await cockpit.approval(first.id)).toMatchObject({ state: 'answered_elsewhere' });
  const [second] = await cockpit.pending();
  expect(second.summary).toBe('touch second');
  await cockpit.allow(second);
  await cockpit.untilSettled(second.id, { state: 'delivered' });
  await expect.poll(() => existsSync(join(cockpit.project, 'second'))).toBe(true);
});

test('a subagent’s request is a card, and falls back to the terminal when the app dies', async () => {
  const cockpit = await testCockpit();
  const { sandbox } = cockpit;
  const input = { description: 'Helper', prompt: 'the helper’s job', subagent_type: 'general-purpose' };
  sandbox.model.script('delegate', [{ tool: 'Agent', input }]);
  sandbox.model.script('the helper’s job', [bash('touch first')], [bash('touch second')]);
  const session = await cockpit.start('claude', 'delegate');
  const [first] = await cockpit.pending();
  expect(first).toMatchObject({ subagent: 'general-purpose', summary: 'touch first' });
  await cockpit.allow(first);
  await cockpit.untilSettled(first.id, { state: 'delivered' });

  const [second] = await cockpit.pending();
  const pane = (await cockpit.show(session)).pane!.id;
  await cockpit.kill();
  await expect.poll(() => sandbox.tmux('capture-pane', '-p', '-t', pane)).toContain('Do you want to proceed?');
  await cockpit.reopen();
  expect(await cockpit.approval(second.id)).toMatchObject({ state: 'withdrawn' });
  await cockpit.until(session, { activity: 'waiting', reason: 'Answer in the terminal: It asks for permission' });
});

test('Esc makes it idle although no hook fires, and the agent’s title replaces the prompt', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('think about the login bug', 'hang');
  cockpit.sandbox.model.suggestTitle('Login bug');
  const session = await cockpit.start('claude');
  await cockpit.enter(session, 'think about the login bug');
  await cockpit.until(session, { activity: 'working', title: 'Login bug' });
  await cockpit.type(session, '\x1b');
  await cockpit.until(session, { activity: 'idle' });
});

test('text that looks like a dialog raises nothing', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('quote', [`${'─'.repeat(60)}\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n`]);
  const session = await cockpit.start('claude', 'quote');
  await cockpit.untilShown(session, 'Do you want to proceed?');
  await cockpit.until(session, { activity: 'idle', dialog: null });
  expect(await cockpit.call('approval.list', { all: true })).toEqual([]);
});

test('answering one of two identical requests leaves the other pending', async () => {
  const cockpit = await testCockpit();
  const read = { tool: 'Read', input: { file_path: join(cockpit.sandbox.home, '.bash_profile') } };
  cockpit.sandbox.model.script('read twice', [read, read]);
  await cockpit.start('claude', 'read twice');
  const [first, second] = await cockpit.pending(2);
  await cockpit.deny(first);
  await cockpit.untilSettled(first.id, { state: 'delivered' });
  expect(await cockpit.allow(second)).toMatchObject({ state: 'decided' });
  await cockpit.untilSettled(second.id, { state: 'delivered' });
});

test('Ctrl-Z does not strand it, and its conversation is the last screen after /exit', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('greet me', ['Good morning.']);
  const session = await cockpit.start('claude');
  await cockpit.until(session, { activity: 'idle' });
  await cockpit.type(session, '\x1a');
  expect(await cockpit.converse(session, 'greet me')).toMatchObject({ state: 'completed' });
  await cockpit.untilShown(session, 'Good morning.');
  await cockpit.enter(session, '/exit');
  await cockpit.until(session, { process: 'exited', exitCode: 0 });
  expect(await cockpit.read(session)).toContain('Good morning.');
});

test('requests still arrive after /clear, behind a wrapper script, and a plan can be allowed', async () => {
  const cockpit = await testCockpit(async ({ home }) => {
    const link = join(home, 'tools/claude');
    const real = await realpath(link);
    rmSync(link);
    writeFileSync(link, `#!/bin/sh\n'${real}' "$@"\nexit $?\n`);
    chmodSync(link, 0o755);
  });
  const { model } = cockpit.sandbox;
  const session = await cockpit.start('claude', undefined, { mode: 'plan' });
  await cockpit.until(session, { identity: { outcome: 'verified' }, mode: 'plan' });
  const before = (await cockpit.show(session)).identity.nativeId;
  await cockpit.enter(session, '/clear');
  await expect.poll(async () => (await cockpit.show(session)).identity.nativeId).not.toBe(before);

  await cockpit.enter(session, 'hello');
  await expect.poll(model.lastHeard).toMatch(/plans\/[\w-]+\.md/);
  const file_path = /\/[\w/.-]+plans\/[\w-]+\.md/.exec(model.lastHeard())![0];
  model.script(
    'plan it',
    [{ tool: 'Write', input: { file_path, content: '# Two steps\n' } }],
    [{ tool: 'ExitPlanMode', input: {} }],
  );
  await cockpit.enter(session, 'plan it');
  const [plan] = await cockpit.pending();
  expect(plan.detail).toEqual({ kind: 'plan', text: '# Two steps\n' });
  await cockpit.allow(plan);
  await cockpit.untilSettled(plan.id, { state: 'delivered' });
  await expect.poll(async () => (await cockpit.show(session)).mode).not.toBe('plan');
});

test('stopping it withdraws its card, keeps its screen and leaves no process', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('make it', [bash('touch made')]);
  const session = await cockpit.start('claude', 'make it');
  const [request] = await cockpit.pending();
  await cockpit.untilShown(session, 'Do you want to proceed?');

  expect(await cockpit.call('session.stop', { session })).toMatchObject({
    process: 'exited',
    reason: 'Stopped by you',
  });
  expect(await cockpit.approval(request.id)).toMatchObject({ state: 'withdrawn' });
  expect(await cockpit.read(session)).toContain('touch made');
  expect(await cockpit.sandbox.isRunning(join(cockpit.sandbox.data, 'bin'))).toBe(false);
});

test('without tmux it runs under a holder, and a new file is shown whole', async () => {
  const cockpit = await testCockpit(withoutTmux);
  const file_path = join(cockpit.project, 'new.txt');
  cockpit.sandbox.model.script('write it', [{ tool: 'Write', input: { file_path, content: 'hello\nworld\n' } }]);
  const session = await cockpit.start('claude', 'write it');
  const [request] = await cockpit.pending();
  expect(request).toMatchObject({ kind: 'edit', summary: 'Create new.txt' });
  expect(request.detail).toMatchObject({ files: [{ diff: [expect.any(String), '+hello', '+world'] }] });
  await cockpit.allow(request);
  await cockpit.until(session, { activity: 'idle', pane: null });
  expect(readIfThere(file_path)).toBe('hello\nworld\n');
});
