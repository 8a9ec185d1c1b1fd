// The main job with each real agent: a message, its request, a crash of the app, and the answer.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { canRun, withAgent } from '../support/more-agents';
import { readIfThere } from '../support/sandbox';
import { bash, write } from '../support/scripted-model';

describe.each(['claude', 'codex'])('%s', (agent) => {
  test('a turn waits on its request across an app kill, and completes with its message and tokens', async () => {
    const cockpit = await testCockpit();
    cockpit.sandbox.model.script('make the marker', [bash('echo ran >> log')], ['The marker is made.']);
    const session = await cockpit.start(agent);
    const { turnId } = await cockpit.send(session, 'make the marker');
    const [request] = await cockpit.pending();
    await cockpit.untilTurn(turnId, { state: 'waiting', approvalId: request.id, origin: 'cockpit' });
    const later = await cockpit.send(session, '1');
    await cockpit.untilTurn(later.id, { state: 'queued', reason: expect.stringContaining('waits for your answer') });

    await cockpit.kill();
    await cockpit.reopen();
    expect(await cockpit.pending()).toMatchObject([
      { id: request.id, summary: expect.stringContaining('echo ran >> log') },
    ]);
    expect(existsSync(join(cockpit.project, 'log'))).toBe(false);
    await cockpit.allow(request);
    expect(await cockpit.call('turn.wait', { turn: turnId })).toMatchObject({
      state: 'completed',
      result: { message: 'The marker is made.', tokens: { input: 2400, output: 84 } },
    });
    await cockpit.untilSettled(request.id, { state: 'delivered' });
    await cockpit.untilTurn(later.id, { state: 'completed', result: { message: 'Done.' } });
    expect(readIfThere(cockpit.project, 'log')).toBe('ran\n');
    expect(await cockpit.call('turn.list', { session })).toHaveLength(2);
  });

  test('it follows /clear, and resumes that exact conversation after the tmux server is killed', async () => {
    const cockpit = await testCockpit();
    const { model } = cockpit.sandbox;
    const session = await cockpit.start(agent);
    const first = (await cockpit.converse(session, 'the first topic')).nativeId;
    await cockpit.enter(session, '/clear');
    await expect.poll(() => cockpit.nativeId(session)).not.toBe(first);
    await cockpit.enter(session, 'the second topic');
    await expect
      .poll(() => cockpit.call('turn.list', { session }))
      .toMatchObject([{}, { origin: 'terminal', state: 'completed' }]);
    const second = await cockpit.nativeId(session);
    // A newer conversation in the same folder is what "the latest" would pick.
    const newer = await cockpit.start(agent);
    await cockpit.converse(newer, 'the third topic');

    cockpit.sandbox.tmux('kill-server');
    for (const lost of [session, newer]) await cockpit.until(lost, { process: 'lost' });
    await expect
      .poll(() => cockpit.call('session.resume', { session }).catch((error) => error.message))
      .toMatchObject({ process: 'live' });
    model.script('what was it', [bash('touch asked')]);
    await cockpit.send(session, 'what was it');
    await cockpit.pending();
    expect(model.lastHeard().match(/the \w+ topic/g)).toEqual(['the second topic']);
    expect(await cockpit.call('session.verify', { session })).toMatchObject({
      outcome: 'verified',
      nativeId: second,
      history: [{ nativeId: first }, { nativeId: second }, { nativeId: second }],
    });
    expect((await cockpit.show(session)).mode).toMatch(/^(manual|read-only)$/);
    await expect
      .poll(() => cockpit.call('session.resume-all', {}))
      .toMatchObject([{ session: { id: newer }, error: null }]);
  });
});

describe.each(['gemini', 'opencode', 'qwen', 'copilot'].filter(canRun))('%s', (agent) => {
  test('its pending request survives a crash, and commands and edits are answered, ruled and stopped', async () => {
    const cockpit = await testCockpit(withAgent(agent));
    const { sandbox, project } = cockpit;
    const file_path = join(project, 'notes.txt');
    writeFileSync(file_path, 'alpha\n');
    sandbox.model.script(
      'first job',
      [{ tool: 'Read', input: { file_path } }],
      [bash('mkdir made', 'Make it')],
      // Copilot has no tool that overwrites a file.
      [
        agent === 'copilot'
          ? { tool: 'edit', input: { file_path, old_str: 'alpha\n', new_str: 'beta\n' } }
          : write(file_path, 'beta\n'),
      ],
      ['All **done**.'],
    );
    const session = await cockpit.start(agent, 'first job');
    const [command] = await cockpit.pending();
    expect(command).toMatchObject({ detail: { kind: 'command', command: 'mkdir made', options: {} }, grants: [] });
    await cockpit.until(session, { shows: 'transcript', activity: 'waiting', identity: { outcome: 'verified' } });
    await cockpit.kill();
    await cockpit.reopen();

    expect(await cockpit.pending()).toMatchObject([{ id: command.id, fingerprint: command.fingerprint }]);
    await cockpit.allow(command);
    await cockpit.untilSettled(command.id, { state: 'delivered', decidedBy: 'operator' });
    const [edit] = await cockpit.pending();
    expect(existsSync(join(project, 'made'))).toBe(true);
    expect(edit.detail).toMatchObject({ files: [{ change: 'edit', diff: ['@@ -1,1 +1,1 @@', '-alpha', '+beta'] }] });
    await cockpit.allow(edit);
    await expect
      .poll(() => cockpit.call('turn.list', { session }))
      .toMatchObject([{ state: 'completed', result: { message: 'All **done**.' } }]);
    expect(readIfThere(project, 'notes.txt')).toBe('beta\n');

    await cockpit.call('rule.add', { cwd: project, argv: ['mkdir', 'ruled'] });
    sandbox.model.script('second job', [bash('mkdir ruled')], [bash('mkdir refused')], 'hang');
    const turn = await cockpit.send(session, 'second job');
    const [refused] = await cockpit.pending();
    await cockpit.deny(refused, { stop: true });
    await cockpit.untilTurn(turn.id, { state: 'interrupted' });
    await cockpit.untilSettled(refused.id, { state: 'delivered', outcome: 'Denied' });

    sandbox.model.script('third job', [bash('mkdir cancelled')]);
    const third = await cockpit.send(session, 'third job');
    const [cancelled] = await cockpit.pending();
    await cockpit.call('turn.cancel', { turn: third.id });
    await cockpit.untilSettled(cancelled.id, { state: 'withdrawn' });
    await cockpit.untilTurn(third.id, { state: 'cancelled' });
    expect(readdirSync(project).sort()).toEqual(['made', 'notes.txt', 'ruled']);
  });
});
