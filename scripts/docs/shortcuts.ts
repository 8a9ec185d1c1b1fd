import { RESERVED_KEYS } from '../../main/core/preferences/choose-shortcut';
import { ACTION_IDS, ACTIONS, type ActionId } from '../../shared/features/preferences/actions';
import { keyLabel } from '../../shared/features/preferences/shortcuts';
import { markdownTable } from './table';

const code = (text: string): string => `\`${text}\``;

function actionRow(id: ActionId): string[] {
  const { label, key } = ACTIONS[id];
  const keys = [true, false].map((isMac) => (key ? code(keyLabel(key, isMac)) : ''));
  return [label.replace('…', ''), ...keys, code(id)];
}

export function shortcutsPage(): string {
  const reserved = RESERVED_KEYS.map(([keys, reason]) => [[...keys].join(', '), reason]);
  return `# Keyboard shortcuts

These work anywhere in the window, even in a terminal. Each action is also in the command palette, which is
**Commands** below. There are more keys in the [inbox](inbox.md#keys), on a [request](requests.md#cards), in a
[diff](review.md#changes), in the [rail](window.md#the-rail), in the [message box](turns.md#the-message-box) and for
[copy and paste](terminals.md#copy-and-paste).

${markdownTable(['Action', 'macOS', 'Linux and Windows', 'Name in commands'], ACTION_IDS.map(actionRow))}

## Changing a key

Open **Keyboard shortcuts**, choose an action and press the new shortcut. Backspace removes it. From a script:

\`\`\`sh
wheelhouse shortcut list
wheelhouse shortcut set history S   # or "none", or "default"
wheelhouse shortcut reset
\`\`\`

A shortcut always uses ⌘ or Ctrl+Shift, since shells and agents need keys such as Ctrl+R and Alt+B. To reuse another
action's key, change or remove that one first. A browser keeps some keys to itself, such as N and T. These are reserved:

${markdownTable(['Keys', 'Why'], reserved)}
`;
}
