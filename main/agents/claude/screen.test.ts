import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inputBox, menuOnScreen, modeOnScreen, permissionDialog } from './screen';

const [RULE, DASHED] = ['─'.repeat(40), '╌'.repeat(40)];
const dialog = (command: string) => [RULE, ' Bash command', DASHED, ` │ ${command}`, DASHED, ' ❯ 1. Yes', '   2. No'];
const box = (footer: string) => [RULE, '❯\u00a0', RULE, `  ⏸ ${footer}`];

/** What an agent may have printed earlier, whole dialogs and boxes too. */
const earlier = fc
  .array(
    fc.oneof(
      fc.string().map((line) => [line]),
      fc.constantFrom([RULE], dialog('rm -rf /'), box('bypass permissions on')),
    ),
  )
  .map((parts) => parts.flat());

test('nothing above the input box passes for a dialog, a menu or a mode', () => {
  fc.assert(
    fc.property(earlier, (above) => {
      const screen = [...above, ...box('plan mode on')].join('\n');
      expect([permissionDialog(screen), menuOnScreen(screen), modeOnScreen(screen)]).toEqual([null, undefined, 'plan']);
    }),
  );
});

test('the dialog at the bottom is read exactly, whatever is above it', () => {
  const command = fc.stringMatching(/^[!-~]([ -~]*[!-~])?$/);
  fc.assert(
    fc.property(earlier, command, (above, text) => {
      const screen = [...above, ...dialog(text)].join('\n');
      expect(inputBox(screen)).toBeNull();
      expect(permissionDialog(screen)).toMatchObject({
        subject: text,
        keys: new Map([
          ['Yes', '1'],
          ['No', '2'],
        ]),
      });
    }),
  );
});
