import { randomBytes } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectToCockpit } from '../../main/foundation/api/connect';
import { dataFolder } from '../../main/foundation/files/data-folder';
import { ownId } from '../../shared/lib/host-ids';
import { failsWith } from '../support/cockpit';
import { addHost } from '../support/linked';
import { addPuppet, tokenOf } from '../support/puppet';
import { repository, writeFiles } from '../support/repository';
import { readIfThere } from '../support/sandbox';
import { refusal, testTeam, type Team } from '../support/team';

/** A host with a clone of the team's repository. Its puppets are worked there, so they go on while the link is down. */
async function hostWithClone(team: Team, name: string) {
  const host = await addHost(team, name);
  const { sandbox } = host;
  const other = repository(sandbox, 'other');
  const clone = sandbox.folder('clone');
  other.git('clone', '--no-local', team.repo.path, clone);
  await addPuppet(sandbox);
  async function connect(token?: string) {
    const { client, close } = await connectToCockpit(dataFolder(sandbox.env), token);
    onTestFinished(close);
    return client.call.bind(client);
  }
  const there = await connect();

  async function puppet(options = {}) {
    const { id, ref, cwd } = await host.call('session.new', { agent: 'puppet', cwd: clone, mode: 'ask', ...options });
    const session = ownId(id);
    await expect.poll(() => tokenOf(sandbox, session)).toBeTruthy();
    const call = await connect(tokenOf(sandbox, session)!);
    const card = async () => (await there('approval.list', {})).find(({ sessionId }) => sessionId === session);
    return {
      ...{ id, ref, cwd, call },
      complete: (task: string, more = {}) =>
        call('task.report', { task, state: 'complete', summary: 'Done', evidence: ['It ran'], ...more }),
      /** The states of all the messages that it was ever sent. */
      turns: async () => (await there('turn.list', { session })).map(({ state }) => state),
      untilCopy: (task: string, fields: object) =>
        expect.poll(() => call('task.show', { task }).catch((error: unknown) => error)).toMatchObject(fields),
      /** The next message that reaches it, whose turn this ends. */
      async hear() {
        await expect.poll(card).toBeDefined();
        const { id, fingerprint, detail } = (await card())!;
        await there('approval.deny', { id, fingerprint });
        return (detail as { command: string }).command;
      },
    };
  }
  async function unplug() {
    host.wire.down();
    await host.until({ state: 'offline' });
  }
  async function plugIn() {
    host.wire.up();
    await expect.poll(() => team.call('host.connect', { name }).then(Boolean, () => false)).toBe(true);
  }
  return { ...host, clone, other, there, puppet, unplug, plugIn };
}

const kindsOf = async ({ task }: Team, id: string) => (await task(id)).timeline.map(({ kind }) => kind).join(' ');

