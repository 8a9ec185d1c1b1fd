// Sending and cancelling at any size, and with the user's own key bindings, editor mode and hooks.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit, withoutTmux, type TestCockpit } from '../support/cockpit';
import type { Sandbox } from '../support/sandbox';
import { bash } from '../support/scripted-model';

const SENTENCE = 'This sentence is long enough to wrap many times in a narrow panel, and then to scroll. '
  .repeat(3)
  .trim();
const NINE_LINES = Array.from({ length: 9 }, (_line, index) => `line number ${index + 1}`).join('\n');

function save({ home }: Sandbox, name: string, content: object) {
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), JSON.stringify(content));
}
const bindKeys = (sandbox: Sandbox, bindings: object) =>
  save(sandbox, '.claude/keybindings.json', { bindings: [{ context: 'Chat', bindings }] });

/** A UserPromptSubmit hook that refuses any message with "password" in it. */
function refusingHooks({ home }: Sandbox, refusal = 'echo "No secrets, please" >&2; exit 2') {
  const command = join(home, 'check-prompt');
  writeFileSync(command, `#!/bin/sh\nif grep -q password; then ${refusal}; fi\n`, { mode: 0o755 });
  return { hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command }] }] } };
}

async function cancelsAndGoesOn(cockpit: TestCockpit, session: string) {
  const { model } = cockpit.sandbox;
  model.script('think forever', 'hang');
  model.script('carry on', ['Carrying on.']);
  const { id } = await cockpit.send(session, 'think forever');
  await cockpit.untilTurn(id, { state: 'working' });
  await expect.poll(() => model.answered('think forever')).toBe(1);
  await cockpit.call('turn.cancel', { turn: id });
  await cockpit.untilTurn(id, { state: 'cancelled' });
  expect(await cockpit.converse(session, 'carry on')).toMatchObject({ result: { message: 'Carrying on.' } });
}

test.each([
  { cols: 41, rows: 8 },
  { cols: 41, rows: 17 },
  { cols: 12, rows: 3 },
  { cols: 41, rows: 8, prepare: withoutTmux },
])('Claude Code at $cols x $rows gets a message whole and once', async ({ cols, rows, prepare }) => {
  const cockpit = await testCockpit(prepare);
  const session = await cockpit.start('claude');
  await cockpit.until(session, { activity: 'idle' });
  const { terminal } = await cockpit.view(session, { cols, rows });
  for (const text of [SENTENCE, NINE_LINES]) {
    expect(await cockpit.converse(session, text)).toMatchObject({ state: 'completed' });
    expect(cockpit.sandbox.model.lastHeard()).toContain(JSON.stringify(text).slice(1, -1));
  }
  expect(cockpit.sandbox.model.lastHeard()).not.toContain('<pasted_content');
  expect(await cockpit.call('turn.list', { session })).toHaveLength(2);
  await cancelsAndGoesOn(cockpit, session);
  await expect.poll(() => [terminal.cols, terminal.rows]).toEqual([cols, rows]);
});

test('a message waits while an adopted Claude Code’s pane is too small, and the pane keeps its size', async () => {
  const cockpit = await testCockpit();
  const pane = await cockpit.inUserTmux('claude', { identity: { outcome: 'verified' } });
  const { id: session } = await cockpit.call('session.adopt', { pane });
  cockpit.sandbox.userTmux('resize-window', '-t', pane, '-x', '41', '-y', '8');
  const { id } = await cockpit.send(session, NINE_LINES);
  await cockpit.untilTurn(id, { state: 'queued', reason: expect.stringContaining('too small') });
  cockpit.sandbox.userTmux('resize-window', '-t', pane, '-y', '30');
  await cockpit.untilTurn(id, { state: 'completed' });
});

test.each([
  ['vim mode', (sandbox: Sandbox) => save(sandbox, '.claude/settings.json', { editorMode: 'vim' })],
  [
    'Enter and Escape rebound',
    (sandbox: Sandbox) =>
      bindKeys(sandbox, {
        enter: 'chat:newline',
        'ctrl+x enter': null,
        'ctrl+enter': null,
        'ctrl+k ctrl+j': 'chat:submit',
        escape: 'chat:stash',
      }),
  ],
])('Claude Code with %s takes and cancels turns', async (_name, prepare) => {
  const cockpit = await testCockpit(prepare);
  await cancelsAndGoesOn(cockpit, await cockpit.start('claude'));
});

