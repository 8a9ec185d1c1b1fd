import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { judge } from './judge';
import type { Operator, Order } from './operator';

test('the judge names each broken promise, and nothing else', async () => {
  const cockpit = await testCockpit();
  const log = join(cockpit.sandbox.home, 'agents.log');
  const order = (fields: Partial<Order> = {}) => ({ sessionId: 'a', wanted: true, allowed: true, ...fields });
  const orders = new Map<string, Order>([
    ['mark-1', order()],
    ['mark-2', order({ allowed: false })],
    ['mark-3', order()],
    ['mark-4', order({ sessionId: 'b' })],
    ['mark-5', order({ turnId: 'gone' })],
    ['mark-6', order({ createdId: 'gone' })],
  ]);
  const ran = [1, 2, 3, 3, 4, 7].map((number) => JSON.stringify({ session: 'a', did: 'ran', text: `mark-${number}` }));
  writeFileSync(log, ran.join('\n'));
  const operator = {
    ...{ orders, decisions: new Map([['r', 'allow']]), sessions: new Set(['s']), bugs: [] },
    ...{ answeredParked: new Set(), dismissed: new Map(Object.entries({ i: true, j: false })) },
  };

  const { violations } = await judge(operator as unknown as Operator, cockpit.served().client, log, cockpit.project);
  expect(violations).toEqual([
    'An agent got what nobody sent: mark-7',
    'mark-2 ran without a decision',
    'mark-3 arrived or ran twice',
    'mark-4 reached the wrong agent',
    'mark-5 was acknowledged and then lost',
    'mark-6 was acknowledged and then lost',
    'The decision on r was lost',
    'The dismissed item i came back',
    'The session s was lost',
  ]);
});
