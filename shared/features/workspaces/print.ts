import { fields } from '../../contract/print';
import type { Workspace } from './model';

export const showWorkspace = ({ id, path, branch, setup, runCommand, profiles }: Workspace): string =>
  fields({
    Workspace: path,
    Id: id,
    Branch: branch,
    'Set-up': setup || null,
    'Run command': runCommand || null,
    'Launch profiles': profiles.join(', ') || null,
  });
