import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandDialog, composer, menuOnScreen, parseTitle, planKeys, threadsFitting } from './screen';

const threads = [
  { id: '01a2ade7-8c83-7981-82f5-763b5010e9cc', name: 'Fix a | b' },
  { id: '01a2ade7-c016-74a0-af46-224661fb9de9', name: 'A name that is much too long to show' },
  { id: '01a2ade7-ffff-74a0-af46-224661fb9de9', name: null },
];

test.each([
  ['[ ! ] Action Required | 01a2ade7-8c83-7981-82f5-763b5...', [0]],
  ['⠹ Fix a | b | project', [0]],
  ['A name that is much too... | project', [1]],
  ['project', [2]],
  ['01a2ade7-0000-7981-82f5-763b5...', []],
  ['', [0, 1, 2]],
])('the title "%s" fits the threads %j', (title, expected) => {
  expect(threadsFitting(threads, parseTitle(title))).toEqual(expected.map((index) => threads[index]));
});

test.each([
  ['› an earlier prompt\n───\n\x1b[1m›\x1b[0m \x1b[2mAsk anything\n───\n  footer', 'empty'],
  ['\x1b[48;2;9;9;9m› half a thought\n\n  footer', 'draft'],
  ['›\n  on the second line', 'draft'],
  ['› an earlier prompt\n› 1. Yes, proceed (y)\n  2. No', 'absent'],
])('the composer of %j is %s', (screen, expected) => {
  expect(composer(screen)).toBe(expected);
});

test('a menu that is only quoted above the composer gives no keys', () => {
  const plan = 'Implement this plan?\n› 1. Yes, implement this plan\n  2. No, stay in Plan mode\nesc back';
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.string(), fc.constant(plan))), (above) => {
      const screen = [...above, '› a draft'].join('\n');
      expect([composer(screen), menuOnScreen(screen), planKeys(screen)]).toEqual(['draft', undefined, null]);
      expect(planKeys([...above, plan].join('\n'))).toEqual({ allow: '1', deny: '2' });
    }),
  );
});

test('a command dialog is read only when it is the thread’s own, and the last thing on the screen', () => {
  const heading = '  Would you like to run the following command?\n\n';
  const rest = [
    '  $ make\n  all\n',
    '› 1. Yes, proceed (y)\n  2. Yes, and more (p)\n  3. No, and tell Codex what to do (esc)\n',
    '  Press enter to confirm or esc to cancel\n',
  ].join('\n');
  expect(commandDialog(heading + rest)).toEqual({ command: 'make\n  all\n\n', keys: { allow: '1', deny: '3' } });
  for (const screen of [`${heading}  Thread: Other\n${rest}`, `${heading}${rest}› \n`, heading + heading + rest, rest])
    expect(commandDialog(screen)).toBeNull();
});
