import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { pidOf } from '../support/processes';
import { readIfThere } from '../support/sandbox';

test('the practice agent says that it has no model, asks, and runs what is allowed', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('practice');
  await cockpit.until(session, { activity: 'idle', mode: 'ask', identity: { outcome: 'verified' } });
  await cockpit.untilShown(session, 'I have no model');

  await cockpit.type(session, 'echo a >> log\x1b\recho b >> log\r');
  const [request] = await cockpit.pending();
  expect(request).toMatchObject({
    sessionId: session,
    kind: 'command',
    detail: { command: 'echo a >> log\necho b >> log' },
  });
  const [reason, title] = ['echo a >> log ↵ echo b >> log', 'echo a >> log echo b >> log'];
  await cockpit.until(session, { activity: 'waiting', reason, title });
  expect(await cockpit.allow(request)).toMatchObject({ state: 'decided', decision: 'allow' });
  await cockpit.untilSettled(request.id, { state: 'delivered' });
  await cockpit.until(session, { activity: 'idle', unread: true, waitingSince: null });
  expect(readIfThere(cockpit.project, 'log')).toBe('a\nb\n');
});

test('a paste does not answer its question, and a typed answer closes the card', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('practice', 'touch made');
  const [request] = await cockpit.pending();
  await cockpit.type(session, '\x1b[200~y\x1b[201~\rn\r');
  await cockpit.untilSettled(request.id, { state: 'answered_elsewhere', outcome: 'Denied in the terminal' });
  expect(existsSync(join(cockpit.project, 'made'))).toBe(false);
});

test('a decision arrives while the pane is in copy mode', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('practice', 'echo ran >> log');
  const [request] = await cockpit.pending();
  cockpit.sandbox.tmux('copy-mode', '-t', (await cockpit.show(session)).pane!.id);
  await cockpit.allow(request);
  await cockpit.until(session, { activity: 'idle' });
  expect(readIfThere(cockpit.project, 'log')).toBe('ran\n');
});

test('a decision that the agent does not act on is unconfirmed, until it does', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('practice', 'echo ran >> log');
  const [request] = await cockpit.pending();
  const agent = await pidOf(cockpit, session, 'practice-agent.mjs');
  process.kill(agent, 'SIGSTOP');
  await cockpit.allow(request);
  await cockpit.untilSettled(request.id, { state: 'unconfirmed' });
  await expect(cockpit.allow(request)).rejects.toMatchObject({ code: 'ALREADY_SETTLED' });

  process.kill(agent, 'SIGCONT');
  await cockpit.untilSettled(request.id, { state: 'delivered' });
  await cockpit.until(session, { activity: 'idle' });
  expect(readIfThere(cockpit.project, 'log')).toBe('ran\n');
});

test('a decision saved while its asker was away survives another crash and runs once', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('practice', 'echo ran >> log');
  const [request] = await cockpit.pending();
  const hook = await pidOf(cockpit, session, 'hook.mjs');
  process.kill(hook, 'SIGSTOP');
  await cockpit.kill();
  await cockpit.reopen();
  await cockpit.allow(request);
  await cockpit.kill();
  await cockpit.reopen();
  expect(await cockpit.approval(request.id)).toMatchObject({ state: 'decided' });

  process.kill(hook, 'SIGCONT');
  await cockpit.untilSettled(request.id, { state: 'delivered' });
  await cockpit.until(session, { activity: 'idle' });
  expect(readIfThere(cockpit.project, 'log')).toBe('ran\n');
});

test('a clean quit leaves the request waiting, and what happened meanwhile is known at the next start', async () => {
  const cockpit = await testCockpit();
  const [answered, waiting] = [
    await cockpit.start('practice', 'touch one'),
    await cockpit.start('practice', 'touch two'),
  ];
  const requests = await cockpit.pending(2);
  const [one, two] = [answered, waiting].map((id) => requests.find(({ sessionId }) => sessionId === id)!);
  const pane = (await cockpit.show(answered)).pane!.id;
  await cockpit.served().stop();

  cockpit.sandbox.tmux('send-keys', '-t', pane, 'y', 'Enter');
  await expect.poll(() => existsSync(join(cockpit.project, 'one'))).toBe(true);
  await cockpit.reopen();
  expect((await cockpit.call('approval.list', {})).map(({ id }) => id)).toEqual([two.id]);
  await cockpit.untilSettled(one.id, { state: 'answered_elsewhere', outcome: 'Allowed in the terminal' });
  await cockpit.until(answered, { activity: 'idle', unread: true });
  await cockpit.allow(two);
  await cockpit.untilSettled(two.id, { state: 'delivered' });
});

test('a request whose asker has died is withdrawn, and the terminal’s own question shows instead', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('practice', 'touch made');
  const [request] = await cockpit.pending();
  process.kill(await pidOf(cockpit, session, 'hook.mjs'), 'SIGKILL');
  await cockpit.untilSettled(request.id, { state: 'withdrawn' });
  await cockpit.until(session, { activity: 'waiting', dialog: 'It asks for permission' });
});

test('an agent cannot answer, type or launch, with its token or without', async () => {
  const cockpit = await testCockpit();
  const asker = await cockpit.start('practice', 'touch made');
  const [{ id, fingerprint }] = await cockpit.pending();
  const attempts = [
    `approval allow ${id} --fingerprint ${fingerprint}`,
    `session type ${asker} y`,
    'session new --agent shell --cwd .',
  ].flatMap((args) => [`wheelhouse --json ${args}`, `env -u WHEELHOUSE_TOKEN wheelhouse --json ${args}`]);
  const script = `(${attempts.join('; ')}; wheelhouse --json status) > out.tmp; mv out.tmp out`;
  await cockpit.start('practice', script, { mode: 'auto' });

  await expect.poll(() => readIfThere(cockpit.project, 'out')).not.toBeNull();
  const results = readIfThere(cockpit.project, 'out')!
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(results.slice(0, -1).map(({ error }) => error.code)).toEqual(attempts.map(() => 'FORBIDDEN'));
  expect(results.at(-1)).toHaveProperty('pid');
  expect(results.at(-1)).not.toHaveProperty('url');
  expect(await cockpit.approval(id)).toMatchObject({ state: 'pending' });
});

test('a hook from a child of the agent raises no card, even with the right conversation id', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('practice', undefined, { mode: 'auto' });
  await cockpit.until(session, { activity: 'idle' });
  const { nativeId } = (await cockpit.show(session)).identity;
  const hook = {
    hook_event_name: 'PermissionRequest',
    session_id: nativeId,
    tool_name: 'Bash',
    tool_input: { command: 'x' },
  };

  await cockpit.type(
    session,
    `echo '${JSON.stringify(hook)}' | timeout 60 wheelhouse hook; echo '{' | wheelhouse hook\r`,
  );
  await cockpit.untilShown(session, /not from the process[^]*wheelhouse hook: .*JSON/);
  expect(await cockpit.call('approval.list', { all: true })).toEqual([]);
});
