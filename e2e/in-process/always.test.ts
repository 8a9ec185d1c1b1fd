import { expect, test } from 'vitest';
import type { Suggestions } from '../../shared/features/approvals/offer';
import { describeMatch } from '../../shared/features/approvals/rule';
import { failsWith, refusal } from '../support/steps';
import { testCockpit, type TestCockpit } from './support/cockpit';

/** Has a session ask for a command, and gives the request once it is recorded. */
async function raise({ call, ...cockpit }: TestCockpit, command: string, session?: string) {
  session ??= await cockpit.start('stand-in');
  const before = (await call('approval.history', { limit: 1 }))[0]?.id;
  const turn = await cockpit.send(session, command);
  await expect.poll(async () => (await call('approval.history', { limit: 1 }))[0]?.id).not.toBe(before);
  return { ...(await call('approval.history', { limit: 1 }))[0], turnId: turn.id };
}

async function answer(cockpit: TestCockpit, session: string, decide: TestCockpit['allow'], ...commands: string[]) {
  for (const command of commands) {
    const request = await raise(cockpit, command, session);
    if (request.state === 'pending') await decide(request);
    await cockpit.untilTurn(request.turnId, { state: 'completed' });
  }
}

const texts = (rules: { match: Parameters<typeof describeMatch>[0] }[]) =>
  rules.map(({ match }) => describeMatch(match));

test('Always saves the drafts that were shown, allows the request, and names the others that now pass', async () => {
  const cockpit = await testCockpit();
  const { sandbox, call, project } = cockpit;
  const first = await raise(cockpit, 'npm run build -- -x 2>&1 | tail -20');
  const [same, aside] = [await raise(cockpit, 'npm run build | tail -5'), await raise(cockpit, 'npm run build')];
  await raise(cockpit, 'npm run deploy');
  await call('approval.set-aside', { id: aside.id });

  const draft = await sandbox.cli('rule', 'draft', first.id);
  expect(draft.matches.map(describeMatch)).toEqual(['npm run build -- -x', 'tail -20']);
  expect(draft).toMatchObject({ root: project, agent: 'stand-in', match: draft.matches[0] });
  expect((await sandbox.run(['rule', 'draft', first.id])).stdout).toContain(
    `wheelhouse rule always ${first.id} --fingerprint ${draft.fingerprint}`,
  );
  const always = (...flags: string[]) => sandbox.cli('rule', 'always', first.id, '--fingerprint', ...flags);
  expect(await always(first.fingerprint)).toMatchObject(failsWith('FINGERPRINT_MISMATCH'));

  const saved = await always(draft.fingerprint, '--for', 'workspace', '--widen');
  expect(texts(saved.rules)).toEqual(['npm run build …', 'tail …']);
  expect(saved.rules[0]).toMatchObject({ agents: [], roots: [project], sessionId: null });
  expect(saved.covered).toMatchObject([{ id: same.id, fingerprint: same.fingerprint, state: 'pending' }]);
  await expect.poll(() => cockpit.terminals.ran).toEqual(['npm run build -- -x 2>&1 | tail -20']);
});

test('Always is for the session unless told otherwise, and refuses a draft that has changed', async () => {
  const cockpit = await testCockpit();
  const { sandbox, call, project } = cockpit;
  const request = await raise(cockpit, 'touch a && node x.js');
  await raise(cockpit, 'node x.js');
  const old = await call('rule.draft', { id: request.id });
  await call('rule.add', { cwd: project, argv: ['touch'], prefix: true });
  const always = ['rule', 'always', request.id, '--fingerprint'];
  expect(await sandbox.cli(...always, old.fingerprint!)).toMatchObject(failsWith('FINGERPRINT_MISMATCH'));

  const warning = 'run anything if it can rewrite x.js';
  expect((await sandbox.run(['rule', 'draft', request.id])).stdout).toContain(warning);
  const { stdout } = await sandbox.run([...always, (await call('rule.draft', { id: request.id })).fingerprint!]);
  expect(stdout).toContain(warning);
  expect(stdout).not.toContain('now cover');
  expect((await call('rule.list', {}))[1]).toMatchObject({ sessionId: request.sessionId });
  expect((await sandbox.run(['rule', 'add', '--cwd', project, '--prefix', '--', 'npx'])).stdout).toContain('anything');
});

