import { z } from 'zod';
import { Workspace } from '../model/workspace';
import { defineCommand, NoInput, pathField } from './define';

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
  'workspace.remove': defineCommand({
    summary: 'Remove a workspace. Its files and sessions stay.',
    writes: true,
    cli: ['workspace'],
    input: z.strictObject({
      workspace: z.string().min(1).max(4096).meta({ description: 'Its id or folder', cli: 'idOrPath' }),
    }),
    output: Workspace,
  }),
};
