import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { repository } from '../support/repository';
import { failsWith } from '../support/steps';
import { testCheckout } from './support/checkout';
import { testCockpit, type TestCockpit } from './support/cockpit';
import { MINUTE } from './support/manual-time';

/** Has the agent ask for a command, and decides it if it comes to the queue. */
async function ask(cockpit: TestCockpit, session: string, command: string, decide = cockpit.deny) {
  const before = (await cockpit.call('approval.history', {})).length;
  const turn = await cockpit.send(session, command);
  await expect.poll(() => cockpit.call('approval.history', {})).toHaveLength(before + 1);
  const [request] = await cockpit.call('approval.history', { limit: 1 });
  if (request.state === 'pending') await decide(request);
  await cockpit.untilTurn(turn.id, { state: 'completed' });
  return cockpit.approval(request.id);
}

test('a rule for npm test allows that alone: whatever follows it goes to the operator', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  symlinkSync(project, join(sandbox.home, 'link'));
  const rule = await sandbox.cli('rule', 'add', '--cwd', 'link', '--prefix', '--', 'npm', 'test');
  expect(rule).toMatchObject({ roots: [project], match: { kind: 'prefix', argv: ['npm', 'test'] } });
  const session = await cockpit.start('stand-in');
  expect(await ask(cockpit, session, 'npm test --silent')).toMatchObject({
    state: 'delivered',
    decidedBy: 'rule',
    rule: { id: rule.id, text: 'npm test …' },
    evidence: { identity: { outcome: 'verified' } },
  });
  for (const rest of [' && touch x', '; touch x', ' | tee x', '\ntouch x', ' > x', ' $(touch x)']) {
    expect(await ask(cockpit, session, `npm test${rest}`), rest).toMatchObject({ decidedBy: 'operator' });
  }
  expect(cockpit.terminals.ran).toEqual(['npm test --silent']);

  const tested = (line: string) => sandbox.cli('rule', 'test', '--cwd', project, '--agent', 'codex', line);
  expect(await tested("/bin/bash -lc 'npm test'")).toMatchObject({ decision: 'allow' });
  expect(await tested('npm test ../x')).toMatchObject({ decision: 'ask', reason: `../x leads outside ${project}.` });
  await sandbox.cli('rule', 'pause');
  expect(await ask(cockpit, session, 'npm test')).toMatchObject({ decidedBy: 'operator' });
  await sandbox.cli('rule', 'resume');
  await sandbox.cli('rule', 'remove', rule.id);
  expect(await tested('npm test')).toMatchObject({ decision: 'ask', reason: 'No rule matches.' });
});

test('a rule is drafted from a request, previewed on the past, and goes with its session or its time', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project, call } = cockpit;
  const session = await cockpit.start('stand-in');
  const first = await ask(cockpit, session, 'echo one');
  await ask(cockpit, session, 'echo two');
  const chained = await ask(cockpit, session, 'echo one; echo $HOME');
  expect(await call('rule.draft', { id: first.id })).toMatchObject({
    root: project,
    agent: 'stand-in',
    match: { kind: 'exact', argv: ['echo', 'one'] },
  });
  expect(await sandbox.cli('rule', 'draft', chained.id)).toMatchObject(failsWith('ALWAYS_ASKS', 'has a substitution'));
  expect(await call('rule.preview', { cwd: project, argv: ['echo'], prefix: true })).toMatchObject({
    examined: 3,
    matched: 2,
  });
  expect(await sandbox.cli('rule', 'add', '--cwd', project, '--', 'a', '&&', 'b')).toMatchObject(
    failsWith('ALWAYS_ASKS'),
  );
  expect(await sandbox.cli('rule', 'add', '--cwd', project, '--edit', '../*')).toMatchObject(
    failsWith('INVALID_INPUT'),
  );

  await call('rule.add', { cwd: project, argv: ['date'], minutes: 1 });
  await call('rule.add', { cwd: project, argv: ['echo one'], session });
  expect(await ask(cockpit, session, 'echo one')).toMatchObject({ decidedBy: 'rule' });
  expect(await ask(cockpit, await cockpit.start('stand-in'), 'echo one')).toMatchObject({ decidedBy: 'operator' });
  await call('session.stop', { session });
  await expect.poll(() => call('rule.list', {})).toMatchObject([{ match: { argv: ['date'] } }]);
  await cockpit.time.advance(MINUTE);
  expect(await call('rule.list', {})).toEqual([]);
});

