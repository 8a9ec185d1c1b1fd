import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { repository, writeFiles } from '../support/repository';
import { refusal } from '../support/steps';

test.each(['claude', 'codex', 'opencode'])('%s forks a conversation itself, and the two go apart', async (agent) => {
  const { sandbox, call, start, converse, until, nativeId, transcript } = await testCockpit();
  const first = await start(agent);
  await until(first, { activity: 'idle', identity: { outcome: 'verified' } });
  await expect(call('session.fork', { session: first })).rejects.toMatchObject(refusal('NOTHING_TO_FORK'));
  await converse(first, 'Remember the walrus');
  const { id: fork } = await sandbox.cli('session', 'fork', first);
  await until(fork, { activity: 'idle', identity: { outcome: 'verified' } });
  expect(await nativeId(fork)).not.toBe(await nativeId(first));

  // An agent may have written nothing of a fork that had no turn.
  await call('session.stop', { session: fork });
  await call('session.resume', { session: fork });
  expect(await converse(fork, 'Only in the fork')).toMatchObject({ state: 'completed' });
  expect(sandbox.model.lastHeard()).toMatch(/Remember the walrus.*Only in the fork/);
  expect(sandbox.model.lastHeard()).not.toContain('taking over');
  expect(await call('turn.list', { session: fork })).toHaveLength(1);
  const prompts = (await transcript(fork)).filter(({ type }) => type === 'prompt').map(({ text }) => text.trim());
  expect(prompts).toEqual(['Remember the walrus', 'Only in the fork']);
  await converse(first, 'Only in the first');
  expect(sandbox.model.lastHeard()).not.toContain('Only in the fork');
});

test('another agent, or one that cannot fork, gets a brief of what was asked, said and changed', async () => {
  const { sandbox, call, start, converse, show } = await testCockpit();
  const first = await start('gemini', undefined, { cwd: repository(sandbox).path, worktree: true, title: 'Sums' });
  sandbox.model.script('Add the sums', ['I added them.']);
  await converse(first, 'Add the sums');
  const { cwd, worktree } = await show(first);
  writeFiles(cwd, { 'sum.js': 'a + b\n' });
  for (const [agent, title] of [
    ['claude', 'Claude Code: Sums'],
    [undefined, 'Fork: Sums'],
  ]) {
    const next = await call('session.fork', { session: first, agent, prompt: `Test them, ${title}` });
    expect(next).toMatchObject({ cwd, worktree, title });
    await expect.poll(() => call('turn.list', { session: next.id })).toMatchObject([{ state: 'completed' }]);
    const heard = sandbox.model.lastHeard();
    expect(heard).toMatch(/taking over.*> Add the sums.*> I added them.*> sum\.js \(create, \+1 -0\)/);
    expect(heard).toContain(`Test them, ${title}`);
  }
});
