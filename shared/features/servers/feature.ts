import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { OneSession } from '../sessions/feature';
import { Session } from '../sessions/model';
import { showSession } from '../sessions/print';
import { WorkspaceSelector } from '../workspaces/feature';
import { OneWorktree } from '../worktrees/feature';

export const Port = z.int().min(1).max(65_535);

export const addressOf = (port: number): string => `http://localhost:${port}`;

export const serverContract = defineContract({
  commands: {
    'workspace.run': defineCommand({
      summary: 'Start a workspace’s run command in its own folder, in a shell. One that runs there is stopped first.',
      writes: true,
      input: z.strictObject({ workspace: WorkspaceSelector }),
      output: Session,
      cli: { args: ['workspace'], print: showSession },
    }),
    'worktree.run': defineCommand({
      summary: 'Start its workspace’s run command in a worktree, in a shell. One that runs there is stopped first.',
      writes: true,
      input: OneWorktree,
      output: Session,
      cli: { args: ['worktree'], print: showSession },
    }),
    'session.ports': defineCommand({
      summary: 'List the TCP ports that a session’s processes listen on, on its own machine.',
      input: OneSession,
      output: z.array(Port),
      cli: { args: ['session'], print: (ports) => ports.map(addressOf).join('\n') || 'It listens on no port.' },
    }),
  },
  errors: {
    NO_RUN_COMMAND: 'The workspace has no run command.',
  },
});
