import type { ReactElement } from 'react';
import type { PlanLimit, Session } from '../../../shared/features/sessions/model';
import { plural } from '../../../shared/lib/text';
import { resetTime } from '../../entities';
import { AgentOptions } from './AgentOptions';
import './meters.css';

const inThousands = (tokens: number): string => tokens.toLocaleString('en', { notation: 'compact' });

const periodOf = ({ minutes }: PlanLimit): string =>
  minutes % 1_440 === 0 ? plural(minutes / 1_440, 'day') : plural(Math.round(minutes / 60), 'hour');

function Gauge({ label, title, percent }: { label: string; title: string; percent: number }): ReactElement {
  return (
    <span className="gauge" title={title}>
      <progress aria-label={title} value={percent} max={100} />
      {Math.ceil(percent)}% {label}
    </span>
  );
}

/** What the agent has reported of its model, context, plan and cost. */
export function Meters({ session }: { session: Session }): ReactElement {
  const { context, limits, estimatedCost } = session;
  return (
    <>
      <AgentOptions session={session} />
      {context?.size ? (
        <Gauge
          label="context"
          title={`Context used: ${context.used.toLocaleString()} of ${context.size.toLocaleString()} tokens`}
          percent={(100 * context.used) / context.size}
        />
      ) : (
        context && <span className="meter">{inThousands(context.used)} tokens of context</span>
      )}
      {limits.map((limit) => (
        <Gauge
          key={limit.minutes}
          label={`of ${periodOf(limit)}`}
          title={`Plan limit for ${periodOf(limit)}${limit.resetsAt ? `, resets at ${resetTime(limit.resetsAt)}` : ''}`}
          percent={limit.usedPercent}
        />
      ))}
      {estimatedCost !== null && (
        <span className="meter" title="The agent’s own estimate, not your bill">
          about ${estimatedCost.toFixed(2)}
        </span>
      )}
    </>
  );
}
