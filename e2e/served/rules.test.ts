import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { bash, write } from '../support/scripted-model';

test('the same rules answer Claude Code and Codex, and such a request is never pending', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  mkdirSync(join(project, 'src'));
  await cockpit.call('rule.add', { cwd: project, argv: ['mkdir'], prefix: true });
  await cockpit.call('rule.add', { cwd: project, edit: 'src/' });
  const states = new Set<string>();
  await cockpit.follow((event) => event.type === 'approval.saved' && states.add(event.approval.state));
  sandbox.model.script('as claude', [bash('mkdir one')], [write(join(project, 'src/a.ts'), 'a')]);
  sandbox.model.script('as codex', [bash('mkdir two')]);
  for (const agent of ['claude', 'codex'])
    expect(await cockpit.converse(await cockpit.start(agent), `as ${agent}`)).toMatchObject({ state: 'completed' });

  await expect
    .poll(() => cockpit.call('approval.history', {}))
    .toMatchObject(Array(3).fill({ state: 'delivered', decidedBy: 'rule' }));
  expect([...states]).toEqual(['decided', 'delivered']);
  for (const name of ['one', 'two', 'src/a.ts']) expect(existsSync(join(project, name))).toBe(true);
});

test('an agent can neither add a rule nor read the history', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start(
    'shell',
    '"$WHEELHOUSE_CLI" rule add --cwd . -- rm; "$WHEELHOUSE_CLI" approval export',
  );
  await cockpit.untilShown(session, /may call rule\.add[^]*may call approval\.export/);
  expect(await cockpit.call('rule.list', {})).toEqual([]);
});
