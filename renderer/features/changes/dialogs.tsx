import { useMemo, type ReactElement } from 'react';
import { hostOf, type SessionId } from '../../../shared/contract/ids';
import type { Changes, Worktree } from '../../../shared/features/worktrees/model';
import { plural } from '../../../shared/lib/text';
import { cockpit, openForm, useField } from '../../data';
import { withHost } from '../../entities';
import { FormDialog, ItemList, openDialog, showToast, Switch, TextField, useShown } from '../../ui';

/** The changes that the operator is looking at. */
interface Reviewed {
  sessionId: SessionId;
  changes: Changes;
}

interface BranchProps {
  worktree: Worktree;
  reviewed: Reviewed;
}

function differingPaths(...states: [Changes, Changes]): string[] {
  const [before, after] = states.map(({ files }) => new Map(files.map((file) => [file.path, JSON.stringify(file)])));
  const paths = new Set(states.flatMap(({ files }) => files.map(({ path }) => path)));
  return [...paths].filter((path) => before?.get(path) !== after?.get(path));
}

/** As `useShown`, and with a list of the files that a refusal has shown to differ from those that were reviewed. */
function useShownChanges({ sessionId, changes }: Reviewed): [...ReturnType<typeof useShown<Changes>>, ReactElement] {
  const [shown, act] = useShown(changes, () => cockpit.call('changes.show', { session: sessionId }));
  const paths = useMemo(() => differingPaths(changes, shown), [changes, shown]);
  return [shown, act, <ItemList heading="Changed since you looked" items={paths} />];
}

function CommitDialog({ reviewed }: { reviewed: Reviewed }): ReactElement {
  const [{ uncommittedFiles, fingerprint }, act, changed] = useShownChanges(reviewed);
  const [message, setMessage] = useField('message', '');
  const run = act(() =>
    cockpit.call('changes.commit', { session: reviewed.sessionId, message: message.trim(), fingerprint }),
  );
  return (
    <FormDialog title="Commit" submit={{ label: 'Commit', busyLabel: 'Committing…', run, disabled: !message.trim() }}>
      <ItemList heading={`${plural(uncommittedFiles.length, 'file')} to commit`} items={uncommittedFiles} />
      {changed}
      <TextField label="Message" rows={4} value={message} onChange={setMessage} autoFocus />
    </FormDialog>
  );
}

export const confirmCommit = (reviewed: Reviewed): Promise<void> =>
  openForm(<CommitDialog reviewed={reviewed} />, { owner: reviewed.sessionId, name: 'commit' });

function MergeDialog({ worktree: { id, branch, baseBranch }, reviewed }: BranchProps): ReactElement {
  const [{ commits, fingerprint }, act, changed] = useShownChanges(reviewed);
  const run = act(async () => {
    await cockpit.call('worktree.merge', { worktree: id, fingerprint });
    showToast('note', `Merged into ${baseBranch}.`);
  });
  return (
    <FormDialog
      title={`${withHost(`Merge into ${baseBranch}`, { host: hostOf(id) })}?`}
      submit={{ label: 'Merge', busyLabel: 'Merging…', run }}
    >
      <ItemList heading={`${plural(commits.length, 'commit')} of ${branch}`} items={commits} />
      {changed}
      <p className="muted">If files conflict, or {baseBranch} has uncommitted changes, nothing is changed.</p>
    </FormDialog>
  );
}

export const confirmMerge = (worktree: Worktree, reviewed: Reviewed): Promise<void> =>
  openDialog(<MergeDialog worktree={worktree} reviewed={reviewed} />);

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

export const openPullRequest = (worktree: Worktree, reviewed: Reviewed): Promise<void> =>
  openForm(<PullRequestDialog worktree={worktree} reviewed={reviewed} />, {
    owner: reviewed.sessionId,
    name: 'pull request',
  });
