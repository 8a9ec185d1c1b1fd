import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { answerInTerminal, failsWith, testCockpit } from '../support/cockpit';
import { isRunning, readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { refusal } from '../support/steps';

test('a background session of Claude Code is listed, opened without being stopped, and moved here on request', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project: cwd, call } = cockpit;
  const discover = () => call('session.discover', {});
  const open = (...args: string[]) => sandbox.cli('session', 'open-background', ...args);
  sandbox.model.script('Make a file', [bash('touch made')], ['Made it.']);
  const args = ['--bg', '--permission-mode', 'manual', '--name', 'Chores', 'Make a file'];
  await promisify(execFile)(join(sandbox.home, 'tools/claude'), args, { cwd, env: sandbox.env });
  await expect.poll(discover).toMatchObject([{ cwd, background: { title: 'Chores', activity: 'waiting' } }]);
  const [{ pid, background, identity }] = await discover();
  expect(await open('nothing')).toMatchObject(failsWith('SESSION_NOT_FOUND'));

  const { id: session } = await open(background!.id);
  expect(await open(background!.id)).toMatchObject({ id: session });
  await cockpit.until(session, {
    title: 'Chores',
    activity: 'waiting',
    mode: null,
    identity: { outcome: 'unconfirmed', reason: expect.stringContaining('daemon') },
  });
  await expect(cockpit.send(session, 'Hello')).rejects.toMatchObject(refusal('IDENTITY_UNVERIFIED'));
  await cockpit.kill();
  await cockpit.reopen();
  await answerInTerminal(cockpit, session, '1');
  await cockpit.until(session, { activity: 'idle', latest: 'Made it.' });
  expect(await cockpit.transcript(session)).toMatchObject([
    { text: 'Make a file' },
    { type: 'tool' },
    { text: 'Made it.' },
  ]);

  await call('session.stop', { session });
  await expect(call('session.resume', { session })).rejects.toMatchObject(refusal('RESUME_BLOCKED', String(pid)));
  expect(await discover()).toMatchObject([{ pid, sessionId: null }]);

  expect(await open(background!.id)).toMatchObject({ id: session });
  await cockpit.untilShown(session, 'Made it.');
  expect(await open(background!.id, '--move')).toMatchObject({ id: session });
  expect([await isRunning(pid), await discover()]).toEqual([false, []]);
  await cockpit.until(session, { identity: { outcome: 'verified', nativeId: identity.nativeId } });
  sandbox.model.script('Make another', [bash('touch another')]);
  await cockpit.send(session, 'Make another');
  await cockpit.allow((await cockpit.pending())[0]);
  await expect.poll(() => readIfThere(cwd, 'another')).toBe('');
});
