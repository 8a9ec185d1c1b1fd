import { expect, test } from 'vitest';
import { Permission } from '../../shared/contract/permissions';
import type { Task } from '../../shared/features/tasks/model';
import { commands, type CommandName } from '../../shared/protocol/commands';
import { testTeam } from './support/team';

const CALLERS = [
  'operator',
  'coordinator',
  'assignee',
  'replaced',
  'reviewer',
  'member',
  'outsider',
  'permitted',
  'unpermitted',
  'foreign',
] as const;
type CallerName = (typeof CALLERS)[number];

const READERS: CallerName[] = ['operator', 'coordinator', 'assignee', 'replaced', 'reviewer', 'member'];
const STEERS: CallerName[] = ['operator', 'coordinator'];

/** Who may call each verb, and an input with which that succeeds. `given` brings the task to where it can. */
interface Row {
  may: CallerName[];
  permission?: Permission;
  given?: 'paused' | 'closed' | 'answered' | 'accepted' | 'goal';
  /** Its result is made in a worktree, which takes many more calls of git. */
  hasCommit?: true;
  input(task: Task, more: { session: string; comment: string; cwd: string }): object;
}
const one = ({ id }: Task) => ({ task: id });
const seen = ({ id, revision }: Task) => ({ task: id, revision });
const terms = { title: 'New', spec: 'New' };

const TABLE: Record<string, Row> = {
  'task.create': { may: ['operator'], permission: 'task.create', input: (_task, { cwd }) => ({ cwd, ...terms }) },
  'task.create (a child)': { may: STEERS, input: ({ id }) => ({ parent: id, ...terms }) },
  'goal.create': { may: ['operator'], input: (_task, { cwd, session }) => ({ cwd, coordinator: session, ...terms }) },
  'task.list': { may: READERS, permission: 'task.read', input: (_task, { cwd }) => ({ cwd }) },
  'task.show': { may: READERS, permission: 'task.read', input: one },
  'task.changes': { may: READERS, hasCommit: true, input: one },
  'task.members': { may: READERS, input: (_task, { cwd }) => ({ cwd }) },
  'task.assign': { may: STEERS, permission: 'task.assign', input: (task, { session }) => ({ ...seen(task), session }) },
  'task.revise': { may: STEERS, permission: 'task.revise', input: (task) => ({ ...seen(task), note: 'More' }) },
  'task.revise (accepted)': {
    may: ['operator'],
    given: 'accepted',
    input: (task) => ({ ...seen(task), note: 'More' }),
  },
  'task.request-review': { may: STEERS, input: (task, { session }) => ({ ...seen(task), session }) },
  'task.pause': { may: STEERS, input: seen },
  'task.resume': { may: STEERS, given: 'paused', input: seen },
  'task.retry': { may: STEERS, input: seen },
  'task.close': { may: STEERS, input: seen },
  'task.reopen': { may: STEERS, given: 'closed', input: seen },
  'task.configure': {
    may: ['operator'],
    permission: 'task.configure',
    input: (task) => ({ ...seen(task), purpose: 'work' }),
  },
  'task.configure (links)': { may: ['operator'], input: (task) => ({ ...seen(task), coordinator: '' }) },
  'task.split': {
    may: STEERS,
    given: 'goal',
    input: (task) => ({
      ...seen(task),
      steps: [{ key: 'a', kind: 'read-only', worker: 'puppet', reviewer: 'puppet', ...terms }],
    }),
  },
  'task.comment': { may: STEERS, permission: 'task.comment', input: (task) => ({ ...one(task), text: 'Hm' }) },
  'task.report': { may: ['assignee'], input: (task) => ({ ...one(task), state: 'working' }) },
  'task.ask': { may: ['assignee'], input: (task) => ({ ...one(task), text: 'Why?' }) },
  'task.plan': { may: ['assignee'], input: (task) => ({ ...one(task), text: 'So' }) },
  'task.respond': { may: ['assignee'], input: (task, { comment }) => ({ ...one(task), comment, text: 'Yes' }) },
  'task.review': {
    may: ['reviewer'],
    input: (task) => ({ ...one(task), result: task.result!.id, verdict: 'pass', findings: 'Good' }),
  },
  'task.answer': {
    may: ['operator'],
    permission: 'task.answer',
    input: (task) => ({ ...one(task), question: task.questions[0].id, text: 'So' }),
  },
  'task.approve-plan': { may: ['operator'], input: (task) => ({ ...one(task), plan: task.plan!.id }) },
  'task.reject-plan': { may: ['operator'], input: (task) => ({ ...one(task), plan: task.plan!.id, note: 'No' }) },
  'task.accept': {
    may: ['operator'],
    given: 'answered',
    input: (task) => ({ ...seen(task), result: task.result!.id, commit: task.result!.commit ?? undefined }),
  },
  'task.merge': { may: ['operator'], given: 'accepted', hasCommit: true, input: one },
  'task.delete': { may: ['operator'], given: 'closed', input: one },
};
const commandOf = (row: string) => row.split(' ')[0] as CommandName;

