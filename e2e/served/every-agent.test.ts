// One contract for every built-in agent. What each then turns out to do is its row of the table in docs/reference/agents.md.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { adapterOf, AGENT_NAMES } from '../../main/agents/registry';
import { testCockpit } from '../support/cockpit';
import { canRun, withAgent } from '../support/more-agents';
import { ROOT } from '../support/sandbox';
import { bash } from '../support/scripted-model';

const DOCS = join(ROOT, 'docs/reference/agents.md');
const AGENTS = AGENT_NAMES.filter((name) => name !== 'practice' && adapterOf({ adapter: name }).askMode !== null);

function expectInDocs(label: string, cells: string[]) {
  const lines = readFileSync(DOCS, 'utf8').split('\n');
  const row = `| ${[label, ...cells].join(' | ')} |`;
  const index = lines.findIndex((line) => line.startsWith(`| ${label} `));
  if (!process.env.TEST_WRITE_DOCS) return expect(lines[index]?.replace(/ +/g, ' ')).toBe(row);
  const end = lines.indexOf(
    '',
    lines.findIndex((line) => line.startsWith('| Agent ')),
  );
  writeFileSync(DOCS, (index < 0 ? lines.toSpliced(end, 0, row) : lines.with(index, row)).join('\n'));
}

test.each(AGENTS.filter(canRun))('%s asks first, can be cancelled, and resumes its conversation', async (agent) => {
  const cockpit = await testCockpit(withAgent(agent));
  const { sandbox, project, call } = cockpit;
  sandbox.model.script('make one', [bash('mkdir one')], ['Made it.']);
  sandbox.model.script('make two', [bash('mkdir two')]);
  const session = await cockpit.start(agent);
  const first = await cockpit.send(session, 'make one');
  const [request] = await cockpit.pending();
  expect([request.summary, readdirSync(project)]).toEqual(['mkdir one', []]);
  await cockpit.allow(request);
  await cockpit.untilTurn(first.id, { state: 'completed', result: { message: 'Made it.' } });
  await expect.poll(async () => (await call('session.transcript', { session })).text).toContain('mkdir one');
  const { identity, shows } = await cockpit.show(session);

  await call('session.stop', { session });
  await call('session.resume', { session });
  const second = await cockpit.send(session, 'make two');
  await cockpit.pending();
  await cockpit.until(session, { identity: { outcome: 'verified', nativeId: identity.nativeId } });
  expect(sandbox.model.lastHeard()).toContain('make one');
  await call('turn.cancel', { turn: second.id });
  await cockpit.untilTurn(second.id, { state: 'cancelled' });
  await cockpit.pending(0);
  expect(readdirSync(project)).toEqual(['one']);

  const { label, conversations } = adapterOf({ adapter: agent });
  const offers = [request.takesEdit, request.takesReason, request.takesStop];
  const declared = [conversations?.takesImages, conversations?.canSteer, conversations?.recognises];
  expectInDocs(label, [
    shows === 'transcript' ? 'Conversation' : 'Terminal',
    ...[...offers, ...declared].map((can) => (can ? 'Yes' : 'No')),
  ]);
});
