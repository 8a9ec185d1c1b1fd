import type { ReactElement } from 'react';
import { Overwrite } from '../../../shared/features/pull-requests/model';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { plural } from '../../../shared/lib/text';
import type { InputOf } from '../../../shared/protocol/commands';
import { toFailure } from '../../../shared/protocol/errors';
import { cockpit, openForm, useField, useReplica } from '../../data';
import { useShownChanges, type Reviewed } from '../../entities';
import { confirmChoice, FormDialog, ItemList, openDialog, Switch, TextField } from '../../ui';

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
async function push(input: Push): Promise<void> {
  try {
    await cockpit.call('worktree.pr', input);
  } catch (error) {
    const { code, details } = toFailure(error);
    if (code !== 'PUSH_REJECTED') throw error;
    void openDialog(<OverwriteDialog input={input} overwrite={Overwrite.parse(details)} />);
  }
}

const BaseCommits = ({ items }: { items: string[] }): ReactElement => (
  <ItemList heading="Unpushed commits of the base, which go along" items={items} />
);

/** Asks first if more than the branch's own work would be published. */
export function confirmPush({ id }: Worktree, { changes: { fingerprint, unpushedBase } }: Reviewed): Promise<void> {
  const run = (): Promise<void> => push({ worktree: id, fingerprint });
  if (unpushedBase.length === 0) return run();
  const note = 'This publishes more than the branch’s own work.';
  return confirmChoice(
    'Push?',
    note,
    { label: 'Push', busyLabel: 'Pushing…', run },
    <BaseCommits items={unpushedBase} />,
  );
}

function OpenDialog({ worktree, reviewed }: { worktree: Worktree; reviewed: Reviewed }): ReactElement {
  const [{ commits, unpushedBase, fingerprint }, act, changed] = useShownChanges(reviewed);
  const [title, setTitle] = useField('title', '');
  const [body, setBody] = useField('body', '');
  const [draft, setDraft] = useField<boolean>('draft', false);
  const text = { title: title.trim() || undefined, body: body.trim() || undefined };
  const run = act(() => push({ worktree: worktree.id, ...text, draft, fingerprint }));
  return (
    <FormDialog title="Open a pull request" submit={{ label: 'Push and open', busyLabel: 'Pushing…', run }}>
      <p className="muted">
        This pushes {worktree.branch}, and opens a pull request into {worktree.baseBranch}.
      </p>
      <ItemList heading={plural(commits.length, 'commit')} items={commits} />
      <BaseCommits items={unpushedBase} />
      {changed}
      <TextField label="Title" placeholder="From its commits" value={title} onChange={setTitle} />
      <TextField label="Description" placeholder="From its commits" rows={5} value={body} onChange={setBody} />
      <Switch label="As a draft" on={draft} onChange={setDraft} />
    </FormDialog>
  );
}

export const openPullRequest = (worktree: Worktree, reviewed: Reviewed): Promise<void> =>
  openForm(<OpenDialog worktree={worktree} reviewed={reviewed} />, { owner: reviewed.sessionId, name: 'pull request' });
