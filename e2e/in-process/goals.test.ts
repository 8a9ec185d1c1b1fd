import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/repository';
import { readIfThere } from '../support/sandbox';
import { refusal } from '../support/steps';
import { MINUTE } from './support/manual-time';
import { testTeam, type Team } from './support/team';

const step = (key: string, fields = {}) => ({
  key,
  kind: 'code' as const,
  title: key,
  spec: `Do ${key}`,
  worker: 'puppet',
  reviewer: 'puppet',
  ...fields,
});

/** A goal of puppets, with the steps that its workers and reviewers take. */
async function goalOf(team: Team, steps: ReturnType<typeof step>[], fields = {}) {
  const { call, task, untilTask, puppetIn, show, repo } = team;
  const goal = await call('goal.create', {
    cwd: repo.path,
    title: 'Ship',
    spec: 'Ship it',
    agent: 'puppet',
    ...fields,
  });
  const coordinator = await puppetIn(goal.coordinatorId!);
  await coordinator.call('task.split', { task: goal.ref, revision: goal.revision, steps });
  const list = () => call('task.list', { parent: goal.id });
  async function find(title: string) {
    await expect.poll(async () => (await list()).map((each) => each.title)).toContain(title);
    return (await list()).find((each) => each.title === title)!.id;
  }
  async function workerOf(title: string) {
    const id = await find(title);
    await untilTask(id, { attempt: { id: expect.any(String) } });
    const worker = await puppetIn((await task(id)).attempt!.sessionId);
    // Accepting a step withdraws its brief if that is still queued, and no real worker reports before it has one.
    await expect.poll(() => worker.agent.heard).not.toEqual([]);
    return { ...worker, task: id, cwd: (await show(worker.id)).cwd };
  }
  async function judge(title: string, verdict: 'pass' | 'changes') {
    const id = await find(title);
    await untilTask(id, { review: { verdict: null } });
    const { reviewerId, resultId } = (await task(id)).review!;
    return (await puppetIn(reviewerId)).call('task.review', {
      task: id,
      result: resultId,
      verdict,
      findings: 'Looked at it',
    });
  }
  async function finish(title: string, files = {}) {
    const worker = await workerOf(title);
    writeFiles(worker.cwd, files);
    await worker.complete(worker.task);
    await judge(title, 'pass');
    await untilTask(worker.task, { status: 'accepted' });
  }
  return { goal, coordinator, list, find, workerOf, judge, finish };
}

test('steps wait for room, and the integration must hold every step, also one that is revised later', async () => {
  const team = await testTeam();
  const { repo, steer, task, untilTask } = team;
  const { goal, list, find, workerOf, judge, finish } = await goalOf(
    team,
    [step('a'), step('b'), step('look', { kind: 'read-only' })],
    { parallel: 2 },
  );
  await Promise.all([workerOf('a'), workerOf('b')]);
  expect((await list()).map(({ attempt }) => attempt !== null)).toEqual([true, true, false, false]);
  await finish('a', { 'app.txt': 'a\n' });
  expect(await team.show((await workerOf('look')).id)).toMatchObject({ cwd: repo.path, mode: 'ask' });
  await finish('look');
  await finish('b', { 'app.txt': 'b\n' });

  const integrator = await workerOf('Integrate Ship');
  const commitOf = async (title: string) => (await task(await find(title))).result!.commit!;
  expect(await integrator.hear()).toContain(`resolve any conflicts:\n- ${await commitOf('b')}`);
  await expect(integrator.complete(integrator.task)).rejects.toMatchObject(refusal('DEPENDENCY_MISSING'));
  repo.gitIn(integrator.cwd, 'merge', '--strategy=ours', '--no-edit', await commitOf('b'));
  await finish('Integrate Ship', { 'app.txt': 'a and b\n' });
  await untilTask(goal.id, { result: { voided: null, commit: await commitOf('Integrate Ship') } });

  const worker = await workerOf('a');
  await steer('revise', worker.task, { note: 'Add a file' });
  await expect(team.accept(goal.id)).rejects.toMatchObject({ code: expect.stringMatching(/CHILD_OPEN|REVISION_OPEN/) });
  await worker.hear().then(worker.hear);
  await finish('a', { 'more.txt': 'more\n' });
  expect(await integrator.hear()).toContain(await commitOf('a'));
  repo.gitIn(integrator.cwd, 'merge', '--no-edit', await commitOf('a'));
  await integrator.complete(integrator.task);
  await judge('Integrate Ship', 'pass');
  await untilTask(goal.id, { result: { voided: null } });
  await team.accept(goal.id);
  await team.call('task.merge', { task: goal.id });
  expect([readIfThere(repo.path, 'app.txt'), readIfThere(repo.path, 'more.txt')]).toEqual(['a and b\n', 'more\n']);
});

