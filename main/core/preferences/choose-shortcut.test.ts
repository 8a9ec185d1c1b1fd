import { expect, test } from 'vitest';
import { ACTION_IDS } from '../../../shared/features/preferences/actions';
import { actionFor, keyFor } from '../../../shared/features/preferences/shortcuts';
import { withShortcut } from './choose-shortcut';

test('every default key is one that could have been chosen', () => {
  for (const id of ACTION_IDS) expect(withShortcut({}, id, keyFor(id, {}) ?? 'none')).toEqual({});
});

test.each(['s', 'Ctrl+Shift+S', 'cmd+s', '⌘S'])('%s moves an action, and frees its old key', (text) => {
  const chosen = withShortcut({}, 'history', text);
  expect([actionFor('S', chosen), actionFor('Y', chosen)]).toEqual(['history', undefined]);
});

test.each(['Ctrl+R', 'Alt+B', 'Shift+Tab', 'Escape', 'Ctrl+Shift+Enter', 'C', 'v', '2', 'Q'])(
  '%s is refused',
  (text) => {
    expect(() => withShortcut({}, 'history', text)).toThrow(expect.objectContaining({ code: 'SHORTCUT_RESERVED' }));
  },
);

test('a key in use is refused, even as the way back to a default', () => {
  expect(() => withShortcut({}, 'tasks', 'Y')).toThrow('Y is the key of "History"');
  const chosen = withShortcut(withShortcut({}, 'history', 'none'), 'tasks', 'Y');
  expect(chosen).toEqual({ history: null, tasks: 'Y' });
  expect(() => withShortcut(chosen, 'history', 'default')).toThrow('Y is the key of "Tasks"');
});
