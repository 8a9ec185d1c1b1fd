import type { Workspace } from '../../../shared/features/workspaces/model';
import type { InputOf } from '../../../shared/protocol/commands';
import { useCommand } from '../../data';

interface StartPoint {
  /** For completing a branch's name. */
  names: string[];
  input: Pick<InputOf<'session.new'>, 'branch' | 'base' | 'checkout'>;
  /** Says what will happen. */
  note: string;
}

/** Where a new worktree starts. A branch that exists, here or on a remote, is checked out, and any other is made. */
export function useStartPoint(
  workspace: Workspace | undefined,
  typed: { branch: string; base: string },
  isAsked: boolean,
): StartPoint {
  const query = useCommand('workspace.branches', { workspace: workspace?.id ?? '' }, { enabled: isAsked });
  const { local = [], remote = [] } = query.data ?? {};
  const names = [...local, ...remote];
  const [branch, base] = [typed.branch.trim() || undefined, typed.base.trim() || undefined];
  const exists = branch && (names.includes(branch) || remote.includes(`origin/${branch}`));
  const from = base ?? workspace?.branch;
  return exists
    ? { names, input: { checkout: branch, base }, note: `On the existing branch ${branch}, compared with ${from}` }
    : { names, input: { branch, base }, note: `On a new branch from ${from}` };
}
