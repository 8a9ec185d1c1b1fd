import type { ReactElement } from 'react';
import { hostOf } from '../../shared/contract/ids';
import type { Changes, Losses, Worktree } from '../../shared/features/worktrees/model';
import { plural, revealInvisible } from '../../shared/lib/text';
import { cockpit } from '../cockpit/connection';
import { useField } from '../drafts/use-fields';
import { withHost } from '../hosts/state';
import { FormDialog, openDialog } from '../ui/Dialog';
import { Switch } from '../ui/Switch';
import { TextField } from '../ui/TextField';
import { showToast } from '../ui/Toasts';
import { useShown } from './use-shown';

const LISTED = 200;

export function Listed({ heading, items }: { heading: string; items: string[] }): ReactElement | null {
  if (items.length === 0) return null;
  const more = items.length > LISTED ? [`and ${items.length - LISTED} more`] : [];
  return (
    <section className="field" aria-label={heading}>
      <span>{heading}</span>
      <pre className="listed">{revealInvisible([...items.slice(0, LISTED), ...more].join('\n'))}</pre>
    </section>
  );
}

/** The changes that the operator has in front of them. */
interface Reviewed {
  sessionId: string;
  changes: Changes;
}

interface BranchProps {
  worktree: Worktree;
  reviewed: Reviewed;
}

const useShownChanges = ({ sessionId, changes }: Reviewed): ReturnType<typeof useShown<Changes>> =>
  useShown(changes, () => cockpit.call('changes.show', { session: sessionId }));

function CommitDialog({ reviewed }: { reviewed: Reviewed }): ReactElement {
  const [{ uncommittedFiles, fingerprint }, act] = useShownChanges(reviewed);
  const [message, setMessage] = useField('message', '');
  const run = act(() =>
    cockpit.call('changes.commit', { session: reviewed.sessionId, message: message.trim(), fingerprint }),
  );
  return (
    <FormDialog title="Commit" submit={{ label: 'Commit', busyLabel: 'Committing…', run, disabled: !message.trim() }}>
      <Listed heading={`${plural(uncommittedFiles.length, 'file')} to commit`} items={uncommittedFiles} />
      <TextField label="Message" rows={4} value={message} onChange={setMessage} autoFocus />
    </FormDialog>
  );
}

export const confirmCommit = (reviewed: Reviewed): Promise<void> =>
  openDialog(<CommitDialog reviewed={reviewed} />, { owner: reviewed.sessionId, name: 'commit' });

function MergeDialog({ worktree: { id, branch, baseBranch }, reviewed }: BranchProps): ReactElement {
  const [{ commits, fingerprint }, act] = useShownChanges(reviewed);
  const run = act(async () => {
    await cockpit.call('worktree.merge', { worktree: id, fingerprint });
    showToast('note', `Merged into ${baseBranch}.`);
  });
  return (
    <FormDialog
      title={`${withHost(`Merge into ${baseBranch}`, { host: hostOf(id) })}?`}
      submit={{ label: 'Merge', busyLabel: 'Merging…', run }}
    >
      <Listed heading={`${plural(commits.length, 'commit')} of ${branch}`} items={commits} />
      <p className="muted">If files conflict, or {baseBranch} has uncommitted changes, nothing is changed.</p>
    </FormDialog>
  );
}

export const confirmMerge = (worktree: Worktree, reviewed: Reviewed): Promise<void> =>
  openDialog(<MergeDialog worktree={worktree} reviewed={reviewed} />);

function PullRequestDialog({ worktree: { id, branch, baseBranch }, reviewed }: BranchProps): ReactElement {
  const [{ commits, fingerprint }, act] = useShownChanges(reviewed);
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
      <Listed heading={plural(commits.length, 'commit')} items={commits} />
      <TextField label="Title" placeholder="From its commits" value={title} onChange={setTitle} />
      <TextField label="Description" placeholder="From its commits" rows={5} value={body} onChange={setBody} />
      <Switch label="As a draft" on={draft} onChange={setDraft} />
    </FormDialog>
  );
}

export const openPullRequest = (worktree: Worktree, reviewed: Reviewed): Promise<void> =>
  openDialog(<PullRequestDialog worktree={worktree} reviewed={reviewed} />, {
    owner: reviewed.sessionId,
    name: 'pull request',
  });

function RemoveDialog({ worktree }: { worktree: Worktree & { losses: Losses | null } }): ReactElement {
  const { id } = worktree;
  const [{ branch, problem, losses }, act] = useShown(worktree, () => cockpit.call('worktree.show', { worktree: id }));
  const remove = (how: { discard?: string; keepFiles?: boolean }): (() => Promise<unknown>) =>
    act(() => cockpit.call('worktree.remove', { worktree: id, ...how }));
  const forget = { label: 'Forget it, keep its files', run: remove({ keepFiles: true }) };
  const title = `Remove ${branch}?`;
  if (!losses)
    return (
      <FormDialog title={title} submit={forget}>
        <p className="muted">{problem}</p>
      </FormDialog>
    );
  if (!losses.fingerprint) {
    return (
      <FormDialog title={title} submit={{ label: 'Remove', run: remove({}) }}>
        <p className="muted">Its folder and branch go. Nothing is lost: all of its work is on another branch.</p>
      </FormDialog>
    );
  }
  return (
    <FormDialog
      title={title}
      alternative={forget}
      submit={{ label: 'Lose this work', danger: true, run: remove({ discard: losses.fingerprint }) }}
    >
      <p className="muted">This exists nowhere else, and would be lost for good.</p>
      <Listed heading="Unmerged commits" items={losses.commits} />
      <Listed heading="Uncommitted files" items={losses.uncommitted} />
      <Listed heading="Ignored files" items={losses.ignored} />
    </FormDialog>
  );
}

export async function confirmRemove({ id }: Worktree): Promise<void> {
  return openDialog(<RemoveDialog worktree={await cockpit.call('worktree.show', { worktree: id })} />);
}
