import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/repository';
import { readIfThere } from '../support/sandbox';
import { failsWith, refusal } from '../support/steps';
import { testTeam } from './support/team';

test('a task goes from its brief through a question, a plan and a review to a merged result', async () => {
  const { sandbox, repo, call, puppet, create, task, steer, accept, show, untilTask } = await testTeam();
  const [worker, reviewer] = [await puppet({ worktree: true }), await puppet({ role: 'Reviewer' })];
  const { cwd } = await show(worker.id);
  const parent = await create({ constraints: ['No new dependency'] });
  const { id, ref } = await sandbox.cli(
    'task',
    'create',
    '--parent',
    parent.ref,
    '--title',
    'Greet',
    '--spec',
    'Say \x1b[201~hello',
    '--criterion',
    'It is polite',
  );
  expect(await sandbox.cli('task', 'assign', ref, worker.id, '--revision', '1')).toMatchObject({
    id,
    status: 'open',
    revision: 2,
  });
  expect(await worker.hear()).toMatch(/Say ⟨U\+001B⟩\[201~hello[^]*- No new dependency[^]*- It is polite/);
  await untilTask(id, {
    stalled: expect.stringContaining('ended its turn without a result'),
    attempt: { state: 'assigned' },
  });

  const { plan } = await worker.call('task.plan', { task: ref, text: '1. Greet' });
  expect(await call('task.list', { waiting: true })).toMatchObject([{ id }]);
  await call('task.approve-plan', { task: id, plan: plan!.id });
  expect(await worker.hear()).toContain('approved your plan');

  // A hook that the agent may have written does not run on its word.
  writeFiles(repo.path, { '.git/hooks/pre-commit': '#!/bin/sh\ntouch ~/hook-ran\n' });
  chmodSync(join(repo.path, '.git/hooks/pre-commit'), 0o755);
  writeFiles(cwd, { 'hello.txt': 'hello\n' });
  const first = (await worker.complete(ref)).result!;
  expect([repo.git('show', `${first.commit}:hello.txt`), readIfThere(sandbox.home, 'hook-ran')]).toEqual([
    'hello',
    null,
  ]);

  await call('task.comment', { task: id, text: 'Why lower case?' });
  const comment = /comment "(\w+)"/.exec(await worker.hear())![1];
  expect(await worker.call('task.respond', { task: id, comment, text: 'Habit' })).toMatchObject({
    result: { voided: null },
  });

  const { questions } = await worker.call('task.ask', { task: id, text: 'In French too?' });
  await expect(accept(id)).rejects.toMatchObject(refusal('QUESTION_OPEN'));
  await call('task.answer', { task: id, question: questions[0].id, text: 'Non' });
  expect(await worker.hear()).toMatch(/In French too\?[^]*Non/);

  await expect(steer('request-review', id, { session: worker.id })).rejects.toMatchObject(refusal('OWN_WORK'));
  await steer('request-review', id, { session: reviewer.id });
  expect(await reviewer.hear()).toContain(first.commit);
  await expect(accept(id)).rejects.toMatchObject(refusal('REVIEW_OPEN'));
  expect((await reviewer.call('task.changes', { task: id })).files).toMatchObject([{ path: 'hello.txt' }]);
  await reviewer.call('task.review', { task: id, result: first.id, verdict: 'changes', findings: 'Capitalise it' });
  await expect(accept(id)).rejects.toMatchObject(refusal('REVISION_OPEN'));
  expect(await worker.hear()).toContain('Capitalise it');
  writeFiles(cwd, { 'hello.txt': 'Hello\n' });
  const second = (await worker.complete(id)).result!;
  for (const stale of [
    { result: first.id, commit: first.commit },
    { result: second.id, commit: first.commit },
    { result: second.id },
  ])
    await expect(steer('accept', id, stale)).rejects.toMatchObject(refusal('RESULT_NOT_LATEST'));
  await expect(call('task.merge', { task: id })).rejects.toMatchObject(refusal('TASK_STATE'));
  await accept(id);

  // What the agent commits afterwards was not accepted.
  repo.commit({ 'hello.txt': 'Later\n' }, cwd);
  await call('task.merge', { task: id });
  expect(readIfThere(repo.path, 'hello.txt')).toBe('Hello\n');
  expect((await task(id)).timeline.map(({ origin, kind }) => `${origin.kind} ${kind}`).join(', ')).toBe(
    'operator create, operator assign, agent plan, operator approve-plan, agent complete, operator comment, agent respond, agent ask, ' +
      'operator answer, operator request-review, agent changes, agent complete, operator accept, operator merge',
  );
  expect((await sandbox.run(['task', 'show', ref])).stdout).toMatch(/State +Merged[^]*agent asked for changes/);

  expect(await steer('revise', id, { note: 'And goodbye' })).toMatchObject({
    status: 'open',
    result: { voided: 'The task was revised' },
  });
  expect(await worker.hear()).toContain('And goodbye');
});

test('a replaced attempt can no longer act, and a result made before a revision does not answer it', async () => {
  const { call, puppet, create, steer, pending } = await testTeam();
  const [first, second] = [await puppet(), await puppet()];
  const { id } = await create();
  await steer('assign', id, { session: first.id });
  await pending();
  const old = (await steer('assign', id, { session: second.id })).attempt!.id;
  await expect(first.complete(id)).rejects.toMatchObject(refusal('ATTEMPT_SUPERSEDED'));
  await pending(2);
  const attempt = (await steer('retry', id)).attempt!.id;
  for (const named of [{}, { attempt: old }])
    await expect(second.complete(id, named)).rejects.toMatchObject(refusal('ATTEMPT_SUPERSEDED'));

  await steer('revise', id, { spec: 'Do something else' });
  await expect(second.complete(id, { attempt })).rejects.toMatchObject(refusal('TASK_CHANGED', 'End your turn'));
  expect([await second.hear(), await second.hear(), await second.hear()]).toEqual(
    [old, attempt, 'Do something else'].map((text) => expect.stringContaining(text)),
  );
  await second.complete(id, { attempt });
  await expect(call('task.pause', { task: id, revision: 1 })).rejects.toMatchObject({
    code: 'TASK_CHANGED',
    details: { revision: 5 },
  });
});

test('pausing and closing hold messages back, and stop no terminal', async () => {
  const { sandbox, call, puppet, create, steer, task, show, pending } = await testTeam();
  const worker = await puppet();
  const parent = await create();
  const [child, closedBefore] = [await create({ parent: parent.id }), await create({ parent: parent.id })];
  await steer('close', closedBefore.id);
  await steer('assign', child.id, { session: worker.id });
  await pending();
  await call('task.comment', { task: child.id, text: 'One more thing' });
  const states = async () => (await call('turn.list', { session: worker.id })).map(({ state }) => state);
  await expect.poll(states).toEqual(['waiting', 'queued']);
  await steer('pause', child.id);
  expect(await states()).toEqual(['waiting', 'cancelled']);
  await worker.hear();

  expect(await sandbox.cli('task', 'close', parent.id)).toMatchObject({ status: 'closed' });
  await expect(worker.complete(child.id)).rejects.toMatchObject(refusal('TASK_NOT_OPEN'));
  expect(await show(worker.id)).toMatchObject({ process: 'live' });
  await steer('reopen', parent.id);
  expect([(await task(child.id)).status, (await task(closedBefore.id)).status]).toEqual(['open', 'closed']);
  await steer('resume', child.id);
  expect(await worker.hear()).toContain('One more thing');
});

test('dependencies and children come first, and never form a cycle', async () => {
  const { sandbox, call, puppet, create, steer, accept } = await testTeam();
  const worker = await puppet();
  const parent = await create();
  const first = await create({ parent: parent.id });
  const second = await create({ dependencies: [first.ref] });
  await expect(steer('assign', second.id, { session: worker.id })).rejects.toMatchObject(
    refusal('DEPENDENCY_OPEN', first.ref),
  );
  const before = await call('task.list', {});
  for (const other of [first, second, parent])
    await expect(steer('configure', first.id, { dependencies: [other.id] })).rejects.toMatchObject(
      refusal('DEPENDENCY_CYCLE'),
    );
  await expect(create({ parent: parent.id, dependencies: [parent.id] })).rejects.toMatchObject(
    refusal('DEPENDENCY_CYCLE'),
  );
  await expect(create({ cwd: sandbox.folder('other'), dependencies: [first.id] })).rejects.toMatchObject(
    refusal('TASK_NOT_FOUND'),
  );
  await expect(create({ dependencies: Array(33).fill(first.id) })).rejects.toMatchObject(
    refusal('INVALID_INPUT', 'dependencies'),
  );
  await expect(create({ spec: 'x'.repeat(32_001) })).rejects.toMatchObject(refusal('INVALID_INPUT', 'spec'));
  expect(await call('task.list', {})).toEqual(before);
  expect(await call('workspace.list', {})).toHaveLength(1);

  for (const { id } of [parent, first])
    await steer('assign', id, { session: worker.id }).then(() => worker.complete(id));
  await expect(accept(parent.id)).rejects.toMatchObject(refusal('CHILD_OPEN', first.ref));
  for (const { id } of [first, parent]) await accept(id);
  await steer('assign', second.id, { session: worker.id });
  await expect(call('task.delete', { task: parent.id })).rejects.toMatchObject(refusal('TASK_STATE', second.ref));
});

test('a plain task works in any folder, with the longest spec in any script, and deleting it touches no file', async () => {
  const { sandbox, project, call, puppet, create, steer, accept } = await testTeam();
  const worker = await puppet({ cwd: project });
  const { id } = await create({
    cwd: project,
    spec: '界'.repeat(32_000),
    constraints: Array(8).fill('界'.repeat(1_000)),
  });
  await steer('assign', id, { session: worker.id });
  expect(await worker.hear()).toMatch(/too long for one message[^]*task_report/);
  writeFiles(project, { 'work.txt': 'work' });
  expect(await worker.complete(id)).toMatchObject({ result: { commit: null } });
  await accept(id);
  await call('task.delete', { task: id });
  expect(await sandbox.cli('task', 'show', id)).toMatchObject(failsWith('TASK_NOT_FOUND'));
  expect(readIfThere(project, 'work.txt')).toBe('work');
});

test('an automation task stands alone, and only reports move it', async () => {
  const { sandbox, repo, call, puppet, create, steer, accept, task, until } = await testTeam();
  const [worker, other] = [await puppet(), await puppet()];
  const plain = await create();
  const job = await sandbox.cli(
    'task',
    'create',
    '--cwd',
    repo.path,
    '--title',
    'Nightly',
    '--spec',
    'Run',
    '--purpose',
    'automation',
  );
  const alone = refusal('AUTOMATION_STANDALONE_REQUIRED');
  for (const link of [{ parent: plain.id }, { dependencies: [plain.id] }, { coordinator: other.id }])
    await expect(create({ purpose: 'automation', ...link })).rejects.toMatchObject(alone);
  for (const link of [{ parent: job.id }, { dependencies: [job.id] }])
    await expect(create(link)).rejects.toMatchObject(alone);
  await expect(steer('configure', job.id, { coordinator: other.id })).rejects.toMatchObject(alone);

  expect(job.execution).toBe('unassigned');
  await steer('assign', job.id, { session: worker.id });
  await worker.hear();
  await until(worker.id, { activity: 'idle' });
  expect(await task(job.id)).toMatchObject({ execution: 'assigned', stalled: null });
  expect(await worker.complete(job.id)).toMatchObject({ execution: 'complete', status: 'open' });
  await expect(accept(job.id)).rejects.toMatchObject(alone);
  await expect(steer('request-review', job.id, { session: other.id })).rejects.toMatchObject(alone);
  expect(await call('task.list', { waiting: true })).toEqual([]);
  expect(await sandbox.cli('task', 'list', '--purpose', 'automation')).toMatchObject([{ id: job.id }]);

  await steer('configure', job.id, { purpose: 'work' });
  await create({ dependencies: [job.id] });
  await expect(steer('configure', job.id, { purpose: 'automation' })).rejects.toMatchObject(alone);
  expect(await accept(job.id)).toMatchObject({ status: 'accepted', execution: null });
});

test('a revision outwaits a stopped session, and a review that cannot come can be withdrawn', async () => {
  const { call, puppet, puppetIn, create, steer, pending, accept } = await testTeam();
  const [{ id: session }, reviewer] = [await puppet(), await puppet()];
  const { id } = await create();
  await steer('assign', id, { session });
  await pending();
  await steer('revise', id, { note: 'Something else' });
  await expect.poll(() => call('turn.list', { session })).toHaveLength(2);
  await call('session.stop', { session });
  await expect
    .poll(() => call('task.list', { waiting: true }))
    .toMatchObject([{ stalled: expect.stringContaining('has ended') }]);
  await call('session.resume', { session });
  await pending();
  const worker = await puppetIn(session);
  expect(await worker.hear()).toContain('Something else');

  await worker.complete(id);
  await steer('request-review', id, { session: reviewer.id });
  await call('session.stop', { session: reviewer.id });
  await expect.poll(() => call('task.list', { waiting: true })).toHaveLength(1);
  await steer('retry', id);
  expect(await accept(id)).toMatchObject({ status: 'accepted' });
});