test('a task goes to a host with the commit that it lacks, and its result comes back to be reviewed and merged', async () => {
  const team = await testTeam();
  const { sandbox, repo, call, create, task, steer, accept, untilTask } = team;
  const build = await hostWithClone(team, 'build');
  const [worker, reviewer] = await Promise.all([build.puppet({ worktree: true }), team.puppet()]);
  // Several parts of a bundle long.
  const base = repo.commit({ 'noise.txt': randomBytes(500_000).toString('base64') });
  const { id } = await create({ spec: 'Say hello' });

  expect(await sandbox.cli('task', 'assign', 'T1', 'build:@1', '--revision', '1')).toMatchObject({
    attempt: { sessionId: worker.id },
  });
  expect(await worker.hear()).toMatch(new RegExp(`Say hello[^]*First merge[^]*${base}`));
  await untilTask(id, { stalled: expect.stringMatching(/^On build: .* ended its turn without a result/) });
  await worker.call('task.report', { task: 'T1', state: 'ack' });
  await worker.call('task.plan', { task: 'T1', text: '1. Greet' });
  await untilTask(id, { attempt: { state: 'ack' }, plan: { text: '1. Greet' }, stalled: null });
  await call('task.approve-plan', { task: id, plan: (await task(id)).plan!.id });
  expect(await worker.hear()).toContain('approved your plan');
  await worker.call('task.ask', { task: 'T1', text: 'In French?' });
  await untilTask(id, { questions: [{ text: 'In French?' }] });
  await call('task.answer', { task: id, question: (await task(id)).questions[0].id, text: 'Non' });
  expect(await worker.hear()).toMatch(/In French\?[^]*Non/);
  await call('task.comment', { task: id, text: 'Be brief' });
  const comment = /comment "(\w+)"/.exec(await worker.hear())![1];
  await worker.call('task.respond', { task: 'T1', comment, text: 'Yes' });

  build.other.gitIn(worker.cwd, 'merge', base);
  writeFiles(worker.cwd, { 'hello.txt': 'hello\n' });
  await worker.complete('T1');
  await untilTask(id, { result: { voided: null } });
  const result = (await task(id)).result!;
  expect(result.commit).toBe(build.other.gitIn(worker.cwd, 'rev-parse', 'HEAD'));
  expect([repo.git('rev-parse', 'HEAD'), repo.git('branch')]).toEqual([base, '* main']);
  expect(await call('task.changes', { task: id })).toMatchObject({ base, files: [{ path: 'hello.txt' }] });
  await steer('request-review', id, { session: reviewer.id });
  expect(await reviewer.hear()).toContain(result.commit);
  await reviewer.call('task.review', { task: id, result: result.id, verdict: 'changes', findings: 'Capitalise it' });
  expect(await worker.hear()).toContain('Capitalise it');
  writeFiles(worker.cwd, { 'hello.txt': 'Hello\n' });
  await worker.complete('T1');
  await untilTask(id, { result: { voided: null } });
  await accept(id);
  await call('task.merge', { task: id });

  expect(readIfThere(repo.path, 'hello.txt')).toBe('Hello\n');
  expect(await kindsOf(team, id)).toBe(
    'create assign ack plan approve-plan ask answer comment respond complete request-review changes complete accept merge',
  );
  expect((await task(id)).timeline[2].origin).toEqual({ kind: 'agent', sessionId: worker.id });
  expect(await worker.turns()).toHaveLength(5);
  expect(await build.there('task.list', {})).toEqual([]);
  expect([sandbox, build.sandbox].flatMap(({ data }) => readdirSync(join(data, 'bundles')))).toEqual([]);
});

test('reports outlast a cut link and a dead desktop, count once, and do not answer a revision made meanwhile', async () => {
  const team = await testTeam();
  const { repo, call, create, steer, untilTask } = team;
  const build = await hostWithClone(team, 'build');
  const worker = await build.puppet();
  const base = repo.commit({ 'new.txt': 'new' });
  const { id } = await create();
  await steer('assign', id, { session: worker.id });
  await worker.hear();
  const working = (summary: string) => worker.call('task.report', { task: 'T1', state: 'working', summary });

  await build.unplug();
  await working('Unplugged');
  await call('task.comment', { task: id, text: 'Still there?' });
  await team.kill();
  await working('Nobody there');
  await team.reopen();
  await build.plugIn();
  expect(await worker.hear()).toContain('Still there?');
  expect(await kindsOf(team, id)).toBe('create assign comment working working');

  await build.unplug();
  await worker.complete('T1');
  await steer('revise', id, { note: 'Something else' });
  await build.plugIn();
  expect(await worker.hear()).toContain('Something else');
  await untilTask(id, { result: null, stalled: expect.stringContaining('without a result') });

  await build.unplug();
  await worker.complete('T1');
  const attempt = (await steer('retry', id)).attempt!.id;
  await build.plugIn();
  expect(await worker.hear()).toMatch(new RegExp(`First merge[^]*${base}[^]*${attempt}`));
  await untilTask(id, { result: null, stalled: expect.stringContaining('without a result') });
  // A word of either refusal would come after the new orders, and be taken to be about them.
  expect(await worker.turns()).toHaveLength(4);

  // What it has read for itself is not sent to it afterwards.
  await call('task.comment', { task: id, text: 'Keep busy' });
  const { revision } = await steer('revise', id, { note: 'And more' });
  await expect.poll(worker.turns).toHaveLength(6);
  await expect(worker.complete('T1', { attempt })).rejects.toMatchObject(refusal('TASK_CHANGED'));
  await worker.complete('T1', { attempt, revision });
  await untilTask(id, { result: { voided: null } });
  expect((await worker.turns()).at(-1)).toBe('cancelled');
  expect(await kindsOf(team, id)).toBe(
    'create assign comment working working revise refused assign refused comment revise complete',
  );

  const { result } = await team.task(id);
  await worker.hear();
  build.other.commit({ 'late.txt': 'late' }, worker.cwd);
  rmSync(join(repo.path, '.git'), { recursive: true });
  await worker.complete('T1', { attempt });
  expect(await worker.hear()).toContain('was not taken. Its commit could not be brought over');
  expect(await team.task(id)).toMatchObject({ result });
});

