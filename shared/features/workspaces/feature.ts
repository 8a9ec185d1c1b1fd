import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineCollection, defineContract, withItem, without } from '../../contract/feature';
import { naming, NoInput, pathField } from '../../contract/fields';
import { WorkspaceId } from '../../contract/ids';
import { bulleted, list } from '../../contract/print';
import { oneLine, paragraphs } from '../../lib/text';
import { Worktree } from '../worktrees/model';
import { showWorktree } from '../worktrees/print';
import { Workspace } from './model';
import { showWorkspace } from './print';

export const WorkspaceSelector = naming('workspace', 'The workspace’s id or folder', 4096).meta({ cli: 'idOrPath' });

const commandField = (description: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .max(10_000)
    .regex(/^[^\0]*$/, 'must not hold a NUL character')
    .optional()
    .meta({ description, cli: 'text' });

const WithDependants = Workspace.extend({
  schedules: z.array(z.string()).describe('The names of its schedules that are not paused'),
  integrations: z.array(z.string()).describe('The names of its integrations that are not revoked'),
});

export const workspaceCommands = {
  'workspace.add': defineCommand({
    summary: 'Add a folder as a workspace. A folder that already is one, by any path, returns it.',
    writes: true,
    input: z.strictObject({ dir: pathField('The folder') }),
    output: Workspace,
    cli: { args: ['dir'], print: showWorkspace },
  }),
  'workspace.list': defineCommand({
    summary: 'List the workspaces.',
    hosts: { listOf: 'workspaces' },
    input: NoInput,
    output: z.array(Workspace),
    cli: {
      print: list(
        ['ID', 'BRANCH', 'FOLDER'],
        ({ id, branch, path }) => [id, branch ?? '', oneLine(path, 200)],
        'No workspaces. Add one with: wheelhouse workspace add DIR',
      ),
    },
  }),
  'workspace.show': defineCommand({
    summary: 'Show a workspace, with the schedules and integrations that depend on it.',
    input: z.strictObject({ workspace: WorkspaceSelector }),
    output: WithDependants,
    cli: {
      args: ['workspace'],
      print: (workspace) =>
        paragraphs(
          showWorkspace(workspace),
          bulleted('Schedules', workspace.schedules),
          bulleted('Integrations', workspace.integrations),
        ),
    },
  }),
  'workspace.remove': defineCommand({
    summary: 'Remove a workspace, pause its schedules and revoke its integrations. Its files and sessions stay.',
    writes: true,
    input: z.strictObject({ workspace: WorkspaceSelector }),
    output: WithDependants,
    cli: {
      args: ['workspace'],
      print: ({ path, schedules, integrations }) =>
        paragraphs(
          `Removed the workspace ${path}. Its files were not touched.`,
          bulleted('Paused these schedules:', schedules),
          bulleted('Revoked these integrations:', integrations),
        ),
    },
  }),
  'workspace.configure': defineCommand({
    summary: 'Set a workspace’s set-up command, run command and launch profiles.',
    writes: true,
    input: z.strictObject({
      workspace: WorkspaceSelector,
      setup: commandField('A shell command to run in each new worktree; empty for none'),
      runCommand: commandField('A shell command that starts its app; empty for none'),
      profiles: z
        .array(z.string().max(100))
        .max(50)
        .optional()
        .meta({ description: 'An agent or profile that goals may start; empty for none', flag: 'profile' }),
    }),
    output: Workspace,
    cli: { args: ['workspace'], print: showWorkspace },
  }),
  'workspace.branches': defineCommand({
    summary: 'List the local and remote branches of a workspace’s repository, most recently changed first.',
    input: z.strictObject({ workspace: WorkspaceSelector }),
    output: z.object({ local: z.array(z.string()), remote: z.array(z.string()) }),
    cli: null,
  }),
  'worktree.discover': defineCommand({
    summary: 'List the worktrees that you made in a workspace’s repository, and that can be adopted.',
    input: z.strictObject({ workspace: WorkspaceSelector }),
    output: z.array(z.object({ path: z.string(), branch: z.string() })),
    cli: { args: ['workspace'], print: list(['BRANCH', 'FOLDER'], ({ branch, path }) => [branch, path], 'None.') },
  }),
  'worktree.adopt': defineCommand({
    summary: 'Adopt a worktree that you made. Wheelhouse never deletes its folder or its branch.',
    writes: true,
    input: z.strictObject({
      dir: pathField('Its folder'),
      base: z.string().min(1).max(200).optional().describe('The branch to merge into; default: its workspace’s'),
    }),
    output: Worktree,
    cli: { args: ['dir'], print: showWorktree },
  }),
};

const WorkspaceSaved = z.object({ type: z.literal('workspace.saved'), workspace: Workspace });
const WorkspaceRemoved = z.object({ type: z.literal('workspace.removed'), id: WorkspaceId });

export const workspaceContract = defineContract({
  commands: workspaceCommands,
  groups: { workspace: 'Folders that agents work in.' },
  events: [WorkspaceSaved, WorkspaceRemoved],
  errors: {
    NOT_A_FOLDER: 'That path is a file.',
    FOLDER_NOT_FOUND: 'The folder does not exist.',
    FOLDER_UNREADABLE: 'The folder cannot be opened.',
    WORKSPACE_NOT_FOUND: 'There is no such workspace.',
    CANNOT_ADOPT: 'That folder is not a worktree that can be adopted. The message says why.',
  },
  collections: {
    workspaces: defineCollection(Workspace, (on) => [
      on(WorkspaceSaved, (all, { workspace }) => withItem(all, workspace)),
      on(WorkspaceRemoved, (all, { id }) => without(all, (each) => each.id === id)),
    ]),
  },
});
