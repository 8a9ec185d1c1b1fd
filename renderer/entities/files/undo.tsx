import { lazy, type ReactElement } from 'react';
import {
  describeLeftAlone,
  describeReversal,
  describeUncovered,
  type Effect,
  type Reversal,
} from '../../../shared/features/checkpoints/model';
import { revealDisguises } from '../../../shared/lib/text';
import { cockpit } from '../../data';
import { attempt, FormDialog, InfoDialog, ItemList, openDialog, showToast, useShown } from '../../ui';

const FileDiffs = lazy(async () => ({ default: (await import('./FileDiffs')).FileDiffs }));

/** What made some changes. */
export interface Cause {
  kind: 'turn' | 'approval' | 'rule';
  id: string;
}

const NAMES = { turn: 'this turn', approval: 'this request', rule: 'all that this rule allowed' };

export const readEffect = ({ kind, id }: Cause, paths?: string[]): Promise<Effect> =>
  kind === 'turn' ? cockpit.call('turn.changes', { turn: id, paths }) : cockpit.call(`${kind}.changes`, { id, paths });

export async function restore({ sessionId, id }: Reversal): Promise<void> {
  await cockpit.call('changes.restore', { session: sessionId, reversal: id });
}

/** Says what was taken back, with a button that puts it back. */
export function announceReversals(reversals: Reversal[]): void {
  const [first] = reversals;
  if (!first) return;
  const putBack = (): void => attempt(() => Promise.all(reversals.map(restore)));
  showToast('note', `${revealDisguises(describeReversal(first))}.`, putBack, 'Put back');
}

export async function undo({ kind, id }: Cause, { fingerprint }: Effect): Promise<void> {
  const { reversals } = await (kind === 'turn'
    ? cockpit.call('turn.undo', { turn: id, fingerprint })
    : cockpit.call(`${kind}.undo`, { id, fingerprint }));
  announceReversals(reversals);
}

function UndoDialog({ cause, initial }: { cause: Cause; initial: Effect }): ReactElement {
  const [effect, act] = useShown(initial, () => readEffect(cause));
  const { files, leftAlone, isUndone } = effect;
  const name = NAMES[cause.kind];
  const body = (
    <>
      {files.length > 0 && <FileDiffs files={files} />}
      <ItemList heading="Left alone" items={leftAlone.map(describeLeftAlone)} />
    </>
  );
  if (isUndone || files.length === 0)
    return (
      <InfoDialog title={`Changes of ${name}`} wide={files.length > 0}>
        <p className="muted">
          {isUndone
            ? 'They have been undone.'
            : `No change can be traced to it. ${describeUncovered(effect.uncovered)}`}
        </p>
        {body}
      </InfoDialog>
    );
  return (
    <FormDialog
      title={`Undo ${name}?`}
      wide
      footnote={describeUncovered(effect.uncovered)}
      submit={{ label: 'Undo', busyLabel: 'Undoing…', run: act(() => undo(cause, effect)) }}
    >
      <p className="muted">These changes are taken back, and the agent is told. Later work stays.</p>
      {body}
    </FormDialog>
  );
}

/** Shows what it changed, and offers to undo that. */
export const openUndo = async (cause: Cause): Promise<void> =>
  openDialog(<UndoDialog cause={cause} initial={await readEffect(cause)} />);