test('a task is paused, closed, reassigned and deleted on its host too, which says when it stalls', async () => {
  const team = await testTeam();
  const { sandbox, call, create, steer, untilTask } = team;
  const build = await hostWithClone(team, 'build');
  const [first, second] = await Promise.all([build.puppet(), build.puppet()]);
  const { id } = await create();
  await steer('assign', id, { session: first.id });
  await call('task.comment', { task: id, text: 'One more thing' });
  await expect.poll(first.turns).toEqual(['waiting', 'queued']);
  await steer('pause', id);
  await expect.poll(first.turns).toEqual(['waiting', 'cancelled']);
  await first.hear();
  await steer('close', id);
  await first.untilCopy('T1', { status: 'closed' });
  await expect(first.complete('T1')).rejects.toMatchObject(refusal('TASK_NOT_OPEN'));
  await steer('reopen', id);
  await steer('resume', id);
  expect(await first.hear()).toContain('One more thing');

  // The host has a T1 of its own.
  const own = await build.there('task.create', { cwd: build.clone, title: 'Theirs', spec: 'Also' });
  // It would look among its own hosts, if a link could reach those.
  await expect(build.call('task.assign', { task: own.id, revision: 1, session: 'lab:@1' })).rejects.toMatchObject(
    refusal('SESSION_NOT_FOUND'),
  );
  const { attempt } = await build.there('task.assign', { task: own.id, revision: 1, session: ownId(first.id) });
  await expect(first.complete('T1')).rejects.toMatchObject(refusal('TASK_AMBIGUOUS', id));
  await first.call('task.report', { task: 'T1', attempt: attempt!.id, state: 'ack' });
  await first.call('task.report', { task: id, state: 'working' });
  await untilTask(id, { attempt: { state: 'working' } });
  await untilTask('build:T1', { attempt: { state: 'ack' } });

  await build.unplug();
  await expect(steer('assign', id, { session: second.id })).rejects.toMatchObject(refusal('HOST_OFFLINE'));
  for (let count = 0; count < 12; count++) await first.call('task.plan', { task: id, text: '界'.repeat(32_000) });
  await build.plugIn();
  await expect.poll(() => kindsOf(team, id)).toMatch(/( plan){12}$/);
  await steer('assign', id, { session: second.id });
  expect(await second.hear()).toContain('You are assigned');
  await first.untilCopy(id, { attempt: { sessionId: second.id } });
  const { timeline } = await second.call('task.show', { task: id });
  expect([timeline[0].kind, timeline.at(-1)!.kind]).toEqual(['plan', 'assign']);
  await expect(first.complete(id)).rejects.toMatchObject(refusal('ATTEMPT_SUPERSEDED'));
  expect(await first.complete('T1')).toMatchObject({ id: own.id });

  await sandbox.cli('host', 'remove', 'build');
  await untilTask(id, { stalled: expect.stringContaining('build is no longer a host') });
  await sandbox.cli('host', 'add', 'build');
  await call('session.stop', { session: second.id });
  await untilTask(id, { stalled: expect.stringContaining('has ended') });
  await call('session.delete', { session: second.id });
  await untilTask(id, { stalled: 'On build: Its session was deleted.' });
  await steer('close', id);
  await call('task.delete', { task: id });
  await first.untilCopy(id, refusal('TASK_NOT_FOUND'));
});

