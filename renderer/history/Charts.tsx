import { useState, type ReactElement } from 'react';
import type { Statistics } from '../../shared/features/approvals/model';
import { duration } from '../../shared/lib/text';
import { toFailure } from '../../shared/protocol/errors';
import { DayBars } from './DayBars';

export function WaitingChart({ days }: Pick<Statistics, 'days'>): ReactElement {
  const total = (field: 'waitedMs' | 'asked' | 'byRule'): number => days.reduce((sum, day) => sum + day[field], 0);
  return (
    <section className="field" aria-label="Time spent waiting">
      <span>Time that agents waited for you</span>
      <p>
        <strong className="figure">{duration(total('waitedMs'))}</strong>
        <span className="muted">
          {total('asked')} asked · {total('byRule')} allowed by rules
        </span>
      </p>
      <DayBars
        days={days.map(({ start, waitedMs, asked }) => ({
          start,
          value: waitedMs,
          text: `${duration(waitedMs)}, ${asked} asked`,
        }))}
      />
    </section>
  );
}

export function Repeated({
  repeated,
  onMakeRule,
}: Pick<Statistics, 'repeated'> & { onMakeRule: (id: string) => Promise<void> }): ReactElement {
  const [error, setError] = useState<string | null>(null);
  const most = repeated[0]?.count ?? 1;
  return (
    <section className="field" aria-label="Most repeated">
      <span>Most repeated</span>
      {repeated.length === 0 && (
        <p className="muted">Requests that you get more than once show here, ready to become rules.</p>
      )}
      <ul className="repeated">
        {repeated.map(({ id, summary, count, waitedMs }) => (
          <li key={id}>
            <span
              title={`${summary}\nWaited ${duration(waitedMs)} in all`}
              style={{ backgroundSize: `${(100 * count) / most}% 100%` }}
            >
              <code className="truncate">{summary}</code>
              <span className="muted">{count}×</span>
            </span>
            <button
              className="button quiet"
              onClick={() => void onMakeRule(id).catch((failure: unknown) => setError(toFailure(failure).message))}
            >
              Make a rule
            </button>
          </li>
        ))}
      </ul>
      {error && (
        <p className="error" role="alert">
          {error}
        </p>
      )}
    </section>
  );
}