test('the table has every verb', () => {
  expect(new Set(Object.keys(TABLE).map(commandOf))).toEqual(
    new Set(Object.keys(commands).filter((name) => /^(task|goal)\./.test(name))),
  );
});

test('every verb against every caller', async () => {
  const team = await testTeam();
  const { call, puppet, create, steer, task, repo, workspace, project } = team;
  const [coordinator, inFolder, inWorktree, replaced, reviewer, member, outsider] = [
    await puppet(),
    await puppet(),
    await puppet({ worktree: true }),
    await puppet(),
    await puppet(),
    await puppet(),
    await puppet({ cwd: project }),
  ];
  async function integration(name: string, where: string) {
    const { token } = await call('integration.create', { name, workspace: where, permissions: Permission.options });
    const client = await team.connect(token!);
    return { call: client.call.bind(client) };
  }
  const callers = {
    operator: { call },
    ...{ coordinator, assignee: inFolder, replaced, reviewer, member, outsider },
    permitted: await integration('permitted', workspace.id),
    unpermitted: await integration('unpermitted', workspace.id),
    foreign: await integration('foreign', project),
  };

  /** One with an open question, plan, comment and review, so that each verb has something to act on. */
  async function prepare(given: Row['given']) {
    const { assignee } = callers;
    // Every change has the cockpit look at each open task and each queued message, so none is left to pile up.
    for (const { id } of await call('task.list', { status: 'open' }))
      if ((await task(id)).status === 'open') await steer('close', id);
    if (given === 'goal') {
      const goal = await call('goal.create', { cwd: repo.path, coordinator: coordinator.id, ...terms });
      return steer('pause', goal.id);
    }
    const { id } = await create({ coordinator: coordinator.id });
    for (const session of [replaced.id, assignee.id]) await steer('assign', id, { session });
    await assignee.call('task.plan', { task: id, text: 'A plan' });
    await assignee.call('task.ask', { task: id, text: 'A question' });
    await call('task.comment', { task: id, text: 'A comment' });
    const { result, questions } = await assignee.complete(id);
    await steer('request-review', id, { session: reviewer.id });
    if (given === 'paused' || given === 'closed') await steer(given === 'paused' ? 'pause' : 'close', id);
    if (given === 'answered' || given === 'accepted') {
      await call('task.answer', { task: id, question: questions[0].id, text: 'An answer' });
      await reviewer.call('task.review', { task: id, result: result!.id, verdict: 'pass', findings: 'Good' });
    }
    if (given === 'accepted') await team.accept(id);
    return task(id);
  }

  for (const [row, { may, permission, given, hasCommit, input }] of Object.entries(TABLE)) {
    callers.assignee = hasCommit ? inWorktree : inFolder;
    const allBut = Permission.options.filter((each) => each !== permission);
    await call('integration.update', {
      integration: 'permitted',
      permissions: permission ? [permission] : Permission.options,
    });
    await call('integration.update', { integration: 'unpermitted', permissions: permission ? allBut : [] });
    const isAllowed = (name: CallerName) => may.includes(name) || (permission !== undefined && name === 'permitted');
    let prepared: Task | null = null;
    // Refusals change nothing, so they share one task with the first call that is allowed.
    for (const name of [...CALLERS.filter((each) => !isAllowed(each)), ...CALLERS.filter(isAllowed)]) {
      const before: Task = (prepared ??= await prepare(given));
      const comment = before.timeline.find(({ kind }) => kind === 'comment')?.id ?? '';
      const outcome = await callers[name]
        .call(commandOf(row), input(before, { session: member.id, comment, cwd: repo.path }))
        .then(
          () => 'done',
          (error) => error.code,
        );
      if (isAllowed(name)) {
        expect(outcome, `${row} by ${name}`).toBe('done');
        if ('writes' in commands[commandOf(row)]) prepared = null;
        continue;
      }
      const reasons = name === 'replaced' && may[0] === 'assignee' ? ['ATTEMPT_SUPERSEDED'] : ['FORBIDDEN'];
      if (name === 'outsider' || name === 'foreign') reasons.push('TASK_NOT_FOUND');
      if (row === 'task.review') reasons.push('OWN_WORK');
      if (row === 'task.revise (accepted)') reasons.push('TASK_NOT_OPEN');
      expect(reasons, `${row} by ${name}`).toContain(outcome);
      const { revision, timeline } = before;
      expect(await task(before.id), `${row} by ${name}`).toMatchObject({ revision, timeline });
    }
  }
}, 120_000);
