import { expect, test } from 'vitest';
import { MAX_MEMBER_MESSAGES } from '../../shared/features/members/feature';
import { refusal } from '../support/steps';
import { LONG_WORK } from './support/stand-in-agent';
import { testTeam, type Team } from './support/team';

const addRule = ({ call, repo }: Team) => call('rule.add', { cwd: [repo.path], mcp: 'wheelhouse/member_send' });

test('a message waits for its card, across a restart too, arrives once and names its sender', async () => {
  const team = await testTeam();
  const [from, to] = [await team.puppet({ title: 'Planner' }), await team.puppet()];
  const message = { session: to.id, text: 'Please look' };
  const denied = from.call('member.send', message).catch((error) => error);
  await team.deny((await team.pending())[0]);
  expect(await denied).toMatchObject(refusal('DENIED'));

  void from.call('member.send', message, 'key').catch(() => undefined);
  const [card] = await team.pending();
  expect(card).toMatchObject({ sessionId: from.id, detail: { tool: 'member_send', input: { text: 'Please look' } } });
  await team.restart();
  const again = await team.puppetIn(from.id);
  const sending = again.call('member.send', message, 'key');
  await team.allow(card);
  const { id, sender } = await sending;
  expect(sender).toEqual({ kind: 'agent', sessionId: from.id });
  expect(await again.call('member.send', message, 'key')).toMatchObject({ id });
  expect(await to.hear()).toMatch(/^A message from @1 "Planner", another agent[^]*\n\nPlease look$/);
  expect(await team.call('turn.list', { session: to.id })).toHaveLength(1);
});

test('an agent lists the agents of its workspace, and reads one once that is allowed', async () => {
  const team = await testTeam();
  const [reader, other] = [await team.puppet(), await team.puppet({ mode: 'auto' })];
  for (const text of ['first', 'second']) await team.converse(other.id, text);
  const { members } = await reader.call('task.members', {});
  const reading = reader.call('member.read', { session: members[1].ref, turns: 1 });
  await team.allow((await team.pending())[0]);
  expect(await reading).toMatchObject([{ text: 'second', result: { message: 'Done.' } }]);

  const refused = {
    SESSION_NOT_FOUND: (await team.puppet({ cwd: team.project })).id,
    NOT_SUPPORTED: await team.start('shell', undefined, { cwd: team.repo.path }),
    INVALID_INPUT: reader.id,
  };
  for (const [code, session] of Object.entries(refused)) {
    await expect(reader.call('member.read', { session })).rejects.toMatchObject(refusal(code));
    await expect(reader.call('member.send', { session, text: 'ls' })).rejects.toMatchObject(refusal(code));
  }
});

test('a rule lets two agents talk until the limit, which the operator’s next message lifts', async () => {
  const team = await testTeam();
  await addRule(team);
  const [a, b] = [await team.puppet({ mode: 'auto' }), await team.puppet({ mode: 'auto' })];
  for (let round = 0; round < MAX_MEMBER_MESSAGES; round++) {
    await a.call('member.send', { session: b.id, text: 'Thanks' });
    await b.call('member.send', { session: a.id, text: 'No, thank you' });
  }
  await expect(a.call('member.send', { session: b.id, text: 'More' })).rejects.toMatchObject(refusal('MESSAGE_LIMIT'));
  await team.converse(b.id, 'Go on');
  await a.call('member.send', { session: b.id, text: 'More' });
  await expect.poll(() => b.agent.heard).toHaveLength(MAX_MEMBER_MESSAGES + 2);
});

test('no rule lets an agent have something done unasked that it would have to ask for', async () => {
  const team = await testTeam();
  await addRule(team);
  const [from, auto, busy] = [await team.puppet(), await team.puppet({ mode: 'auto' }), await team.puppet()];
  const sending = from.call('member.send', { session: auto.id, text: 'rm' }).catch((error) => error);
  const [card] = await team.pending();
  expect(card.detail).toMatchObject({ description: expect.stringContaining('without asking') });
  await team.deny(card);
  expect(await sending).toMatchObject(refusal('DENIED'));

  await team.send(busy.id, LONG_WORK);
  await team.allow((await team.pending())[0]);
  const { id } = await from.call('member.send', { session: busy.id, text: 'rm' });
  busy.agent.switchMode('auto');
  busy.agent.finish();
  await team.untilTurn(id, { state: 'failed', reason: expect.stringContaining('mode has changed') });
  expect([auto.agent.heard, busy.agent.heard]).toEqual([[], [LONG_WORK]]);
});
