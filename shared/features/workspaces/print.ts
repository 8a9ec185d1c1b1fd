import { fields } from '../../contract/print';
import type { Workspace } from './model';

export const showWorkspace = ({ id, path, branch, setup, profiles }: Workspace): string =>
  fields({
    Workspace: path,
    Id: id,
    Branch: branch,
    'Set-up': setup || null,
    'Launch profiles': profiles.join(', ') || null,
  });
