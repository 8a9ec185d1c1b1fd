import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { canRun, withAgent } from '../support/more-agents';
import { readIfThere } from '../support/sandbox';
import { bash, write } from '../support/scripted-model';

describe.runIf(canRun('pi'))('Pi', () => {
  test('its request survives a crash, and commands and edits are answered, ruled and stopped', async () => {
    const cockpit = await testCockpit(withAgent('pi'));
    const { sandbox, project } = cockpit;
    writeFileSync(join(project, 'notes.txt'), 'one\ntwo\nthree\n');
    const edits = [
      { oldText: 'three', newText: '3' },
      { oldText: 'one', newText: '1' },
    ];
    sandbox.model.script(
      'first job',
      [{ tool: 'read', input: { path: 'notes.txt' } }, bash('mkdir made')],
      [{ tool: 'edit', input: { path: 'notes.txt', edits } }],
      [write('~/outside.txt', 'x')],
      ['All done.'],
    );
    const session = await cockpit.start('pi', 'first job');
    const [command] = await cockpit.pending();
    expect(command.detail).toMatchObject({ kind: 'command', command: 'mkdir made' });
    await cockpit.until(session, { title: 'first job', activity: 'waiting', identity: { outcome: 'verified' } });
    await cockpit.kill();
    await cockpit.reopen();

    expect(await cockpit.pending()).toMatchObject([{ id: command.id }]);
    await cockpit.allow(command, { command: 'mkdir edited' });
    await cockpit.untilSettled(command.id, { state: 'delivered' });
    const [edit] = await cockpit.pending();
    expect(edit.detail).toMatchObject({ files: [{ diff: ['@@ -1,3 +1,3 @@', '-one', '+1', ' two', '-three', '+3'] }] });
    await cockpit.allow(edit);
    const [outside] = await cockpit.pending();
    expect(outside.detail).toMatchObject({ files: [{ path: join(sandbox.home, 'outside.txt') }] });
    await cockpit.deny(outside, { reason: 'Stay in the project' });
    await expect
      .poll(() => cockpit.call('turn.list', { session }))
      .toMatchObject([{ state: 'completed', result: { message: 'All done.' } }]);
    expect(sandbox.model.lastHeard()).toContain('Stay in the project');
    expect(readIfThere(project, 'notes.txt')).toBe('1\ntwo\n3\n');
    await expect
      .poll(async () => (await cockpit.call('session.transcript', { session })).text)
      .toMatch(/first job[^]*read notes.txt[^]*All done\./);

    await cockpit.call('rule.add', { cwd: project, argv: ['mkdir', 'ruled'] });
    sandbox.model.script('second job', [bash('mkdir ruled')], [bash('mkdir typed')], [bash('mkdir refused')], 'hang');
    const turn = await cockpit.send(session, 'second job');
    await expect.poll(() => cockpit.call('approval.list', {})).toMatchObject([{ summary: 'mkdir typed' }]);
    const [typed] = await cockpit.pending();
    await cockpit.untilShown(session, /Allow bash\?\s+mkdir typed/);
    await cockpit.type(session, '\x1b[B\r');
    await cockpit.untilSettled(typed.id, { decidedBy: 'terminal' });
    await cockpit.deny((await cockpit.pending())[0], { stop: true });
    await cockpit.untilTurn(turn.id, { state: 'interrupted' });

    sandbox.model.script('third job', [bash('mkdir cancelled')]);
    const third = await cockpit.send(session, 'third job');
    await cockpit.pending();
    await cockpit.call('turn.cancel', { turn: third.id });
    await cockpit.untilTurn(third.id, { state: 'cancelled' });
    await cockpit.pending(0);
    expect(readdirSync(project).sort()).toEqual(['edited', 'notes.txt', 'ruled', 'typed']);
  });

  test('it follows /new, leaves a draft alone, and resumes that exact conversation, still asking', async () => {
    const cockpit = await testCockpit(withAgent('pi'));
    const { sandbox } = cockpit;
    const session = await cockpit.start('pi');
    await cockpit.converse(session, 'remember toast');
    const first = await cockpit.nativeId(session);
    await cockpit.type(session, '/new');
    await cockpit.untilShown(session, '/new');
    await cockpit.type(session, '\r');
    await expect.poll(() => cockpit.nativeId(session)).not.toBe(first);
    await cockpit.type(session, 'my draft');
    expect(await cockpit.converse(session, '/remember marmalade')).toMatchObject({ state: 'completed' });
    expect(await cockpit.read(session)).toContain('my draft');
    const nativeId = await cockpit.nativeId(session);

    await cockpit.call('session.stop', { session });
    await cockpit.call('session.resume', { session });
    await cockpit.until(session, { activity: 'idle', mode: 'ask', identity: { outcome: 'verified', nativeId } });
    sandbox.model.script('now break', [bash('mkdir made')], 'fail');
    const { id } = await cockpit.send(session, 'now break');
    await cockpit.allow((await cockpit.pending())[0]);
    await cockpit.untilTurn(id, { state: 'failed', reason: expect.stringContaining('scripted failure') });
    expect(sandbox.model.lastHeard()).toContain('marmalade');
    expect(sandbox.model.lastHeard()).not.toMatch(/toast|my draft/);

    sandbox.model.script('with a revoked key', 'login');
    await cockpit.converse(session, 'with a revoked key');
    expect((await sandbox.run(['agent', 'list'])).stdout).toMatch(/^pi .*Logged out.*\/login/m);
  });

  test('a slow command is a job, behind one card, and only where it was set to ask', async () => {
    const cockpit = await testCockpit(withAgent('pi'));
    const { sandbox, project } = cockpit;
    const command = `echo 'it''s' built-$((6 * 7)) | tee -a log`;
    sandbox.model.script('build it', [{ tool: 'Bash', input: { command, timeout: 600 } }]);
    const session = await cockpit.start('pi');
    const denied = await cockpit.send(session, 'build it');
    await cockpit.deny((await cockpit.pending())[0]);
    await cockpit.untilTurn(denied.id, { state: 'completed' });
    expect(readIfThere(project, 'log')).toBeNull();

    const { id } = await cockpit.send(session, 'build it');
    const [request] = await cockpit.pending();
    expect(request.detail).toMatchObject({ command, description: expect.stringContaining('background job') });
    await cockpit.allow(request);
    await cockpit.untilTurn(id, { state: 'completed' });
    expect(sandbox.model.lastHeard()).toContain('its built-42');

    await cockpit.converse(await cockpit.start('pi', undefined, { mode: undefined }), 'build it');
    expect(readIfThere(project, 'log')).toBe('its built-42\n'.repeat(2));
    expect(await cockpit.call('job.list', {})).toMatchObject([{ command, status: 'completed' }]);
  });
});
