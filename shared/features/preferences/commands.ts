import * as z from 'zod';
import { defineCommand, NoInput } from '../../contract/command';
import { ACTION_IDS } from './actions';

const Shortcuts = z.array(
  z.object({ action: z.string(), label: z.string(), key: z.string().nullable(), defaultKey: z.string().nullable() }),
);
export type Shortcuts = z.infer<typeof Shortcuts>;

export const shortcutCommands = {
  'shortcut.list': defineCommand({
    summary: 'List the window’s actions and their keys.',
    cli: [],
    input: NoInput,
    output: Shortcuts,
  }),
  'shortcut.set': defineCommand({
    summary: 'Give an action another key. One that is in use, or that shells and agents use, is refused.',
    writes: true,
    cli: ['action', 'shortcut'],
    input: z.strictObject({
      action: z.enum(ACTION_IDS).describe('An action from "shortcut list"'),
      shortcut: z.string().min(1).max(50).describe('The key to press with Ctrl+Shift or ⌘, "none" or "default"'),
    }),
    output: Shortcuts,
  }),
  'shortcut.reset': defineCommand({
    summary: 'Give every action its default key.',
    writes: true,
    cli: [],
    input: NoInput,
    output: Shortcuts,
  }),
};
