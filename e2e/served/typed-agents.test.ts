import { describe, expect, test } from 'vitest';
import { testCockpit, withoutTmux, type TestCockpit } from '../support/cockpit';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { refusal } from '../support/steps';

const ASKING = { claude: 'claude --permission-mode manual', codex: 'codex -s read-only -a on-request' };

async function typedIn({ call }: TestCockpit, shell: string) {
  const find = async () =>
    (await call('session.list', {})).find((each) => each.inShell === shell && each.process === 'live');
  await expect.poll(find).toMatchObject({ identity: { outcome: 'verified' } });
  return (await find())!.id;
}

describe.each([
  ['tmux', undefined],
  ['a holder', withoutTmux],
])('under %s', (_name, prepare) => {
  test.each([
    ['claude', 'hook'],
    ['codex', 'server'],
  ] as const)('%s typed in a shell is a session across a kill, and leaves the shell', async (agent, channel) => {
    const cockpit = await testCockpit(prepare);
    const { sandbox, project, call } = cockpit;
    const shell = await cockpit.start('shell');
    sandbox.model.script('make the file', [bash('echo ran >> made')]);
    await cockpit.type(shell, `${ASKING[agent]} 'make the file'\r`);
    const session = await typedIn(cockpit, shell);
    expect(await cockpit.show(session)).toMatchObject({ agent, cwd: project, adopted: false });

    const [request] = await cockpit.pending();
    expect(await cockpit.approval(request.id)).toMatchObject({ sessionId: session, channel });
    await cockpit.kill();
    await cockpit.reopen();
    await cockpit.allow(request);
    await expect.poll(() => call('turn.list', { session })).toMatchObject([{ origin: 'terminal', state: 'completed' }]);
    expect(readIfThere(project, 'made')).toBe('ran\n');
    expect(JSON.stringify(await cockpit.transcript(session))).toContain('echo ran >> made');

    const nativeId = await cockpit.nativeId(session);
    await call('session.stop', { session });
    // Codex's daemon would keep the thread for another minute.
    await cockpit.type(shell, `${agent === 'codex' ? 'codex app-server daemon stop; ' : ''}echo back-$((6 * 7))\r`);
    await cockpit.untilShown(shell, 'back-42');
    await call('session.resume', { session });
    expect(await cockpit.converse(session, 'hello')).toMatchObject({ state: 'completed' });
    expect(await cockpit.show(session)).toMatchObject({ identity: { outcome: 'verified', nativeId } });
    expect(await cockpit.show(session)).not.toHaveProperty('inShell');
  });
});

test('nothing is typed for an agent that was suspended, and it ends with its shell', async () => {
  const cockpit = await testCockpit();
  const shell = await cockpit.start('shell', ASKING.claude);
  const session = await typedIn(cockpit, shell);
  await cockpit.converse(session, 'hello');
  await cockpit.type(session, '\x1a');
  await cockpit.untilShown(shell, 'Stopped');
  const turn = await cockpit.send(session, 'touch wrong');
  await cockpit.untilTurn(turn.id, { state: 'queued', reason: expect.stringContaining('keyboard') });
  await expect(cockpit.call('session.release', { session })).rejects.toMatchObject(refusal('NOT_ADOPTED'));

  await cockpit.call('session.stop', { session: shell });
  await cockpit.until(session, { process: 'exited', archivedAt: null });
  expect(readIfThere(cockpit.project, 'wrong')).toBeNull();
});

test('one that is typed while the app is closed is found, and a script’s agent neither waits nor is a session', async () => {
  const cockpit = await testCockpit();
  const { sandbox } = cockpit;
  const shell = await cockpit.start('shell');
  const pane = (await cockpit.show(shell)).pane!.id;
  await cockpit.kill();
  sandbox.model.script('make the file', [bash('touch made')]);
  sandbox.tmux('send-keys', '-t', pane, `${ASKING.claude} -p 'make the file'; ${ASKING.claude}`, 'Enter');
  await expect.poll(() => sandbox.tmux('capture-pane', '-p', '-t', pane)).toMatch(/^❯/m);
  await cockpit.reopen();
  const session = await typedIn(cockpit, shell);
  expect(await cockpit.call('session.list', {})).toHaveLength(2);

  // With no prompt, it leaves no row in the rail.
  await cockpit.until(session, { activity: 'idle' });
  await cockpit.type(session, '/exit');
  await cockpit.untilShown(session, '/exit');
  await cockpit.type(session, '\r');
  await cockpit.until(session, { process: 'exited', archivedAt: expect.any(Number), unread: false });
});
