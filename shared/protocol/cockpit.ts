import * as z from 'zod';
import { defineCommand } from '../contract/command';
import { defineContract } from '../contract/feature';
import { Done, NoInput } from '../contract/fields';
import { speaker } from '../contract/origin';
import { Permission } from '../contract/permissions';
import { fields, table } from '../contract/print';
import { OwnDevice } from '../features/devices/model';
import { LaunchGrant } from '../features/integrations/model';
import { describeGrants } from '../features/integrations/print';
import { DEFAULT_PREFERENCES } from '../features/preferences/model';
import { boardStatusOf } from '../features/tasks/state';
import { paragraphs } from '../lib/text';
import { LoggedEvent } from './events';
import { Snapshot } from './replica';

export const Status = z.object({
  pid: z.number(),
  version: z.string(),
  home: z.string(),
  userHome: z.string(),
  tmuxSocket: z.string().nullable(),
  /** Why terminals run under holders, or null when they run in tmux. */
  withoutTmux: z.string().nullable(),
  /** Why every change is refused, or null. */
  readOnly: z.string().nullable(),
  /** Something that went wrong at this start and that the operator should know. */
  notice: z.string().nullable(),
  /** A sentence while the disk is too full for changes, else null. */
  diskFull: z.string().nullable(),
  /** Only for the operator. Null unless the cockpit is served. */
  url: z.string().nullable().optional(),
  /** Only for a paired device. */
  device: OwnDevice.optional(),
});
export type Status = z.infer<typeof Status>;

const After = z.int().min(0).optional().describe('The last event that you have; default: your last acknowledged one');

const Capabilities = z.object({
  caller: z.enum(['operator', 'agent', 'integration']),
  protocol: z.number(),
  /** Null for the operator, who has them all. */
  workspace: z.object({ id: z.string(), path: z.string() }).nullable(),
  commands: z.array(z.string()),
  permissions: z.array(Permission),
  profiles: z.array(LaunchGrant),
  /** The number of the newest event, and of the last one that the caller acknowledged. */
  latest: z.number(),
  cursor: z.number().nullable(),
});

export function eventRow({ seq, origin, event }: LoggedEvent): string[] {
  const about =
    event.type === 'task.saved'
      ? `${event.task.ref} ${event.entry?.kind ?? boardStatusOf(event.task).word}`
      : event.type === 'session.saved'
        ? `${event.session.ref} ${event.session.process}, ${event.session.activity}`
        : '';
  return [String(seq), speaker(origin), event.type, about];
}

const cockpitCommands = {
  status: defineCommand({
    summary: 'Show the running cockpit.',
    callers: ['operator', 'agent'],
    scope: 'caller',
    input: NoInput,
    output: Status,
    // The operator's link would outlast a device's revocation.
    redact: (status) => ({ ...status, url: undefined }),
    limitedDevices: {
      sees: ({ version, userHome, readOnly, device }) => ({
        ...{ version, userHome, readOnly, device },
        ...{ pid: 0, home: '', tmuxSocket: null, withoutTmux: null, notice: null, diskFull: null },
      }),
    },
    whileStarting: true,
    cli: {
      print: (status) =>
        fields({
          Wheelhouse: `${status.version}, pid ${status.pid}`,
          'Data folder': status.home,
          tmux: status.tmuxSocket ?? status.withoutTmux,
          'Read-only': status.readOnly,
          Disk: status.diskFull,
          Notice: status.notice,
          Browser: status.url,
        }),
    },
  }),
  snapshot: defineCommand({
    summary: 'Everything a client shows, with the number of the last event that it includes.',
    hosts: 'here',
    input: z.strictObject({
      archived: z.boolean().default(true).describe('False leaves out the archived sessions that nothing else names'),
    }),
    output: Snapshot,
    limitedDevices: {
      sees: (all) => ({ ...all, preferences: { ...DEFAULT_PREFERENCES, theme: all.preferences.theme } }),
    },
    whileStarting: true,
    cli: null,
  }),
  'events.follow': defineCommand({
    summary: 'Send every event after the given one, then each new one, until the connection closes.',
    limitedDevices: { sees: (done) => done },
    hosts: 'here',
    input: z.strictObject({ after: z.int().min(0) }),
    output: Done,
    whileStarting: true,
    cli: null,
  }),
  capabilities: defineCommand({
    summary: 'Show who you are to Wheelhouse, and what you may do.',
    callers: ['operator', 'agent', 'integration'],
    scope: 'caller',
    input: NoInput,
    output: Capabilities,
    cli: {
      print: ({ caller, workspace, permissions, profiles, commands }) =>
        paragraphs(
          fields({
            Caller: caller,
            Workspace: workspace?.path,
            ...(caller === 'integration' && {
              Permissions: permissions.join(', ') || 'none',
              Profiles: describeGrants(profiles),
            }),
          }),
          `Commands: ${commands.join(' ')}`,
        ),
    },
  }),
  'events.list': defineCommand({
    summary: 'List events, oldest first. Continue after the "cursor" that it gives.',
    permission: 'events.read',
    scope: 'workspace',
    input: z.strictObject({ after: After, limit: z.int().min(1).max(1_000).default(100).describe('How many at most') }),
    output: z.object({ events: z.array(LoggedEvent), cursor: z.number() }),
    cli: { print: ({ events, cursor }) => paragraphs(table(events.map(eventRow)), `Continue with: --after ${cursor}`) },
  }),
  'events.stream': defineCommand({
    summary: 'Send the events after a cursor, then each new one, as fast as the caller reads them.',
    hosts: 'here',
    permission: 'events.read',
    scope: 'workspace',
    input: z.strictObject({ after: After }),
    output: z.object({ after: z.number() }),
    cli: null,
  }),
  'events.ack': defineCommand({
    summary: 'As an integration, record that you have handled every event up to this one.',
    callers: [],
    scope: 'caller',
    permission: 'events.read',
    writes: true,
    input: z.strictObject({ seq: z.int().min(0).describe('The event’s number') }),
    output: z.object({ cursor: z.number() }),
    cli: { args: ['seq'], print: ({ cursor }) => `Acknowledged up to ${cursor}.` },
  }),
};

/** The commands about the cockpit as a whole, which are built from every feature's contract. */
export const cockpitContract = defineContract({
  commands: cockpitCommands,
  groups: { events: 'What has happened, in order.' },
});
