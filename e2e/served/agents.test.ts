// What Claude Code and Codex both do when we launch them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';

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

  test('a turn can be cancelled, an API error fails one, and the next still works', async () => {
    const cockpit = await testCockpit();
    const { model } = cockpit.sandbox;
    model.script('think forever', ['Thinking.', bash('true')], 'hang');
    model.script('break down', 'fail');
    const session = await cockpit.start(agent);
    const { id } = await cockpit.send(session, 'think forever');
    await expect
      .poll(async () => {
        for (const request of await cockpit.call('approval.list', {})) await cockpit.allow(request);
        return model.lastHeard();
      })
      .toMatch(/tool_result|function_call_output/);
    await cockpit.untilTurn(id, { state: 'working' });
    await cockpit.call('turn.cancel', { turn: id });
    await cockpit.untilTurn(id, { state: 'cancelled' });
    expect(await cockpit.converse(session, 'break down')).toMatchObject({
      state: 'failed',
      reason: expect.stringContaining('scripted failure'),
    });
    model.script('carry on', ['Carrying on.']);
    expect(await cockpit.converse(session, 'carry on')).toMatchObject({ state: 'completed' });
  });

  test('text stays text, up to 100 KB', async () => {
    const cockpit = await testCockpit();
    const session = await cockpit.start(agent);
    const long = `${Array.from({ length: 40 }, (_line, n) => `line ${n} é 🚀`).join('\n')}\n${'word '.repeat(19_000)}the end`;
    for (const text of ['!touch ran', '/usr/bin is a folder', 'ends in a backslash \\', long]) {
      expect(await cockpit.converse(session, text)).toMatchObject({ state: 'completed' });
      expect(cockpit.sandbox.model.lastHeard().includes(JSON.stringify(text).slice(1, -1))).toBe(true);
    }
    expect(cockpit.sandbox.model.lastHeard().includes('<pasted_content')).toBe(false);
    expect(existsSync(join(cockpit.project, 'ran'))).toBe(false);
    await expect(cockpit.send(session, 'a\x1b[201~\rb')).rejects.toMatchObject({ code: 'TEXT_REFUSED' });
    await expect(cockpit.send(session, 'é'.repeat(60_000))).rejects.toMatchObject({ code: 'TOO_LARGE' });
    const slash = await cockpit.converse(session, '/clear').catch((error) => error);
    expect(slash).toMatchObject(agent === 'claude' ? { code: 'TEXT_REFUSED' } : { state: 'completed' });
  });

  test('a first prompt is held behind a start-up dialog', async () => {
    const cockpit = await testCockpit();
    const session = await cockpit.start(agent, 'held back', {
      cwd: cockpit.sandbox.folder('stranger', { trusted: false, branch: 'main' }),
    });
    await cockpit.until(session, { activity: 'waiting', dialog: 'Trust this folder?' });
    await expect
      .poll(() => cockpit.call('turn.list', { session }))
      .toMatchObject([{ state: 'queued', reason: 'It needs you in the terminal' }]);
    await cockpit.call('session.stop', { session });
    await expect
      .poll(() => cockpit.call('turn.list', { session }))
      .toMatchObject([{ state: 'cancelled', sentAt: null }]);
  });

  test('an earlier conversation is imported once, and resumed', async () => {
    const cockpit = await testCockpit();
    const { call, project: cwd } = cockpit;
    const original = await cockpit.start(agent);
    const { nativeId } = await cockpit.converse(original, 'an old topic');
    expect(await call('session.past', { cwd })).toEqual([]);
    await call('session.stop', { session: original });
    await call('session.delete', { session: original });

    expect(await call('session.past', { cwd })).toMatchObject([{ agent, nativeId, title: 'an old topic' }]);
    const [{ id: session }] = await call('session.import', { cwd });
    expect(await call('session.import', { cwd })).toEqual([]);
    await call('session.resume', { session });
    expect(await cockpit.converse(session, 'go on')).toMatchObject({ state: 'completed', nativeId });
    expect(cockpit.sandbox.model.lastHeard()).toContain('an old topic');
    expect(await call('turn.list', { session })).toHaveLength(1);
  });
});