test('a goal whose accepted result conflicts gets past that with one more step', async () => {
  const team = await testTeam();
  const { repo, call, steer, accept, task, untilTask } = team;
  const { goal, coordinator, find, workerOf, judge, finish } = await goalOf(team, [step('a')]);
  await finish('a', { 'app.txt': 'a\n' });
  await finish('Integrate Ship');
  await untilTask(goal.id, { result: { voided: null } });
  await accept(goal.id);
  repo.commit({ 'app.txt': 'main\n' });
  await expect(call('task.merge', { task: goal.id })).rejects.toMatchObject(
    refusal('MERGE_CONFLICT', 'Add a code step'),
  );

  await steer('revise', goal.id, { note: 'Add a code step' });
  const steps = [step('update', { dependsOn: [await find('a')] })];
  await coordinator.call('task.split', { task: goal.ref, revision: (await task(goal.id)).revision, steps });
  repo.gitIn((await workerOf('update')).cwd, 'merge', '--strategy=ours', '--no-edit', 'main');
  await finish('update', { 'app.txt': 'a and main\n' });
  const integrator = await workerOf('Integrate Ship');
  const commit = (await task(await find('update'))).result!.commit!;
  expect(await integrator.hear().then(integrator.hear)).toContain(commit);
  repo.gitIn(integrator.cwd, 'merge', '--no-edit', commit);
  await integrator.complete(integrator.task);
  await judge('Integrate Ship', 'pass');
  await untilTask(goal.id, { result: { voided: null } });
  await accept(goal.id);
  await call('task.merge', { task: goal.id });
  expect(readIfThere(repo.path, 'app.txt')).toBe('a and main\n');
});

test('the third request for changes goes to the operator, past the coordinator', async () => {
  const team = await testTeam();
  const { coordinator, workerOf, judge } = await goalOf(team, [step('a')]);
  const worker = await workerOf('a');
  for (let round = 0; round < 3; round++) {
    await worker.hear();
    await worker.complete(worker.task);
    await judge('a', 'changes');
  }
  const { held, revision, id } = await team.task(worker.task);
  expect(held).toContain('3 reviews have asked for changes');
  expect(await team.call('task.list', { waiting: true })).toMatchObject([{ id }]);
  await expect(coordinator.call('task.retry', { task: id, revision })).rejects.toMatchObject(
    refusal('FORBIDDEN', 'waits for the operator'),
  );
  await team.accept(id);
  await workerOf('Integrate Ship');
  expect(await team.call('turn.list', { session: worker.id })).toHaveLength(3);
});

test('a step that cannot start, or whose session ends, says so and can be retried', async () => {
  const team = await testTeam();
  const { call, repo, steer, untilTask } = team;
  await call('workspace.configure', { workspace: repo.path, setup: 'echo no network; false' });
  const { coordinator, find, workerOf } = await goalOf(team, [step('a')]);
  const id = await find('a');
  await untilTask(id, { held: expect.stringContaining('no network'), attempt: null });
  await call('workspace.configure', { workspace: repo.path, setup: '' });
  await steer('retry', id);
  const first = await workerOf('a');
  const selfReview = { task: id, revision: (await team.task(id)).revision, session: coordinator.id };
  await expect(coordinator.call('task.request-review', selfReview)).rejects.toMatchObject(
    refusal('FORBIDDEN', 'independent'),
  );
  await first.call('task.report', { task: id, state: 'blocked', summary: 'No database' });
  expect(await coordinator.hear().then(coordinator.hear)).toContain('No database');
  await steer('retry', id);
  const second = await workerOf('a');
  expect(second.cwd).not.toBe(first.cwd);
  await expect(first.complete(id)).rejects.toMatchObject(refusal('ATTEMPT_SUPERSEDED'));
  await call('session.stop', { session: second.id });
  await untilTask(id, { stalled: expect.stringContaining('has ended') });
});

