import type { ReactElement, ReactNode } from 'react';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { plural } from '../../../shared/lib/text';
import type { Feature, Slots } from '../../app';
import { cockpit, openForm, useField } from '../../data';
import { useShownChanges, type Reviewed } from '../../entities';
import { FormDialog, ItemList, Switch, TextField } from '../../ui';

interface BranchProps {
  worktree: Worktree;
  reviewed: Reviewed;
}

function PullRequestDialog({ worktree: { id, branch, baseBranch }, reviewed }: BranchProps): ReactElement {
  const [{ commits, fingerprint }, act, changed] = useShownChanges(reviewed);
  const [title, setTitle] = useField('title', '');
  const [body, setBody] = useField('body', '');
  const [draft, setDraft] = useField<boolean>('draft', false);
  const run = act(() =>
    cockpit.call('worktree.pr', {
      worktree: id,
      title: title.trim() || undefined,
      body: body.trim() || undefined,
      draft,
      fingerprint,
    }),
  );
  return (
    <FormDialog title="Open a pull request" submit={{ label: 'Push and open', busyLabel: 'Pushing…', run }}>
      <p className="muted">
        This pushes {branch}, and has gh open a pull request for {baseBranch}.
      </p>
      <ItemList heading={plural(commits.length, 'commit')} items={commits} />
      {changed}
      <TextField label="Title" placeholder="From its commits" value={title} onChange={setTitle} />
      <TextField label="Description" placeholder="From its commits" rows={5} value={body} onChange={setBody} />
      <Switch label="As a draft" on={draft} onChange={setDraft} />
    </FormDialog>
  );
}

const openPullRequest = (worktree: Worktree, reviewed: Reviewed): Promise<void> =>
  openForm(<PullRequestDialog worktree={worktree} reviewed={reviewed} />, {
    owner: reviewed.sessionId,
    name: 'pull request',
  });

function Buttons({ worktree, reviewed, button }: Slots['changes.landing']): ReactNode {
  const { commits, uncommitted, fingerprint } = reviewed.changes;
  const isPushable = worktree.baseBranch && commits.length > 0 && uncommitted === 0;
  if (!worktree.pullRequest) return isPushable && button('Pull request…', () => openPullRequest(worktree, reviewed));
  return (
    <>
      <a href={worktree.pullRequest} target="_blank" rel="noreferrer">
        Pull request
      </a>
      {isPushable && button('Push', () => cockpit.call('worktree.pr', { worktree: worktree.id, fingerprint }))}
    </>
  );
}

export const pullRequests: Feature = { slots: { 'changes.landing': Buttons } };
