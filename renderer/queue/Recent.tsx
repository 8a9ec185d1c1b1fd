import type { ReactElement } from 'react';
import { oneLine } from '../../shared/text';
import { useCockpit } from '../cockpit/store';
import { showSession } from '../stage/store';
import { TimeAgo } from '../ui/time';
import { outcomeOf } from './outcome';
import { useQueue } from './store';

const SHOWN = 5;

/** The last few requests that have left the queue, each with what became of it. */
export function Recent(): ReactElement | null {
  const approvals = useCockpit((state) => state.approvals);
  const sessions = useCockpit((state) => state.sessions);
  const entries = useQueue((state) => state.entries);
  const recent = Object.values(approvals)
    .filter(({ id, state }) => state !== 'pending' && !entries.some((entry) => entry.id === id))
    .map((approval) => ({ approval, at: approval.decidedAt ?? approval.settledAt ?? 0, ...outcomeOf(approval) }))
    .sort((a, b) => b.at - a.at)
    .slice(0, SHOWN);
  if (recent.length === 0) return null;
  return (
    <section className="recent" aria-label="Recent">
      <h3>Recent</h3>
      <ul>
        {recent.map(({ approval, at, icon: Icon, text, tone }) => (
          <li key={approval.id}>
            <button title={approval.summary} onClick={() => showSession(approval.sessionId)}>
              <Icon className={tone} />
              <code className="truncate">{approval.summary}</code>
              <TimeAgo at={at} />
              <span>
                {text} · {oneLine(sessions[approval.sessionId]?.title ?? '', 30)}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
