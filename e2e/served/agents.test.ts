// What Claude Code and Codex both do when we launch them.
import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CARD_ALLOWANCE_MS } from '../../main/core/sessions/dialog-delay';
import type { CockpitEvent } from '../../shared/protocol/events';
import { testCockpit } from '../support/cockpit';
import { ROOT } from '../support/sandbox';
import { bash } from '../support/scripted-model';

describe.each(['claude', 'codex'])('%s', (agent) => {
  test('a request that waited long does not turn into a dialog for the terminal as it is allowed', async () => {
    const cockpit = await testCockpit();
    cockpit.sandbox.model.script('make it', [bash('touch made')]);
    await cockpit.start(agent, 'make it');
    const [request] = await cockpit.pending();
    await expect.poll(() => Date.now() - request.createdAt).toBeGreaterThan(CARD_ALLOWANCE_MS);

    const events: CockpitEvent[] = [];
    await cockpit.follow((event) => events.push(event));
    await cockpit.allow(request);
    const firstWithoutCard = () =>
      events.find((event) => event.type === 'session.saved' && event.session.reason !== request.summary);
    await expect.poll(firstWithoutCard).toBeDefined();
    expect(firstWithoutCard()).toMatchObject({ session: { dialog: null } });
  });

  test('work finished before a /clear while the app was dead is known', async () => {
    const cockpit = await testCockpit();
    const { sandbox } = cockpit;
    sandbox.model.script('make the marker', [bash('touch made')], ['The marker is made.']);
    const session = await cockpit.start(agent);
    const { id } = await cockpit.send(session, 'make the marker');
    const [request] = await cockpit.pending();
    const { pane, identity } = await cockpit.show(session);
    await cockpit.kill();

    const screen = () => sandbox.tmux('capture-pane', '-p', '-t', pane!.id);
    const press = (...keys: string[]) => sandbox.tmux('send-keys', '-t', pane!.id, ...keys);
    const sayYes = () => (
      /[❯›] 1\. Yes/.test(screen()) && !existsSync(join(cockpit.project, 'made')) && press('1'),
      screen()
    );
    await expect.poll(sayYes, { interval: 1_000 }).toMatch(/The marker is made[^]* for \S+s\b/);
    sandbox.tmux('set-buffer', '/clear', ';', 'paste-buffer', '-p', '-t', pane!.id);
    await expect.poll(screen).toMatch(/^[❯›]\s\/clear/m);
    press('Enter');
    await expect.poll(screen).not.toContain('The marker is made.');
    await cockpit.reopen();

    await cockpit.untilTurn(id, { state: 'completed', result: { message: 'The marker is made.' } });
    await cockpit.untilSettled(request.id, { state: 'answered_elsewhere' });
    // Codex clears its screen before its new thread has begun.
    await expect.poll(() => cockpit.nativeId(session)).not.toBe(identity.nativeId);
  });

  test('in a resumed session, /clear keeps the mode and a person’s /resume is followed', async () => {
    const cockpit = await testCockpit();
    const session = await cockpit.start(agent);
    const { nativeId } = await cockpit.converse(session, 'the first topic');
    const { mode } = await cockpit.show(session);
    await cockpit.call('session.stop', { session });
    await cockpit.call('session.resume', { session });
    await cockpit.enter(session, '/clear');
    await expect.poll(() => cockpit.nativeId(session)).not.toBe(nativeId);
    await cockpit.converse(session, 'the second topic');
    await cockpit.enter(session, 'typed by a person');
    await expect.poll(() => cockpit.call('turn.list', { session })).toMatchObject([{}, {}, { state: 'completed' }]);
    expect(await cockpit.show(session)).toMatchObject({ mode });
    await cockpit.enter(session, `/resume ${nativeId}`);
    await cockpit.until(session, { identity: { outcome: 'verified', nativeId } });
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
    model.script('say nothing', 'hang');
    const silent = await cockpit.send(session, 'say nothing\nat all');
    await cockpit.untilTurn(silent.id, { state: 'working' });
    await cockpit.call('turn.cancel', { turn: silent.id });
    await cockpit.untilTurn(silent.id, { state: 'cancelled' });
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
    const image = join(cockpit.project, 'picture.png');
    copyFileSync(join(ROOT, 'docs/images/cockpit.png'), image);
    for (const text of [`${image}\nis a path`, '!touch ran', '/usr/bin is a folder', 'ends in a backslash \\', long]) {
      expect(await cockpit.converse(session, text)).toMatchObject({ state: 'completed' });
      expect(cockpit.sandbox.model.lastHeard().includes(JSON.stringify(text).slice(1, -1))).toBe(true);
    }
    expect(await cockpit.converse(session, '\u200b!touch ran\u00ad\u200e 👩‍💻')).toMatchObject({ state: 'completed' });
    expect(cockpit.sandbox.model.lastHeard().includes('<pasted_content')).toBe(false);
    expect(existsSync(join(cockpit.project, 'ran'))).toBe(false);
    await expect(cockpit.send(session, 'a\x1b[201~\rb')).rejects.toMatchObject({ code: 'TEXT_REFUSED' });
    await expect(cockpit.send(session, 'é'.repeat(60_000))).rejects.toMatchObject({ code: 'TOO_LARGE' });
    for (const command of ['/clear', '\u200b/clear', 'exit']) {
      const result = await cockpit.converse(session, command).catch((error) => error);
      expect(result).toMatchObject(agent === 'claude' ? { code: 'TEXT_REFUSED' } : { state: 'completed' });
    }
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
