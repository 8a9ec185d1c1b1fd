import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { platform } from '../../main/platform/platform';
import { members } from '../../main/platform/process-tree';
import { testCockpit } from '../support/cockpit';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';

const patch = (...lines: string[]) => ({
  tool: 'exec_command',
  input: { cmd: ["apply_patch <<'EOF'", '*** Begin Patch', ...lines, '*** End Patch', 'EOF'].join('\n') },
});

test('a patch shows as a diff, also when it was asked for while the app was dead, and can be denied', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  writeFileSync(join(project, 'notes.txt'), 'alpha\n');
  sandbox.model.script('patch it', [
    patch('*** Update File: notes.txt', '@@', '-alpha', '+beta', '*** Add File: new.txt', '+hello'),
  ]);
  const session = await cockpit.start('codex');
  await cockpit.until(session, { activity: 'idle', identity: { outcome: 'verified', source: 'codex-app-server' } });
  const pane = (await cockpit.show(session)).pane!.id;
  await cockpit.kill();
  sandbox.tmux('set-buffer', 'patch it', ';', 'paste-buffer', '-p', '-t', pane, ';', 'send-keys', '-t', pane, 'Enter');
  await expect
    .poll(() => sandbox.tmux('capture-pane', '-p', '-t', pane))
    .toContain('Would you like to make the following edits?');
  await cockpit.reopen();

  const [request] = await cockpit.pending();
  expect(request.detail).toMatchObject({
    files: [
      { change: 'create', diff: ['@@ -1,0 +1,1 @@', '+hello'] },
      { change: 'edit', diff: ['@@ -1 +1 @@', '-alpha', '+beta'] },
    ],
  });
  await cockpit.deny(request);
  await cockpit.untilSettled(request.id, { state: 'delivered', outcome: 'Denied' });
  await expect
    .poll(() => cockpit.call('turn.list', { session }))
    .toMatchObject([{ origin: 'terminal', state: 'completed' }]);
  expect(readIfThere(project, 'notes.txt')).toBe('alpha\n');
});

test('an answer in the terminal closes the card, and a message leaves a draft as it is', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.script('be slow', [bash('touch started; until [ -f go ]; do sleep 0.1; done')]);
  const session = await cockpit.start('codex', 'be slow');
  const [request] = await cockpit.pending();
  await cockpit.untilShown(session, 'Yes, proceed');
  await cockpit.type(session, 'y');
  await expect.poll(() => existsSync(join(cockpit.project, 'started'))).toBe(true);
  await expect(cockpit.deny(request)).rejects.toMatchObject({ code: 'ALREADY_SETTLED' });
  await cockpit.untilSettled(request.id, { state: 'answered_elsewhere', outcome: 'Allowed in the terminal' });
  writeFileSync(join(cockpit.project, 'go'), '');

  await cockpit.type(session, '\x1b[200~half a thought\x1b[201~');
  expect(await cockpit.converse(session, 'a whole message')).toMatchObject({ state: 'completed' });
  await cockpit.untilShown(session, /› half a thought\n─/);
});

test('a question is answered within its turn', async () => {
  const cockpit = await testCockpit();
  const options = ['Red', 'Blue'].map((label) => ({ label, description: label }));
  const input = { questions: [{ id: 'colour', header: 'Colour', question: 'Which colour?', options }] };
  cockpit.sandbox.model.script('ask me', [{ tool: 'message_user.request_user_input', input }]);
  const session = await cockpit.start('codex');
  await cockpit.enterPlanMode(session);
  await cockpit.enter(session, 'ask me');

  await cockpit.pending();
  await expect
    .poll(() => cockpit.call('turn.list', { session }))
    .toMatchObject([{}, { state: 'waiting', reason: 'Which colour?' }]);
  const [, { id }] = await cockpit.call('turn.list', { session });
  await cockpit.call('turn.respond', { turn: id, text: 'Blue' });
  await cockpit.untilTurn(id, { state: 'completed' });
  expect(cockpit.sandbox.model.lastHeard()).toContain('Blue');
});

test.each(['stop', 'quit'])('a %s ends its app-server too', async (how) => {
  const cockpit = await testCockpit();
  const sockets = join(cockpit.sandbox.data, 'io');
  const session = await cockpit.start('codex');
  await cockpit.until(session, { activity: 'idle' });
  expect(await cockpit.sandbox.isRunning('app-server')).toBe(true);

  if (how === 'stop') await cockpit.call('session.stop', { session });
  else await cockpit.enter(session, '/quit');
  await cockpit.until(session, { process: 'exited' });
  await expect.poll(() => cockpit.sandbox.isRunning(sockets)).toBe(false);
  expect(readdirSync(sockets)).toEqual([]);
});

test('on loopback ports, as on Windows, it keeps a card through a kill, and nobody gets in without the token', async () => {
  // With a setting for Perl, the holder is Node's.
  const cockpit = await testCockpit(({ env }) => void Object.assign(env, { PERL5LIB: '/nowhere' }));
  const { sandbox, project } = cockpit;
  const holder = join(sandbox.data, 'bin/codex-holder.mjs');
  const asOnWindows = `process.env.WHEELHOUSE_PROGRAM = process.env.WHEELHOUSE_PROGRAM.replace('"usesPorts":false', '"usesPorts":true');`;
  writeFileSync(holder, asOnWindows + readFileSync(holder, 'utf8'));
  sandbox.model.script('make it', [bash('echo made > made.txt')]);
  const session = await cockpit.start('codex', 'make it');
  const [request] = await cockpit.pending();
  await cockpit.kill();
  await cockpit.reopen();
  await cockpit.until(session, { identity: { outcome: 'verified', source: 'codex-app-server' } });
  await cockpit.allow(request);
  await expect.poll(() => readIfThere(project, 'made.txt')).toBe('made\n');

  // The server's and the proxy's.
  const sockets = join(sandbox.data, 'io');
  const [server] = readIfThere(sockets, readdirSync(sockets)[0])!.split('\n');
  const ours = await members({ root: { pid: -1, start: '' }, marker: `WHEELHOUSE_SESSION_ID=${session}` }, []);
  const proxy = (await Promise.all(ours.map(({ pid }) => platform.processes.argumentsOf(pid))))
    .flat()
    .find((word) => /^ws:.*:[1-9]\d*$/.test(word))!;
  expect(proxy).not.toBe(server);
  for (const url of [server, proxy]) await expect(once(new WebSocket(url), 'open')).rejects.toThrow('401');
  await cockpit.call('session.stop', { session });
  expect(readdirSync(sockets)).toEqual([]);
});

test('the name that Codex gives its thread becomes the title', async () => {
  const cockpit = await testCockpit();
  cockpit.sandbox.model.suggestTitle('Login bug');
  const session = await cockpit.start('codex', undefined, { mode: undefined });
  await cockpit.converse(session, 'think about the login bug');
  await cockpit.until(session, { title: 'Login bug' });
});