test('the history is searched, counted and exported, with agents’ text as text', async () => {
  const cockpit = await testCockpit();
  const { sandbox, call } = cockpit;
  const session = await cockpit.start('stand-in', undefined, { title: '@SUM(A1)' });
  const formula = '=HYPERLINK("x","ÄÖ, \u202ey")';
  await ask(cockpit, session, formula);
  for (let count = 0; count < 2; count++) await ask(cockpit, session, 'echo 100%', cockpit.allow);

  const found = async (search: string) => (await call('approval.history', { search })).length;
  expect(await Promise.all(['"x","äö', '%', '_', 'ECHO allowed', 'command kind'].map(found))).toEqual([1, 2, 0, 2, 0]);
  const [newest, middle] = await call('approval.history', { limit: 2 });
  expect(await call('approval.history', { before: newest.id, limit: 1 })).toEqual([middle]);
  const { days, repeated } = await call('approval.stats', { days: 2 });
  expect(days[0].asked + days[1].asked).toBe(3);
  expect(repeated).toMatchObject([{ summary: 'echo 100%', count: 2, id: newest.id }]);

  const lines = (await sandbox.run(['approval', 'export'])).stdout;
  expect(lines).not.toContain('\u202e');
  expect(JSON.parse(lines.split('\n')[0])).toMatchObject({
    input: { command: formula },
    decidedBy: 'operator',
    outcome: 'Denied',
  });
  const rows = parse<Record<string, string>>((await sandbox.run(['approval', 'export', '--format', 'csv'])).stdout, {
    bom: true,
    columns: true,
  });
  expect(rows).toHaveLength(3);
  expect(JSON.parse(rows[0].input)).toEqual({ command: formula });
  expect(rows.flatMap(Object.values).filter((cell) => /^\s*[=+@-]/.test(cell))).toEqual([]);
});

test('a prefix admits nothing destructive that it does not name, and no rule is saved that could never allow', async () => {
  const { call, project, sandbox } = await testCockpit();
  const add = (...args: string[]) => sandbox.cli('rule', 'add', '--cwd', project, ...args);
  for (const prefix of ['git', 'rm', 'rm -r build']) await add('--prefix', '--', prefix);
  await add('--ask', '--prefix', '--', 'git push');
  const lines = [
    'git status',
    'git -C . push',
    'git reset --hard',
    'rm notes',
    'rm -rf .',
    'rm -r build/x',
    'rm -r build',
  ];
  const judged = await Promise.all(
    lines.map((commandLine) => call('rule.test', { cwd: project, agent: 'claude', commandLine })),
  );
  expect(lines.filter((_line, index) => judged[index].decision === 'allow')).toEqual([
    'git status',
    'rm notes',
    'rm -r build',
  ]);

  expect(await add('--', 'cat', '.git/HEAD')).toMatchObject(failsWith('ALWAYS_ASKS'));
  expect(await add('--edit', 'AGENTS.md')).toMatchObject(failsWith('ALWAYS_ASKS'));
  sandbox.folder('project/src');
  expect(await add('--edit', 'src')).toMatchObject({ match: { pattern: 'src/**' } });
});

