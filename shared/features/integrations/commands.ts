import * as z from 'zod';
import { defineCommand, NoInput, textField } from '../../contract/command';
import { LoggedEvent } from '../../protocol/events';
import { WorkspaceSelector } from '../workspaces/commands';
import { Integration, LaunchGrant, Permission } from './model';

const Name = textField('What to call it', 100);
const Permissions = z
  .array(Permission)
  .max(50)
  .meta({ description: `One of ${Permission.options.join(', ')}`, flag: 'permission' });
const Profiles = z
  .array(z.string().min(1).max(4200))
  .max(100)
  .meta({ description: 'What it may start: NAME anywhere in the workspace, or NAME=FOLDER', flag: 'profile' });
const OneIntegration = z.strictObject({ integration: z.string().min(1).max(100).describe('Its id or name') });
const After = z.int().min(0).optional().describe('The last event that you have; default: your last acknowledged one');

export const Capabilities = z.object({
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

export const integrationCommands = {
  capabilities: defineCommand({
    summary: 'Show who you are to Wheelhouse, and what you may do.',
    callers: ['operator', 'agent', 'integration'],
    cli: [],
    input: NoInput,
    output: Capabilities,
  }),
  'integration.create': defineCommand({
    summary: 'Let another program into one workspace. Its token is shown only now.',
    writes: true,
    secret: 'token',
    cli: ['name'],
    input: z.strictObject({
      name: Name,
      workspace: WorkspaceSelector,
      permissions: Permissions.default([]),
      profiles: Profiles.default([]),
    }),
    output: Integration.extend({ token: z.string().nullable() }),
  }),
  'integration.list': defineCommand({
    summary: 'List the integrations.',
    cli: [],
    input: NoInput,
    output: z.array(Integration),
  }),
  'integration.update': defineCommand({
    summary: 'Change an integration. A list that is given replaces the old one, also for open connections.',
    writes: true,
    cli: ['integration'],
    input: OneIntegration.extend({
      name: Name.optional(),
      permissions: Permissions.optional(),
      profiles: Profiles.optional(),
    }),
    output: Integration,
  }),
  'integration.revoke': defineCommand({
    summary: 'Void an integration’s token and close its connections.',
    writes: true,
    cli: ['integration'],
    input: OneIntegration,
    output: Integration,
  }),
  'events.list': defineCommand({
    summary: 'List events, oldest first. Continue after the "cursor" that it gives.',
    permission: 'events.read',
    cli: [],
    input: z.strictObject({ after: After, limit: z.int().min(1).max(1_000).default(100).describe('How many at most') }),
    output: z.object({ events: z.array(LoggedEvent), cursor: z.number() }),
  }),
  'events.stream': defineCommand({
    summary: 'Send the events after a cursor, then each new one, as fast as the caller reads them.',
    hosts: 'none',
    permission: 'events.read',
    input: z.strictObject({ after: After }),
    output: z.object({ after: z.number() }),
  }),
  'events.ack': defineCommand({
    summary: 'As an integration, record that you have handled every event up to this one.',
    callers: [],
    permission: 'events.read',
    writes: true,
    cli: ['seq'],
    input: z.strictObject({ seq: z.int().min(0).describe('The event’s number') }),
    output: z.object({ cursor: z.number() }),
  }),
};
