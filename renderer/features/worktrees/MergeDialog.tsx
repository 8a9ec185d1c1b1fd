import { TriangleAlert } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { create } from 'zustand';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { hostOf } from '../../../shared/lib/host-ids';
import { plural, revealInvisible } from '../../../shared/lib/text';
import { toFailure, type ErrorCode, type Failure } from '../../../shared/protocol/errors';
import { cockpit, openForm, useCommand, useFetched, useField } from '../../data';
import { useShownChanges, withHost, type Reviewed } from '../../entities';
import {
  Button,
  ErrorText,
  FormDialog,
  ItemList,
  Option,
  reasonIn,
  showToast,
  Switch,
  TextField,
  type Choice,
} from '../../ui';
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
  /** What the check said as the dialog opened. */
  foreseen: Failure | null;
}

const flagsFor = (method: Method): { squash: boolean; ffOnly: boolean } => ({
  squash: method === 'squash',
  ffOnly: method === 'fast-forward',
});

/** Why that merge would be refused, if it would. */
const refusalOf = ({ id }: Worktree, method: Method): Promise<Failure | null> =>
  cockpit.call('worktree.check-merge', { worktree: id, ...flagsFor(method) }).then(() => null, toFailure);

/** People land their work the same way each time. */
const useLastChosen = create<{ method: Method; cleanUp: boolean }>(() => ({ method: 'merge', cleanUp: false }));

function MergeDialog({ worktree, reviewed, foreseen }: Props): ReactElement {
  const { id, branch, baseBranch, owns, status } = worktree;
  const [{ commits, fingerprint }, act, changed] = useShownChanges(reviewed);
  const lastChosen = useLastChosen();
  const [{ method, cleanUp }, choose] = useState(lastChosen);
  const check = useFetched(['merge refusal', id, method], () => refusalOf(worktree, method), {
    initialData: method === lastChosen.method ? foreseen : undefined,
    refetchOnMount: false,
  });
  const [refused, setRefused] = useState<ErrorCode | null>(null);
  const conflicts = status?.conflicts ?? [];
  const refusal = conflicts.length > 0 ? 'MERGE_CONFLICT' : (check.data?.code ?? refused);
  // Conflicts have their own list, and the form shows a refusal that has happened.
  const warning = conflicts.length === 0 && check.data?.code !== refused && check.data?.message;
  const usual = useFetched(['squash message', id, fingerprint], () =>
    cockpit.call('worktree.squash-message', { worktree: id }),
  );
  const [message, setMessage] = useField('message', usual.data?.message ?? '');
  const after = useCommand('worktree.show', { worktree: id, ifMerged: true }, { enabled: cleanUp });
  const losses = cleanUp ? after.data?.losses : null;

  async function merge(allowMarkers: boolean): Promise<void> {
    const result = await cockpit.call('worktree.merge', {
      worktree: id,
      fingerprint,
      ...flagsFor(method),
      message: method === 'squash' ? message : undefined,
      allowMarkers,
      cleanUp,
      discard: losses?.fingerprint ?? undefined,
    });
    useLastChosen.setState({ method, cleanUp });
    if (result.cleanUp?.removed) closeViewsOf(id);
    if (result.cleanUp?.problem)
      showToast('error', `Merged into ${baseBranch}, but not cleaned up. ${result.cleanUp.problem}`);
    else showToast('note', `Merged into ${baseBranch}${cleanUp ? ', and cleaned up' : ''}.`);
  }
  const { label } = METHODS[method];
  const mergeChoice = (allowMarkers: boolean): Choice => ({
    label: `${label}${cleanUp ? ' and clean up' : ''}${allowMarkers ? ' anyway' : ''}`,
    busyLabel: 'Merging…',
    danger: allowMarkers || Boolean(losses?.fingerprint),
    disabled: (cleanUp && !after.data) || (method === 'squash' && !message.trim()),
    run: act(() =>
      merge(allowMarkers).catch((error: unknown) => {
        setRefused(toFailure(error).code);
        void check.refetch();
        if (cleanUp) void after.refetch();
        withoutCommands(error);
      }),
    ),
  });
  const waysOn: Partial<Record<ErrorCode, Choice>> = {
    MERGE_CONFLICT: { label: RESOLVE_LABEL, run: () => askToResolve(worktree, reviewed.sessionId) },
    NOT_FAST_FORWARD: { label: `Rebase onto ${baseBranch}`, run: () => update(worktree, { rebase: true }) },
    CONFLICT_MARKERS: mergeChoice(true),
  };
  const wayOn = refusal ? waysOn[refusal] : undefined;
  // Another method, or a step outside this dialog, may get past the other refusals.
  const isHopeless = check.data?.code === 'MERGE_CONFLICT' || check.data?.code === 'CONFLICT_MARKERS';
  const plain = { ...mergeChoice(false), ...(isHopeless && { disabled: true }) };
  const [submit, alternative] = wayOn && refusal === 'MERGE_CONFLICT' ? [wayOn, plain] : [plain, wayOn];

  return (
    <FormDialog
      title={`${withHost(`Merge into ${baseBranch}`, { host: hostOf(id) })}?`}
      submit={submit}
      alternative={alternative}
    >
      <ItemList heading={`${plural(commits.length, 'commit')} of ${branch}`} items={commits} />
      {changed}
      <ItemList heading={`Would conflict with ${baseBranch}`} items={conflicts} />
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
      {warning && (
        <div className="notice merge-refusal" role="status">
          <TriangleAlert />
          <span>
            <strong>It cannot be merged yet.</strong> {revealInvisible(reasonIn(warning))}
          </span>
          {!wayOn && <Button run={() => check.refetch()}>Check again</Button>}
        </div>
      )}
      {method === 'squash' && <TextField label="Commit message" rows={3} value={message} onChange={setMessage} />}
      {method === 'squash' && <ErrorText>{usual.error?.message}</ErrorText>}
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

export async function confirmMerge(worktree: Worktree, reviewed: Reviewed): Promise<void> {
  const foreseen = await refusalOf(worktree, useLastChosen.getState().method);
  const dialog = <MergeDialog worktree={worktree} reviewed={reviewed} foreseen={foreseen} />;
  return openForm(dialog, { owner: reviewed.sessionId, name: 'merge' });
}
