import * as z from 'zod';
import { defineCommand, Done, NoInput } from '../../contract/command';
import { Approval } from '../approvals/model';
import { OwnDevice } from '../devices/model';
import { Preferences } from '../preferences/model';
import { Rule } from '../rules/model';
import { Session } from '../sessions/model';
import { Task } from '../tasks/model';
import { Turn } from '../turns/model';
import { Workspace } from '../workspaces/model';
import { Worktree } from '../worktrees/model';

export const Status = z.object({
  pid: z.number(),
  version: z.string(),
  home: z.string(),
  userHome: z.string(),
  tmuxSocket: z.string().nullable(),
  /** Why terminals end with the app, or null when they outlive it. */
  withoutTmux: z.string().nullable(),
  /** Why every change is refused, or null. */
  readOnly: z.string().nullable(),
  /** Something that went wrong at this start and that the operator should know. */
  notice: z.string().nullable().optional(),
  /** A sentence while the disk is too full for changes, else null. */
  diskFull: z.string().nullable().optional(),
  /** Only for the operator. Null unless the cockpit is served. */
  url: z.string().nullable().optional(),
  /** Only for a paired device. */
  device: OwnDevice.optional(),
});
export type Status = z.infer<typeof Status>;

export const Snapshot = z.object({
  seq: z.number(),
  workspaces: z.array(Workspace),
  sessions: z.array(Session),
  /** Every pending request, and the latest settled ones. */
  approvals: z.array(Approval),
  /** Every turn that is not over. */
  turns: z.array(Turn),
  rules: z.array(Rule),
  /** Every open one. */
  tasks: z.array(Task),
  worktrees: z.array(Worktree),
  preferences: Preferences,
});
export type Snapshot = z.infer<typeof Snapshot>;

export const cockpitCommands = {
  status: defineCommand({
    summary: 'Show the running cockpit.',
    callers: ['operator', 'agent'],
    cli: [],
    input: NoInput,
    output: Status,
  }),
  'preferences.show': defineCommand({ summary: 'Show the preferences.', cli: [], input: NoInput, output: Preferences }),
  'preferences.set': defineCommand({
    summary: 'Change preferences.',
    writes: true,
    cli: [],
    // `shortcut.set` changes those, and checks them.
    input: Preferences.omit({ shortcuts: true })
      .extend({
        deleteSessions: z.int().min(0).describe('How many sessions a shorter --retention-days may delete now'),
      })
      .partial()
      .strict(),
    output: Preferences,
  }),
  snapshot: defineCommand({
    summary: 'Everything a client shows, with the number of the last event that it includes.',
    hosts: 'none',
    input: z.strictObject({
      archived: z.boolean().default(true).describe('False leaves out the archived sessions that nothing else names'),
    }),
    output: Snapshot,
  }),
  'events.follow': defineCommand({
    summary: 'Send every event after the given one, then each new one, until the connection closes.',
    hosts: 'none',
    input: z.strictObject({ after: z.int().min(0) }),
    output: Done,
  }),
};
