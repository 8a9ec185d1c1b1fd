import { expect, test } from 'vitest';
import { testTeam } from './support/team';

/** A task whose assignee has read its brief, and is idle. */
async function assigned() {
  const team = await testTeam();
  const worker = await team.puppet();
  const { id } = await team.create();
  await team.steer('assign', id, { session: worker.id });
  await worker.hear();
  await team.until(worker.id, { activity: 'idle' });
  return {
    ...team,
    worker,
    id,
    comment: (text: string) => team.call('task.comment', { task: id, text }),
    /** The turns after the brief, as clients see them. */
    states: async () => (await team.call('turn.list', { session: worker.id })).slice(1).map(({ state }) => state),
    /** Every notice that was due is ahead of this message in the queue. */
    async expectNoMore() {
      await team.send(worker.id, 'the next message');
      expect(await worker.hear()).toBe('the next message');
    },
  };
}

test('notices of a paused task are unseen and hold up no message, and go once and in order when it is resumed', async () => {
  const { worker, id, steer, comment, states, expectNoMore, restart, call } = await assigned();
  await steer('pause', id);
  for (const text of ['First', 'Second']) await comment(text);
  await restart();
  expect([await states(), (await call('snapshot', {})).turns]).toEqual([[], []]);
  await expectNoMore();

  await steer('resume', id);
  expect([await worker.hear(), await worker.hear()]).toEqual(
    ['First', 'Second'].map((text) => expect.stringContaining(text)),
  );
  await expectNoMore();
});

test('a notice for a stopped session waits for its resume, also across a restart', async () => {
  const { worker, comment, states, expectNoMore, restart, call, show } = await assigned();
  await call('session.stop', { session: worker.id });
  await comment('While you were out');
  await restart();
  expect([await states(), (await show(worker.id)).process]).toEqual([[], 'exited']);
  await call('session.resume', { session: worker.id });
  expect(await worker.hear()).toContain('While you were out');
  await expectNoMore();
});

test('a stop cancels the operator’s queued messages, and keeps the queued notices', async () => {
  const { worker, comment, states, expectNoMore, call, send, pending } = await assigned();
  await send(worker.id, 'busy');
  await pending();
  await comment('Kept');
  await send(worker.id, 'dropped');
  await call('session.stop', { session: worker.id });
  await expect.poll(states).toEqual(['interrupted', 'cancelled', 'cancelled']);
  await call('session.resume', { session: worker.id });
  expect(await worker.hear()).toContain('Kept');
  await expectNoMore();
});

test.each([
  ['task', 'session'],
  ['session', 'task'],
])('a notice that waits for both stays when the %s is resumed, and goes with the %s', async (first, second) => {
  const { worker, id, steer, comment, states, call } = await assigned();
  const resume = (what: string) =>
    what === 'task' ? steer('resume', id) : call('session.resume', { session: worker.id });
  await steer('pause', id);
  await call('session.stop', { session: worker.id });
  await comment('At last');
  await resume(first);
  expect(await states()).toEqual([]);
  await resume(second);
  expect(await worker.hear()).toContain('At last');
});

test('a deferred notice is dropped when its task goes to another session', async () => {
  const { worker, id, steer, comment, expectNoMore, call, puppet } = await assigned();
  await call('session.stop', { session: worker.id });
  await comment('No longer yours');
  await steer('assign', id, { session: (await puppet()).id });
  await call('session.resume', { session: worker.id });
  await expectNoMore();
});