test('a split that is refused adds no step', async () => {
  const { call, project, puppet, sandbox } = await testTeam();
  const coordinator = await puppet({ cwd: project });
  const create = () =>
    call('goal.create', { cwd: project, title: 'Ship', spec: 'Ship it', coordinator: coordinator.id });
  await expect(create()).rejects.toMatchObject(refusal('PROFILE_NOT_GRANTED', 'workspace configure'));
  await call('workspace.configure', { workspace: join(project, '.'), profiles: ['puppet'] });
  const { id, revision } = await create();
  expect(await coordinator.call('task.members', {})).toMatchObject({
    members: [{ id: coordinator.id }],
    profiles: [{ name: 'puppet', notes: 'Does as it is told' }],
  });
  const look = (key: string, fields = {}) => step(key, { kind: 'read-only', ...fields });
  for (const [code, steps] of [
    ['NOT_A_REPOSITORY', [look('a'), step('b')]],
    ['PROFILE_NOT_GRANTED', [look('a'), look('b', { reviewer: 'shell' })]],
    ['DEPENDENCY_CYCLE', [look('a', { dependsOn: ['b'] }), look('b', { dependsOn: ['a'] })]],
    ['TASK_NOT_FOUND', [look('a', { dependsOn: ['c'] })]],
    ['INVALID_INPUT', [look('a'), look('a')]],
    ['INVALID_INPUT', []],
  ] as const)
    await expect(coordinator.call('task.split', { task: id, revision, steps: [...steps] })).rejects.toMatchObject(
      refusal(code),
    );
  expect(await call('task.list', {})).toMatchObject([{ id, revision }]);
  await sandbox.cli('task', 'split', id, '--revision', String(revision), '--step', JSON.stringify(look('a')));
  expect(await call('task.list', { parent: id })).toMatchObject([{ kind: 'read-only' }]);
});

test('the work of a step that is closed does not reach the result, and a goal goes on with a new one', async () => {
  const team = await testTeam();
  const { repo, steer, task, untilTask } = team;
  const { goal, coordinator, find, finish, workerOf } = await goalOf(team, [step('a')]);
  await finish('a', { 'a.txt': 'a\n' });
  await finish('Integrate Ship');
  await steer('revise', await find('a'), { note: 'No' });
  await steer('close', await find('a'));
  await untilTask(goal.id, {
    stalled: expect.stringContaining('All of its steps were closed'),
    result: { voided: expect.any(String) },
  });

  const steps = [step('b'), step('c'), step('look', { kind: 'read-only', dependsOn: ['b'] })];
  await coordinator.call('task.split', { task: goal.id, revision: (await task(goal.id)).revision, steps });
  const [worker, other] = [await workerOf('b'), await workerOf('c')];
  await steer('revise', goal.id, { constraints: ['Never touch billing'] });
  expect(await worker.hear().then(worker.hear)).toContain('Never touch billing');
  await finish('b', { 'b.txt': 'b\n' });
  expect(readIfThere((await workerOf('look')).cwd, 'b.txt')).toBe('b\n');
  await finish('look');
  await other.hear().then(other.hear);
  await finish('c', { 'c.txt': 'c\n' });
  await finish('Integrate Ship');
  await steer('revise', other.task, { note: 'No' });
  await steer('close', other.task);
  await steer('split', goal.id);
  await untilTask(await find('Integrate Ship'), { attempt: { number: 3 } });
  await finish('Integrate Ship');
  await untilTask(goal.id, { result: { voided: null } });
  expect(repo.git('ls-tree', '--name-only', (await task(goal.id)).result!.commit!)).toBe('.gitignore\napp.txt\nb.txt');
});

test('the sessions of a finished step are stopped and archived, and come back when it is revised', async () => {
  const team = await testTeam();
  const { call, steer, until, time } = team;
  const { coordinator, workerOf, finish } = await goalOf(team, [step('a'), step('b')]);
  const worker = await workerOf('a');
  await finish('a', { 'app.txt': 'a\n' });
  const { reviewerId } = (await team.task(worker.task)).review!;
  // A stand-in asks to run each brief, and the last of them may still be on its way.
  await expect
    .poll(async () => {
      for (const request of await call('approval.list', {})) await team.deny(request);
      return (await call('session.list', {})).every(({ activity }) => activity === 'idle');
    })
    .toBe(true);

  await time.advance(MINUTE);
  for (const id of [worker.id, reviewerId]) await until(id, { process: 'reaped', archivedAt: expect.any(Number) });
  for (const id of [coordinator.id, (await workerOf('b')).id]) await until(id, { process: 'live', archivedAt: null });
  await steer('revise', worker.task, { note: 'Add a file' });
  await until(worker.id, { process: 'live', archivedAt: null });
});

test('a reviewer that cannot be limited to reading asks first, whatever its profile says', async () => {
  const team = await testTeam();
  await team.call('profile.add', { name: 'bold', agent: 'stand-in', mode: 'auto' });
  await team.call('workspace.configure', { workspace: team.workspace.id, profiles: ['puppet', 'bold'] });
  const { workerOf } = await goalOf(team, [step('a', { reviewer: 'bold' })]);
  const worker = await workerOf('a');
  await worker.complete(worker.task);
  await team.untilTask(worker.task, { review: { verdict: null } });
  const reviewer = await team.puppetIn((await team.task(worker.task)).review!.reviewerId);
  expect(await reviewer.hear()).toContain('Give your verdict');
});