test('a wider draft still covers the request, so it names what a short prefix would not admit', async () => {
  const cockpit = await testCockpit();
  const { id } = await raise(cockpit, 'git push --force origin main');
  expect((await cockpit.call('rule.draft', { id })).wider).toEqual([
    { kind: 'prefix', argv: ['git', 'push', '--force'] },
  ]);
});

test('a waiting request whose asker is not verified is not offered', async () => {
  const cockpit = await testCockpit();
  const [lost, kept] = [await raise(cockpit, 'date'), await raise(cockpit, 'date')];
  (await cockpit.terminalOf(lost.sessionId)).agent.isProven = false;
  const { covered } = await cockpit.call('rule.save', {
    cwd: cockpit.project,
    matches: [{ kind: 'exact', argv: ['date'] }],
  });
  expect(covered).toMatchObject([{ id: kept.id }]);
});

test('several rules are saved together with the decision, or nothing is', async () => {
  const cockpit = await testCockpit();
  const { call, project: cwd, sandbox } = cockpit;
  const { id: request, fingerprint } = await raise(cockpit, 'date');
  const date = { kind: 'exact', argv: ['date'] } as const;
  const save = (...matches: object[]) => call('rule.save', { cwd, matches, request, fingerprint } as never);
  await expect(save(date, { kind: 'edit', pattern: '../*' })).rejects.toMatchObject(refusal('INVALID_INPUT'));
  expect(await cockpit.approval(request)).toMatchObject({ state: 'pending' });
  await call('approval.deny', { id: request, fingerprint });
  await expect(save(date)).rejects.toMatchObject(refusal('ALREADY_SETTLED'));
  expect(await call('rule.list', {})).toEqual([]);

  const flags = [date, date, { kind: 'fetch', domain: 'docs.rs' }].flatMap((each) => ['--match', JSON.stringify(each)]);
  expect(texts((await sandbox.cli('rule', 'save', '--cwd', cwd, ...flags)).rules)).toEqual([
    'date',
    'Fetches from docs.rs',
  ]);
});

test('a suggestion’s count is what its rules then allow, and nothing that was denied is suggested', async () => {
  const cockpit = await testCockpit();
  const { call, sandbox, project } = cockpit;
  const session = await cockpit.start('stand-in');
  const tests = ['npm test', 'npm test -- a', 'npm test -- b && npm test'];
  await answer(cockpit, session, cockpit.allow, ...tests, 'npm test ../x', 'npm test && date', 'uptime');
  await answer(cockpit, session, cockpit.allow, 'git push', 'git push', 'mkdir a', 'mkdir b', 'touch a', 'touch a');
  await answer(cockpit, session, cockpit.deny, 'git push | tail', 'mkdir c');

  const { examined, suggestions } = await sandbox.cli('rule', 'suggest');
  expect(examined).toBe(12);
  expect(
    suggestions.map(({ matches, count }: Suggestions['suggestions'][number]) => [
      matches.map(describeMatch).join(' + '),
      count,
    ]),
  ).toEqual([
    ['npm test …', 3],
    ['touch a', 2],
  ]);
  expect((await sandbox.run(['rule', 'suggest'])).stdout).toContain(`rule add --cwd ${project} --prefix -- npm test`);

  const [rule] = (await call('rule.save', { cwd: project, matches: suggestions[0].matches })).rules;
  expect((await call('rule.suggest', {})).suggestions).toMatchObject([{ count: 2 }]);
  const tail = await call('rule.add', { cwd: project, argv: ['tail'], prefix: true });
  await answer(cockpit, session, cockpit.deny, ...tests, 'npm test | tail -1');
  expect(await sandbox.cli('rule', 'counts')).toMatchObject([
    { id: rule.id, allowed: 4 },
    { id: tail.id, allowed: 1 },
  ]);
  expect(await sandbox.cli('approval', 'history', '--rule', tail.id)).toMatchObject([
    { summary: 'npm test | tail -1' },
  ]);
  expect(await call('approval.history', { rule: rule.id, search: 'npm' })).toHaveLength(4);
});
