import type { ReactElement } from 'react';
import type { Approval } from '../../../shared/features/approvals/model';
import { oneLine } from '../../../shared/lib/text';
import { useInbox } from '../../app';
import { cockpit, useReplica } from '../../data';
import { openRequest, outcomeOf, withHost } from '../../entities';
import { attempt, TimeAgo } from '../../ui';

const SHOWN = 5;

const timeOf = ({ decidedAt, settledAt, createdAt }: Approval): number => decidedAt ?? settledAt ?? createdAt;

function Rows(props: { name: string; approvals: Approval[]; onChoose: (id: string) => unknown }): ReactElement | null {
  const sessions = useReplica((state) => state.sessions);
  if (props.approvals.length === 0) return null;
  return (
    <section className="recent" aria-label={props.name}>
      <h3>{props.name}</h3>
      <ul>
        {props.approvals.map((approval) => {
          const { icon: Icon, text, tone } = outcomeOf(approval);
          return (
            <li key={approval.id}>
              <button title={approval.summary} onClick={() => attempt(() => props.onChoose(approval.id))}>
                <Icon className={tone} />
                <code className="truncate">{approval.summary}</code>
                <TimeAgo at={timeOf(approval)} />
                <span>
                  {approval.state === 'pending' ? 'Bring back' : oneLine(text, 100)} ·{' '}
                  {withHost(oneLine(sessions[approval.sessionId]?.title ?? '', 30), approval)}
                </span>
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

/** A parked request that was allowed is listed as the call that then ran. */
const isRepeated = ({ parked, state, decision, answers }: Approval): boolean =>
  parked === true && state === 'delivered' && decision === 'allow' && answers === null;

/** The requests that have left the cards: those set aside, and the last few to be settled. */
export function Recent(): ReactElement {
  const approvals = useReplica((state) => state.approvals);
  const entries = useInbox((state) => state.entries);
  const gone = Object.values(approvals)
    .filter(({ id }) => !entries.some((entry) => entry.id === id))
    .sort((a, b) => timeOf(b) - timeOf(a));
  return (
    <>
      <Rows
        name="Set aside"
        approvals={gone.filter(({ state }) => state === 'pending').reverse()}
        onChoose={(id) => cockpit.call('approval.bring-back', { id })}
      />
      <Rows
        name="Recent"
        approvals={gone.filter((each) => each.state !== 'pending' && !isRepeated(each)).slice(0, SHOWN)}
        onChoose={openRequest}
      />
    </>
  );
}
