import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract, localEvent } from '../../contract/feature';
import { NoInput } from '../../contract/fields';
import { table, type Printer } from '../../contract/print';
import { ACTION_IDS } from './actions';
import { Preferences, StoredPreferences } from './model';
import { showPreferences } from './print';
import { keyLabel } from './shortcuts';

const Shortcuts = z.array(
  z.object({ action: z.string(), label: z.string(), key: z.string().nullable(), defaultKey: z.string().nullable() }),
);
export type Shortcuts = z.infer<typeof Shortcuts>;

const listShortcuts = (shortcuts: Shortcuts, { isMac }: Printer): string =>
  table([
    ['ACTION', 'SHORTCUT', 'DOES'],
    ...shortcuts.map(({ action, key, label }) => [action, key === null ? '' : keyLabel(key, isMac), label]),
  ]);

const preferenceCommands = {
  'preferences.show': defineCommand({
    summary: 'Show the preferences.',
    input: NoInput,
    output: Preferences,
    cli: { print: showPreferences },
  }),
  'preferences.set': defineCommand({
    summary: 'Change preferences.',
    writes: true,
    // Those have commands of their own.
    input: Preferences.omit({ shortcuts: true, muted: true })
      .extend({
        deleteSessions: z.int().min(0).describe('How many sessions a shorter --retention-days may delete now'),
      })
      .partial()
      .strict(),
    output: Preferences,
    whileStarting: true,
    cli: { print: showPreferences },
  }),
  'shortcut.list': defineCommand({
    summary: 'List the window’s actions and their keys.',
    input: NoInput,
    output: Shortcuts,
    cli: { print: listShortcuts },
  }),
  'shortcut.set': defineCommand({
    summary: 'Give an action another key. One that is in use, or that shells and agents use, is refused.',
    writes: true,
    input: z.strictObject({
      action: z.enum(ACTION_IDS).describe('An action from "shortcut list"'),
      shortcut: z.string().min(1).max(50).describe('The key to press with Ctrl+Shift or ⌘, "none" or "default"'),
    }),
    output: Shortcuts,
    cli: { args: ['action', 'shortcut'], print: listShortcuts },
  }),
  'shortcut.reset': defineCommand({
    summary: 'Give every action its default key.',
    writes: true,
    input: NoInput,
    output: Shortcuts,
    cli: { print: listShortcuts },
  }),
};

export const preferenceContract = defineContract({
  commands: preferenceCommands,
  groups: {
    shortcut: 'The keys of the window’s actions.',
    preferences: 'Appearance, your programs, retention and remembered choices.',
  },
  events: [localEvent(z.object({ type: z.literal('preferences.saved'), preferences: StoredPreferences }))],
  errors: {
    SHORTCUT_RESERVED: 'That key is left to shells, agents or the system.',
    SHORTCUT_TAKEN: 'Another action has that key. Change or remove that one first.',
  },
});