test('a compound command records each rule that took part, and a card’s reason follows the rules', async () => {
  const cockpit = await testCockpit();
  const { call, project, sandbox } = cockpit;
  const add = (...argv: string[]) => call('rule.add', { cwd: project, argv, prefix: true });
  const session = await cockpit.start('stand-in');
  const first = await add('npm', 'test');
  const command = 'npm test 2>&1 | tail -20';
  let second = first;
  const card = await ask(cockpit, session, command, async (request) => {
    const whyAsked = () => expect.poll(async () => (await cockpit.approval(request.id)).whyAsked);
    await whyAsked().toEqual({ reason: 'No rule matches “tail -20”.', canDraft: true });
    await call('rule.pause', {});
    await whyAsked().toEqual({ reason: 'The rules are paused.', canDraft: false });
    await call('rule.resume', {});
    second = await add('tail');
    await whyAsked().toEqual({ reason: expect.stringContaining('cover this now'), canDraft: false });
    return cockpit.deny(request);
  });
  expect(card).toMatchObject({ decision: 'deny', decidedBy: 'operator' });

  const allowed = await ask(cockpit, session, command);
  expect(allowed).toMatchObject({ decidedBy: 'rule', rule: { id: first.id }, otherRules: [{ id: second.id }] });
  expect((await sandbox.run(['approval', 'show', allowed.id])).stdout).toContain('the rules: npm test …; tail …');
});

test('rules for fetches, MCP tools and reads are added from the command line', async () => {
  const { project, sandbox } = await testCockpit();
  const add = (...args: string[]) => sandbox.cli('rule', 'add', '--cwd', project, ...args);
  const folder = sandbox.folder('notes');
  expect(await add('--fetch', 'Example.com')).toMatchObject({ match: { kind: 'fetch', domain: 'example.com' } });
  expect(await add('--mcp', 'github/*')).toMatchObject({ match: { kind: 'mcp', server: 'github', tool: '*' } });
  expect(await add('--read', 'notes')).toMatchObject({ match: { kind: 'read', folder } });
  for (const args of [
    ['--mcp', 'github'],
    ['--mcp', '*/*'],
    ['--fetch', 'a.com', '--', 'ls'],
  ])
    expect(await add(...args), args.join(' ')).toMatchObject(failsWith('INVALID_INPUT'));
  expect(await add('--read', sandbox.folder('.claude'))).toMatchObject(failsWith('ALWAYS_ASKS'));
  expect(await add('--', 'ls | wc')).toMatchObject(failsWith('ALWAYS_ASKS', 'one for each part'));
});

test('an exception for reads in a folder holds for its copy in a worktree', async () => {
  const { sandbox, call } = await testCockpit();
  const repo = repository(sandbox);
  repo.commit({ 'keys/a': '' });
  const dir = join(sandbox.home, 'copy');
  repo.git('worktree', 'add', '-b', 'copy', dir);
  await call('rule.add', { cwd: repo.path, argv: ['cat'], prefix: true });
  await call('rule.add', { cwd: repo.path, read: join(repo.path, 'keys'), ask: true });
  await call('worktree.adopt', { dir });
  const tested = (line: string) => sandbox.cli('rule', 'test', '--cwd', dir, '--agent', 'codex', line);
  expect(await tested('cat app.txt')).toMatchObject({ decision: 'allow' });
  expect(await tested('cat keys/a')).toMatchObject({ decision: 'ask', reason: expect.stringContaining('A rule asks') });
});

test('a pause that comes while the identity is verified holds for that request', async () => {
  const { call, sandbox, worker, pending } = await testCheckout();
  const { agent, cwd, begin, allow } = await worker();
  await call('rule.add', { cwd, argv: ['ls'] });
  await begin();
  await allow();
  agent.whileVerified = async () => {
    agent.whileVerified = undefined;
    // The same judging, begun later, shows that the request's own is over.
    expect(await sandbox.cli('rule', 'test', '--cwd', cwd, '--agent', 'codex', 'ls')).toMatchObject({
      decision: 'allow',
    });
    await call('rule.pause', {});
  };
  agent.request('ls');
  expect(await pending()).toMatchObject([{ summary: 'ls', whyAsked: { reason: 'The rules are paused.' } }]);
});
