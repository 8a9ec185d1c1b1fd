import type { ReactElement } from 'react';
import * as z from 'zod';
import type { SessionId } from '../../../shared/contract/ids';
import { describeReversal } from '../../../shared/features/checkpoints/model';
import { listed, revealInvisible } from '../../../shared/lib/text';
import { toFailure } from '../../../shared/protocol/errors';
import { cockpit, useCommand } from '../../data';
import { announceReversals, restore } from '../../entities';
import { confirmChoice, InfoDialog, ItemList, ListRow, openDialog, TimeAgo, WhenLoaded } from '../../ui';
import { afterWork } from './use-changes';

const Unheld = z.object({ paths: z.array(z.string()) });

/** Asks only about what could not be put back. */
export async function discard(
  session: SessionId,
  fingerprint: string,
  parts: { paths?: string[]; hunks?: string[] },
): Promise<void> {
  async function run(lose?: string[]): Promise<void> {
    const { reversal } = await cockpit.call('changes.discard', { session, fingerprint, lose, ...parts });
    announceReversals(reversal ? [reversal] : []);
  }
  await run().catch((error: unknown) => {
    const { code, details } = toFailure(error);
    if (code !== 'WOULD_LOSE_WORK') throw error;
    const { paths } = Unheld.parse(details);
    return confirmChoice(
      'Discard for good?',
      'No checkpoint can save this, so the discard cannot be undone.',
      { label: 'Lose this work', danger: true, run: () => run(paths) },
      <ItemList heading="Lost for good" items={paths} />,
    );
  });
}

function History({ session }: { session: SessionId }): ReactElement {
  const query = useCommand('changes.history', { session }, { staleAfter: afterWork(session) });
  return (
    <InfoDialog title="Discards and undos">
      <WhenLoaded query={query}>
        {(all) =>
          all.length === 0 ? (
            <p className="muted">None yet. What you discard or undo can be put back from here.</p>
          ) : (
            <ul className="options">
              {all.map((each) => (
                <ListRow
                  key={each.id}
                  title={describeReversal(each)}
                  detail={
                    <>
                      <TimeAgo at={each.at} /> · {revealInvisible(listed(each.paths))}
                      {each.isRestored && (each.action === 'restore' ? ' · Undone' : ' · Put back')}
                    </>
                  }
                  actions={
                    each.isRestored ? {} : { [each.action === 'restore' ? 'Undo' : 'Put back']: () => restore(each) }
                  }
                />
              ))}
            </ul>
          )
        }
      </WhenLoaded>
    </InfoDialog>
  );
}

export const openHistory = (session: SessionId): Promise<void> => openDialog(<History session={session} />);