test('cancelling Claude Code’s turn closes its dialog, and leaves a draft as it is', async () => {
  const cockpit = await testCockpit((sandbox) => save(sandbox, '.claude/settings.json', { editorMode: 'vim' }));
  const { model } = cockpit.sandbox;
  model.script('make the marker', [bash('touch made')]);
  model.script('think forever', 'hang');
  const session = await cockpit.start('claude');
  const asking = await cockpit.send(session, 'make the marker');
  await cockpit.pending();
  await cockpit.untilShown(session, 'Do you want to proceed?');
  await cockpit.call('turn.cancel', { turn: asking.id });
  await cockpit.untilTurn(asking.id, { state: 'cancelled' });
  await cockpit.pending(0);

  const thinking = await cockpit.send(session, 'think forever');
  await cockpit.untilTurn(thinking.id, { state: 'working' });
  await cockpit.type(session, '\x1b[200~half a thought\x1b[201~');
  await cockpit.untilShown(session, '❯\u00a0half a thought');
  await cockpit.call('turn.cancel', { turn: thinking.id });
  await cockpit.untilTurn(thinking.id, { state: 'cancelled' });
  expect(await cockpit.read(session)).toMatch(/❯\u00a0.*half a thought/);
});

test.each([
  ['vim mode', '[tui]\nvim_mode_default = true'],
  [
    'its keys rebound',
    '[tui.keymap]\ncomposer.submit = "ctrl-j"\neditor.insert_newline = ["enter"]\nchat.interrupt_turn = "f12"',
  ],
])('an embedded Codex with %s takes and cancels turns', async (_name, settings) => {
  const cockpit = await testCockpit(({ home }) => appendFileSync(join(home, '.codex/config.toml'), `${settings}\n`));
  const pane = await cockpit.inUserTmux('codex --no-daemon', { identity: { outcome: 'verified' } });
  await cancelsAndGoesOn(cockpit, (await cockpit.call('session.adopt', { pane })).id);
});

const answer = (reply: object) => `echo '${JSON.stringify(reply)}'`;
const withheld = { hookEventName: 'UserPromptSubmit', suppressOriginalPrompt: true };

test.each([
  ['exits 2', undefined],
  ['withholds the prompt', answer({ decision: 'block', reason: 'No secrets, please', hookSpecificOutput: withheld })],
  ['stops the turn', answer({ continue: false, stopReason: 'No secrets, please' })],
])('a message fails with the reason of a Claude Code hook that %s, and the next completes', async (_how, refusal) => {
  const cockpit = await testCockpit((sandbox) =>
    save(sandbox, '.claude/settings.json', refusingHooks(sandbox, refusal)),
  );
  await refusesAndGoesOn(cockpit, await cockpit.start('claude'));
});

test('a message fails with the reason of a Codex hook, and the next completes', async () => {
  const cockpit = await testCockpit((sandbox) => save(sandbox, '.codex/hooks.json', refusingHooks(sandbox)));
  const session = await cockpit.start('codex');
  await cockpit.untilShown(session, /Hooks need review[^]*2\. Trust/);
  const trust = async () => {
    if ((await cockpit.read(session)).includes('Hooks need review')) await cockpit.type(session, '2\r');
    return readFileSync(join(cockpit.sandbox.home, '.codex/config.toml'), 'utf8');
  };
  await expect.poll(trust, { interval: 1_000 }).toContain('trusted_hash');
  await refusesAndGoesOn(cockpit, session);
});

async function refusesAndGoesOn(cockpit: TestCockpit, session: string) {
  // Codex tells a hook's reason only to those who follow its thread, which is possible from its first turn on.
  await cockpit.converse(session, 'first');
  for (const text of ['my password is hunter2', `the password\n${NINE_LINES}`, 'hello'])
    await cockpit.send(session, text);
  const refused = { origin: 'cockpit', state: 'failed', reason: 'A hook refused it: No secrets, please' };
  await expect
    .poll(() => cockpit.call('turn.list', { session }))
    .toMatchObject([{}, refused, refused, { text: 'hello', state: 'completed' }]);
}
