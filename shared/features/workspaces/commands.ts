import * as z from 'zod';
import { defineCommand, NoInput, pathField } from '../../contract/command';
import { Workspace } from './model';

export const WorkspaceSelector = z
  .string()
  .min(1)
  .max(4096)
  .meta({ description: 'The workspace’s id or folder', cli: 'idOrPath' });

const WithDependants = Workspace.extend({
  schedules: z.array(z.string()).default([]).describe('The names of its schedules that are not paused'),
  integrations: z.array(z.string()).default([]).describe('The names of its integrations that are not revoked'),
});

export const workspaceCommands = {
  'workspace.add': defineCommand({
    summary: 'Add a folder as a workspace. A folder that already is one, by any path, returns it.',
    writes: true,
    cli: ['dir'],
    input: z.strictObject({ dir: pathField('The folder') }),
    output: Workspace,
  }),
  'workspace.list': defineCommand({
    summary: 'List the workspaces.',
    cli: [],
    input: NoInput,
    output: z.array(Workspace),
  }),
  'workspace.show': defineCommand({
    summary: 'Show a workspace, with the schedules and integrations that depend on it.',
    cli: ['workspace'],
    input: z.strictObject({ workspace: WorkspaceSelector }),
    output: WithDependants,
  }),
  'workspace.remove': defineCommand({
    summary: 'Remove a workspace, pause its schedules and revoke its integrations. Its files and sessions stay.',
    writes: true,
    cli: ['workspace'],
    input: z.strictObject({ workspace: WorkspaceSelector }),
    output: WithDependants,
  }),
  'workspace.configure': defineCommand({
    summary: 'Set a workspace’s set-up command and launch profiles.',
    writes: true,
    cli: ['workspace'],
    input: z.strictObject({
      workspace: WorkspaceSelector,
      setup: z
        .string()
        .max(10_000)
        .regex(/^[^\0]*$/, 'must not hold a NUL character')
        .optional()
        .meta({ description: 'A shell command to run in each new worktree; empty for none', cli: 'text' }),
      profiles: z
        .array(z.string().max(100))
        .max(50)
        .optional()
        .meta({ description: 'An agent or profile that goals may start; empty for none', flag: 'profile' }),
    }),
    output: Workspace,
  }),
};
