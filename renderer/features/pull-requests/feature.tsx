import { GitPullRequest, RefreshCw } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { WorktreeId } from '../../../shared/contract/ids';
import { isOpen, type PullRequest } from '../../../shared/features/pull-requests/model';
import type { Feature, Slots } from '../../app';
import { useReplica } from '../../data';
import { Button, IconButton, type Action } from '../../ui';
import { refresh } from './actions';
import { AlertCard } from './AlertCard';
import { Badge } from './Badge';
import { confirmPush, openPullRequest } from './push';
import { showPullRequest } from './show';
import './pull-requests.css';

const usePullRequest = (id: WorktreeId): PullRequest | undefined => useReplica(({ pullRequests }) => pullRequests[id]);

function Buttons({ worktree, reviewed, button }: Slots['changes.landing']): ReactElement {
  const pull = usePullRequest(worktree.id);
  const { commits, uncommitted, head } = reviewed.changes;
  const isPushable = worktree.baseBranch && commits.length > 0 && uncommitted === 0 && !worktree.status?.operation;
  const isAhead = head !== pull?.head || pull.state === 'closed';
  return (
    <>
      {pull ? (
        <Button look="quiet" run={() => showPullRequest(pull)}>
          <Badge pull={pull} />
        </Button>
      ) : (
        worktree.pullRequest && (
          <a href={worktree.pullRequest} target="_blank" rel="noreferrer">
            Pull request
          </a>
        )
      )}
      {worktree.pullRequest && (
        <IconButton label="Refresh the pull request" icon={RefreshCw} run={() => refresh(worktree)} />
      )}
      {isPushable &&
        isAhead &&
        ((pull ? isOpen(pull) : worktree.pullRequest)
          ? button('Push', () => confirmPush(worktree, reviewed))
          : button('Pull request…', () => openPullRequest(worktree, reviewed)))}
    </>
  );
}

function WorktreeBadge({ worktree }: Slots['worktree.badges']): ReactNode {
  const pull = usePullRequest(worktree.id);
  return pull && <Badge pull={pull} short />;
}

function showing(id: WorktreeId | undefined): Action[] {
  const pull = useReplica.getState().pullRequests[id ?? ''];
  return pull
    ? [{ label: `Pull request #${pull.number}`, icon: GitPullRequest, run: () => showPullRequest(pull) }]
    : [];
}

export const pullRequests: Feature = {
  cards: { checks: { Card: AlertCard }, review: { Card: AlertCard } },
  menus: { session: ({ worktree }) => showing(worktree?.id), worktree: ({ id }) => showing(id) },
  slots: { 'changes.landing': Buttons, 'worktree.badges': WorktreeBadge },
};