test('a task of one host is done on another, and what may not travel is refused', async () => {
  const team = await testTeam();
  const { sandbox, repo, call, create, task, steer, accept, untilTask } = team;
  const [build, lab] = await Promise.all([hostWithClone(team, 'build'), hostWithClone(team, 'lab')]);
  lab.other.git('commit', '--amend', '--message', 'Another project');
  const [worker, stranger, here] = await Promise.all([
    lab.puppet({ worktree: true }),
    lab.puppet({ cwd: lab.other.path }),
    team.puppet(),
  ]);
  const { id } = await build.call('task.create', { cwd: build.clone, title: 'Theirs', spec: 'Greet' });
  const assign = (task: string, session: string) => sandbox.cli('task', 'assign', task, session, '--revision', '1');

  const before = lab.other.state();
  expect(await assign(id, stranger.id)).toEqual(failsWith('UNRELATED_REPOSITORY'));
  expect(lab.other.state()).toEqual(before);
  expect(await assign(id, here.id)).toEqual(failsWith('FORBIDDEN', 'cannot be assigned on this machine'));
  const [job, plain] = [await create({ purpose: 'automation' }), await create({ coordinator: here.id })];
  await expect(steer('assign', job.id, { session: worker.id })).rejects.toMatchObject(
    refusal('AUTOMATION_STANDALONE_REQUIRED'),
  );
  await expect(here.call('task.assign', { task: plain.id, revision: 1, session: worker.id })).rejects.toMatchObject(
    refusal('SESSION_NOT_FOUND'),
  );
  const goal = await call('goal.create', { cwd: repo.path, title: 'A goal', spec: 'Much', coordinator: here.id });
  await expect(steer('assign', goal.id, { session: worker.id })).rejects.toMatchObject(refusal('TASK_STATE', 'goal'));

  const base = build.other.commit({ 'new.txt': 'new' }, build.clone);
  expect(await assign('build:T1', worker.ref)).toMatchObject({ id, attempt: { sessionId: worker.id } });
  expect(await worker.hear()).toContain(base);
  await untilTask(id, { stalled: expect.stringContaining('On lab:') });

  // The task's host takes a report, and its reply is lost.
  const kinds = async () => (await build.there('task.show', { task: 'T1' })).timeline.map(({ kind }) => kind);
  await lab.unplug();
  await worker.call('task.ask', { task: 'T1', text: 'Once?' });
  build.wire.loseReplies();
  await lab.plugIn();
  await expect.poll(kinds).toEqual(['create', 'assign', 'ask']);
  build.wire.cut();
  await worker.untilCopy('T1', { questions: [{ text: 'Once?' }] });

  // The member's host has a message when its link is cut, and is not sent it again.
  await call('task.answer', { task: id, question: (await task(id)).questions[0].id, text: 'Once' });
  await expect.poll(worker.turns).toHaveLength(2);
  lab.wire.cut();
  expect(await worker.hear()).toContain('The answer');

  writeFiles(worker.cwd, { 'hello.txt': 'hello\n' });
  await worker.complete('T1');
  await untilTask(id, { result: { voided: null } });
  await accept(id);
  await call('task.merge', { task: id });
  expect(readIfThere(build.clone, 'hello.txt')).toBe('hello\n');
  expect(await kinds()).toEqual(['create', 'assign', 'ask', 'answer', 'complete', 'accept', 'merge']);
  expect(await worker.turns()).toHaveLength(2);
});

test('real Claude Code on a host reports through its tool', async () => {
  const team = await testTeam();
  const build = await addHost(team, 'build');
  const { id } = await team.create();
  const input = { task: 'T1', state: 'complete', summary: 'By the tool', evidence: ['It ran'] };
  build.sandbox.model.script('You are assigned', [{ tool: 'mcp__wheelhouse__task_report', input }]);
  await team.steer('assign', id, { session: await build.start('claude') });
  await team.untilTask(id, { result: { summary: 'By the tool', commit: null } });
});
