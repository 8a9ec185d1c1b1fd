import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract, localEvent } from '../../contract/feature';
import { NoInput, textField } from '../../contract/fields';
import { Permission } from '../../contract/permissions';
import { list } from '../../contract/print';
import { paragraphs } from '../../lib/text';
import { WorkspaceSelector } from '../workspaces/feature';
import { Integration } from './model';
import { showIntegration } from './print';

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
const integrationCommands = {
  'integration.create': defineCommand({
    summary: 'Let another program into one workspace. Its token is shown only now.',
    writes: true,
    secret: 'token',
    input: z.strictObject({
      name: Name,
      workspace: WorkspaceSelector,
      permissions: Permissions.default([]),
      profiles: Profiles.default([]),
    }),
    output: Integration.extend({ token: z.string().nullable() }),
    cli: {
      args: ['name'],
      print: ({ token, ...integration }) =>
        paragraphs(
          showIntegration(integration),
          token ? `Its token, which is not shown again:\n${token}` : 'Its token was shown when it was created.',
        ),
    },
  }),
  'integration.list': defineCommand({
    summary: 'List the integrations.',
    input: NoInput,
    output: z.array(Integration),
    cli: {
      print: list(
        ['NAME', 'STATE', 'PERMISSIONS'],
        ({ name, revokedAt, permissions }) => [
          name,
          revokedAt === null ? 'in force' : 'revoked',
          permissions.join(', '),
        ],
        'No integrations. See: wheelhouse integration create --help',
      ),
    },
  }),
  'integration.update': defineCommand({
    summary: 'Change an integration. A list that is given replaces the old one, also for open connections.',
    writes: true,
    input: OneIntegration.extend({
      name: Name.optional(),
      permissions: Permissions.optional(),
      profiles: Profiles.optional(),
    }),
    output: Integration,
    cli: { args: ['integration'], print: showIntegration },
  }),
  'integration.revoke': defineCommand({
    summary: 'Revoke an integration’s token and close its connections.',
    writes: true,
    input: OneIntegration,
    output: Integration,
    cli: { args: ['integration'], print: showIntegration },
  }),
};

export const integrationContract = defineContract({
  commands: integrationCommands,
  groups: { integration: 'Other programs that may use one workspace.' },
  events: [localEvent(z.object({ type: z.literal('integrations.changed') }))],
  errors: {
    INTEGRATION_NOT_FOUND: 'There is no such integration, or it was revoked.',
  },
});
