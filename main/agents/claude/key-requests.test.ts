import { expect, test } from 'vitest';
import { typedText } from '../typed-text';
import { callOnScreen } from './key-requests';

const [RULE, DASHES] = ['─'.repeat(60), '╌'.repeat(60)];
const call = (command: string, id = command) => ({ id, name: 'Bash', input: { command } });

function screen({
  heading = 'Bash command',
  subject = 'touch a',
  options = ['❯ 1. Yes', '2. Yes, and always', '3. No'],
  below = [] as string[],
}) {
  return [RULE, heading, DASHES, subject, DASHES, 'Do you want to proceed?', ...options, ...below].join('\n');
}

test('keys are picked by label, for the one pending call that the screen shows', () => {
  const options = ['❯ 1. Yes, and switch to auto mode', '2. No', '3. Yes'];
  expect(callOnScreen([call('touch b'), call('touch a')], screen({ options }), '/')).toEqual({
    call: call('touch a'),
    keys: { allow: '3', deny: '2' },
  });
});

test.each([
  ['shows more than the call', [call('touch a')], { subject: 'touch a; rm b' }],
  ['shows only a part of the call', [call('touch a; rm b')], {}],
  ['fits two calls', [call('touch a', '1'), call('touch a', '2')], {}],
  ['is a subagent’s', [call('touch a')], { heading: 'Bash command · from the helper agent' }],
  ['has no one-time Yes', [call('touch a')], { options: ['❯ 1. Yes, and always', '2. No'] }],
  ['has no numbers', [call('touch a')], { options: ['❯ No', 'Yes'] }],
  ['is above a draft, or only quoted', [call('touch a')], { below: [RULE, '❯\u00a0my draft', RULE] }],
])('no key is pressed when the dialog %s', (_case, calls, parts) => {
  expect(callOnScreen(calls, screen(parts), '/')).toBeNull();
});

test('an edit agrees only with a dialog for that very file', () => {
  const edit = [{ id: 'e', name: 'Edit', input: { file_path: '/work/a.txt' } }];
  const agreeing = ['a.txt', 'data.txt', 'other/a.txt'].filter((shown) =>
    callOnScreen(edit, screen({ heading: `Edit file\n${shown}` }), '/work'),
  );
  expect(agreeing).toEqual(['a.txt']);
});

test('a dim placeholder is not a draft, but one letter under the cursor is', () => {
  expect(typedText('❯\u00a0\x1b[7mT\x1b[0;2mry "fix it"\x1b[0m')).toBe('');
  expect(typedText('\x1b[1m›\x1b[0m \x1b[2mAsk anything')).toBe('');
  expect(typedText('❯\u00a0\x1b[7mx\x1b[0m')).toBe('x');
  expect(typedText('❯\u00a0\x1b[38;2;2;2;2mcoloured')).toBe('coloured');
});
