import { useState, type ReactElement } from 'react';
import { create } from 'zustand';
import { squashMessage, type Worktree } from '../../../shared/features/worktrees/model';
import { hostOf } from '../../../shared/lib/host-ids';
import { plural } from '../../../shared/lib/text';
import { toFailure, type ErrorCode } from '../../../shared/protocol/errors';
import { cockpit, openForm, useCommand, useField } from '../../data';
import { useShownChanges, withHost, type Reviewed } from '../../entities';
import { ErrorText, FormDialog, ItemList, Option, showToast, Switch, TextField, type Choice } from '../../ui';
import { askToResolve, RESOLVE_LABEL, update, withoutCommands } from './actions';
import { EndingSessions, LossLists } from './Consequences';
import { WHAT_GOES } from './RemoveDialog';
import { closeViewsOf } from './sessions';

const METHODS = {
  merge: { label: 'Merge', hint: 'Keeps every commit' },
  squash: { label: 'Squash', hint: 'Makes one commit' },
  'fast-forward': { label: 'Fast-forward', hint: 'No merge commit' },
};
type Method = keyof typeof METHODS;

interface Props {
  worktree: Worktree;
  reviewed: Reviewed;
}

/** People land their work the same way each time. */
const useLastChosen = create<{ method: Method; cleanUp: boolean }>(() => ({ method: 'merge', cleanUp: false }));

function MergeDialog({ worktree, reviewed }: Props): ReactElement {
  const { id, branch, baseBranch, owns, status } = worktree;
  const [{ commits, fingerprint }, act, changed] = useShownChanges(reviewed);
  const lastChosen = useLastChosen();
  const [{ method, cleanUp }, choose] = useState(lastChosen);
  const [refusal, setRefusal] = useState<ErrorCode | null>(status?.conflicts.length ? 'MERGE_CONFLICT' : null);
  const subjects = commits.map((line) => line.slice(line.indexOf(' ') + 1));
  const usual = squashMessage(subjects.filter((subject) => !subject.startsWith('Merge branch ')));
  const [message, setMessage] = useField('message', usual);
  const after = useCommand('worktree.show', { worktree: id, ifMerged: true }, { enabled: cleanUp });
  const losses = cleanUp ? after.data?.losses : null;

  async function merge(): Promise<void> {
    const result = await cockpit.call('worktree.merge', {
      worktree: id,
      fingerprint,
      squash: method === 'squash',
      ffOnly: method === 'fast-forward',
      // The usual one is made from whole messages, of which only the subjects are known here.
      message: method === 'squash' && message !== usual ? message : undefined,
      cleanUp,
      discard: losses?.fingerprint ?? undefined,
    });
    useLastChosen.setState({ method, cleanUp });
    if (result.cleanUp?.removed) closeViewsOf(id);
    if (result.cleanUp?.problem)
      showToast('error', `Merged into ${baseBranch}, but not cleaned up. ${result.cleanUp.problem}`);
    else showToast('note', `Merged into ${baseBranch}${cleanUp ? ', and cleaned up' : ''}.`);
  }
  const run = act(() =>
    merge().catch((error: unknown) => {
      setRefusal(toFailure(error).code);
      if (cleanUp) void after.refetch();
      withoutCommands(error);
    }),
  );
  const waysOn: Partial<Record<ErrorCode, Choice>> = {
    MERGE_CONFLICT: { label: RESOLVE_LABEL, run: () => askToResolve(worktree, reviewed.sessionId) },
    NOT_FAST_FORWARD: { label: `Rebase onto ${baseBranch}`, run: () => update(worktree, { rebase: true }) },
  };
  const { label } = METHODS[method];
  const wayOn = refusal ? waysOn[refusal] : undefined;
  const mergeChoice: Choice = {
    label: cleanUp ? `${label} and clean up` : label,
    busyLabel: 'Merging…',
    danger: Boolean(losses?.fingerprint),
    disabled: (cleanUp && !after.data) || (method === 'squash' && !message.trim()),
    run,
  };
  // Another method may get past the other refusals, but none gets past a conflict.
  const [submit, alternative] = wayOn && refusal === 'MERGE_CONFLICT' ? [wayOn, mergeChoice] : [mergeChoice, wayOn];

  return (
    <FormDialog
      title={`${withHost(`Merge into ${baseBranch}`, { host: hostOf(id) })}?`}
      submit={submit}
      alternative={alternative}
    >
      <ItemList heading={`${plural(commits.length, 'commit')} of ${branch}`} items={commits} />
      {changed}
      <ItemList heading={`Would conflict with ${baseBranch}`} items={status?.conflicts ?? []} />
      <div className="options merge-methods" role="radiogroup" aria-label="Method">
        {Object.entries(METHODS).map(([name, words]) => (
          <Option
            key={name}
            name="method"
            {...words}
            checked={name === method}
            autoFocus={name === lastChosen.method}
            onChange={() => choose({ method: name as Method, cleanUp })}
          />
        ))}
      </div>
      {method === 'squash' && <TextField label="Commit message" rows={3} value={message} onChange={setMessage} />}
      <Switch label="Clean up afterwards" on={cleanUp} onChange={(on) => choose({ method, cleanUp: on })} />
      {cleanUp && (
        <>
          <p className="muted">
            {WHAT_GOES[owns]} {losses?.fingerprint && 'What is listed here would be lost for good.'}
          </p>
          {losses && <LossLists losses={losses} />}
          <EndingSessions id={id} />
          <ErrorText>{after.error?.message}</ErrorText>
        </>
      )}
    </FormDialog>
  );
}

export const confirmMerge = (worktree: Worktree, reviewed: Reviewed): Promise<void> =>
  openForm(<MergeDialog worktree={worktree} reviewed={reviewed} />, { owner: reviewed.sessionId, name: 'merge' });
