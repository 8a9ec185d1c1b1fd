import { ArrowDownToLine, Code, GitBranch, GitCompareArrows } from 'lucide-react';
import type { SessionId } from '../../../shared/contract/ids';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { plural } from '../../../shared/lib/text';
import { toFailure } from '../../../shared/protocol/errors';
import { showPanel } from '../../app';
import { askForText, cockpit, useReplica } from '../../data';
import { confirmChoice, confirmDanger, reasonIn, showToast, type Action } from '../../ui';

export const RESOLVE_LABEL = 'Ask the agent to resolve';

/** A conflict is no failure: the worktree's status then shows it, with the ways on. */
export async function update(worktree: Worktree, how: { rebase?: boolean; offline?: boolean } = {}): Promise<void> {
  const { id, baseBranch } = worktree;
  try {
    const { commits } = await cockpit.call('worktree.update', { worktree: id, ...how });
    const news = commits > 0 ? `Brought in ${plural(commits, 'commit')} of` : 'It is up to date with';
    showToast('note', `${news} ${baseBranch}.`);
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code === 'MERGE_CONFLICT') return showToast('note', 'The update stopped at conflicts.');
    if (code !== 'FETCH_FAILED') throw error;
    const run = (): Promise<void> => update(worktree, { ...how, offline: true });
    void confirmChoice(`Update without fetching ${baseBranch}?`, reasonIn(message), { label: 'Update', run });
  }
}

export async function askToResolve({ id, baseBranch }: Worktree, shown?: SessionId): Promise<void> {
  const { sessions } = useReplica.getState();
  const isAgent = sessions[shown ?? '']?.identity.nativeId;
  const { sessionId, turnId } = await cockpit.call('worktree.resolve', {
    worktree: id,
    session: isAgent ? shown : undefined,
  });
  const title = sessions[sessionId]?.title ?? 'Its agent';
  showToast('note', turnId ? `“${title}” was asked to resolve the conflicts.` : `It is up to date with ${baseBranch}.`);
}

export function withoutCommands(error: unknown): never {
  throw new Error(reasonIn(toFailure(error).message));
}

export const confirmAbort = ({ id, status }: Worktree): Promise<void> =>
  confirmDanger(
    `Abort the ${status?.operation}?`,
    'The branch and its files go back to how they were before it began. What was resolved so far is lost.',
    'Abort',
    () => cockpit.call('worktree.abort', { worktree: id }),
  );

export const chooseBase = ({ id, workspaceId, baseBranch }: Worktree): Promise<void> =>
  askForText({
    owner: workspaceId ?? '',
    title: 'Choose its base',
    note: 'The worktree is compared with this branch, updated from it and merged into it. No commit changes now.',
    label: 'Branch',
    placeholder: 'main, origin/release, …',
    initial: baseBranch,
    submit: 'Save',
    run: (base) => cockpit.call('worktree.set-base', { worktree: id, base }),
  });

export function baseActions(worktree: Worktree): Action[] {
  const { baseBranch, status } = worktree;
  const updates = [
    { label: `Update from ${baseBranch}`, icon: ArrowDownToLine, run: () => update(worktree) },
    { label: `Rebase onto ${baseBranch}`, icon: GitCompareArrows, run: () => update(worktree, { rebase: true }) },
  ];
  return [
    ...(baseBranch && !status?.operation ? updates : []),
    { label: 'Choose its base…', icon: GitBranch, run: () => chooseBase(worktree) },
  ];
}

export function editorAction({ id, host }: Worktree): Action | false {
  async function run(): Promise<void> {
    const { sessionId } = await cockpit.call('worktree.edit', { worktree: id });
    if (sessionId) showPanel(sessionId, { beside: true });
  }
  return !host && { label: 'Open in editor', icon: Code, run };
}
