import type { ReactElement } from 'react';
import { Overwrite } from '../../../shared/features/pull-requests/model';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { plural } from '../../../shared/lib/text';
import type { InputOf } from '../../../shared/protocol/commands';
import { toFailure } from '../../../shared/protocol/errors';
import { cockpit, openForm, useField, useReplica } from '../../data';
import { useShownChanges, type Reviewed } from '../../entities';
import { FormDialog, ItemList, openDialog, Switch, TextField } from '../../ui';

type Push = InputOf<'worktree.pr'>;

const PULL_IN =
  'Someone else has pushed to this branch’s upstream. Fetch it and bring their commits into this branch. Do not push.';

function OverwriteDialog({ input, overwrite }: { input: Push; overwrite: Overwrite }): ReactElement {
  const { commit, rewritten, lost } = overwrite;
  const session = useReplica(({ pullRequests }) => pullRequests[input.worktree]?.sessionId);
  const run = (): Promise<void> => push({ ...input, overwrite: commit });
  const pullIn = session &&
    lost.length > 0 && {
      label: 'Ask the agent to keep them',
      run: () => cockpit.call('send', { session, text: PULL_IN }),
    };
  return (
    <FormDialog
      title="Replace the branch on the remote?"
      submit={{ label: 'Force push', busyLabel: 'Pushing…', danger: lost.length > 0, run }}
      alternative={pullIn || undefined}
    >
      <p className="muted">
        It has commits that this branch lacks. A force push replaces exactly these, and is refused if anyone pushes
        first.
      </p>
      <ItemList heading="Rewritten here, as by a rebase" items={rewritten} />
      <ItemList heading="Made elsewhere, and would be lost" items={lost} />
    </FormDialog>
  );
}

/** A push that needs force first shows what it would replace. */
export async function push(input: Push): Promise<void> {
  try {
    await cockpit.call('worktree.pr', input);
  } catch (error) {
    const { code, details } = toFailure(error);
    if (code !== 'PUSH_REJECTED') throw error;
    void openDialog(<OverwriteDialog input={input} overwrite={Overwrite.parse(details)} />);
  }
}

function OpenDialog({ worktree, reviewed }: { worktree: Worktree; reviewed: Reviewed }): ReactElement {
  const [{ commits, fingerprint }, act, changed] = useShownChanges(reviewed);
  const [title, setTitle] = useField('title', '');
  const [body, setBody] = useField('body', '');
  const [draft, setDraft] = useField<boolean>('draft', false);
  const text = { title: title.trim() || undefined, body: body.trim() || undefined };
  const run = act(() => push({ worktree: worktree.id, ...text, draft, fingerprint }));
  return (
    <FormDialog title="Open a pull request" submit={{ label: 'Push and open', busyLabel: 'Pushing…', run }}>
      <p className="muted">
        This pushes {worktree.branch}, and has gh open a pull request for {worktree.baseBranch}.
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
  openForm(<OpenDialog worktree={worktree} reviewed={reviewed} />, { owner: reviewed.sessionId, name: 'pull request' });
