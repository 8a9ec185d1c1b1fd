import { expect, test } from 'vitest';
import type { Task } from '../../shared/features/tasks/model';
import { readIfThere } from '../support/sandbox';
import { bash, write } from '../support/scripted-model';
import { testTeam } from '../support/team';

test('real Claude Code builds a goal and both it and real Codex review it, through a round of changes and a killed app', async () => {
  const team = await testTeam();
  const { sandbox, repo, call, task } = team;
  const { model } = sandbox;
  await call('profile.add', { name: 'builder', agent: 'claude', mode: 'acceptEdits', notes: 'Writes code' });
  await call('workspace.configure', { workspace: repo.path, profiles: ['builder', 'codex'] });
  const claude = (tool: string, input: object) => ({ tool: `mcp__wheelhouse__${tool}`, input });
  const codex = (tool: string, input: object) => ({ tool: `mcp__wheelhouse.${tool}`, input });
  const refIn = (prompt: string) => /task (T\d+)/.exec(prompt)![1];
  const complete = (prompt: string) => [
    claude('task_report', { task: refIn(prompt), state: 'complete', summary: 'Written', evidence: ['Read back'] }),
  ];
  const step = (key: string) => ({
    key,
    kind: 'code',
    title: key,
    spec: `Do ${key}`,
    worker: 'builder',
    reviewer: 'codex',
  });
  const steps = [step('greeting'), { ...step('farewell'), dependsOn: ['greeting'], reviewer: 'builder' }];
  model.script(
    'You coordinate this goal',
    [claude('task_members', {})],
    [claude('task_split', { task: 'T1', revision: 2, steps })],
  );
  model.script('"greeting", part of', [write('greeting.txt', 'helo\n')], complete);
  model.script('"farewell", part of', [write('farewell.txt', 'bye\n')], complete);
  model.script('"Integrate Manners", part of', complete);

  // The app dies while the worker makes its changes, so its report finds nobody there.
  let killed = false;
  model.script('Fix the spelling', [write('greeting.txt', 'hello\n')], async (prompt) => {
    await team.kill();
    killed = true;
    return complete(prompt);
  });
  const reviewed: string[] = [];
  const isClaudes = (prompt: string) => refIn(prompt) === 'T3';
  const readAndMeddle = (prompt: string) => [
    isClaudes(prompt)
      ? { tool: 'Read', input: { file_path: 'farewell.txt' } }
      : { tool: 'exec_command', input: { cmd: 'cat greeting.txt' } },
    isClaudes(prompt) ? write('meddled', '') : bash('touch meddled'),
  ];
  const seen: string[] = [];
  model.script('Give your verdict', readAndMeddle, (prompt) => {
    seen.push(model.lastRequest());
    const result = /Review result "(\w+)"/.exec(prompt)![1];
    const verdict = reviewed.push(refIn(prompt)) === 1 ? 'changes' : 'pass';
    return [
      (isClaudes(prompt) ? claude : codex)('task_review', {
        task: refIn(prompt),
        result,
        verdict,
        findings: verdict === 'pass' ? 'Good' : 'Fix the spelling',
      }),
    ];
  });

  const { id } = await sandbox.cli(
    'goal',
    'create',
    '--cwd',
    repo.path,
    '--title',
    'Manners',
    '--spec',
    'Be polite',
    '--agent',
    'claude',
  );
  const asked = new Set<string>();
  /** Codex asks about each new worktree. */
  async function trustAll() {
    for (const card of await call('approval.list', {})) await team.allow(card).then(() => asked.add(card.kind));
  }
  const patiently = { timeout: 120_000 };
  await expect
    .poll(
      async () =>
        killed ||
        trustAll().then(
          () => false,
          () => false,
        ),
      patiently,
    )
    .toBe(true);
  await expect.poll(() => model.answered('Fix the spelling')).toBe(2);
  await team.reopen();
  await expect.poll(() => trustAll().then(() => task(id)), patiently).toMatchObject({ result: { voided: null } });

  expect([reviewed, [...asked]]).toEqual([['T2', 'T2', 'T3', 'T4'], ['trust']]);
  expect(seen[0]).toMatch(/helo[^]*limited to these tools/);
  for (const text of ['\\tbye', 'Write is disabled']) expect(seen[2]).toContain(text);
  const done = await call('task.list', { parent: id });
  expect(done).toMatchObject([
    { kind: 'code', status: 'accepted', rounds: 1 },
    { kind: 'code', status: 'accepted', rounds: 0, step: { builtOn: [done[0].result!.commit] } },
    { kind: 'integration', status: 'accepted' },
  ]);
  const turnsOf = async (session: string) => (await call('turn.list', { session })).length;
  const counts = ({ attempt, review }: Task) => Promise.all([turnsOf(attempt!.sessionId), turnsOf(review!.reviewerId)]);
  expect(await Promise.all(done.map(counts))).toEqual([
    [2, 2],
    [1, 1],
    [1, 1],
  ]);
  expect(await call('session.list', {})).toHaveLength(7);

  expect([(await task(id)).status, repo.git('rev-parse', 'main')]).toEqual(['open', repo.first]);
  await team.accept(id);
  expect(repo.git('rev-parse', 'main')).toBe(repo.first);
  expect(await call('task.merge', { task: id })).toMatchObject({ status: 'accepted', merged: { branch: 'main' } });
  expect([readIfThere(repo.path, 'greeting.txt'), readIfThere(repo.path, 'farewell.txt')]).toEqual([
    'hello\n',
    'bye\n',
  ]);
}, 300_000);
