import type { ReactElement } from 'react';
import './day-bars.css';

const dayName = (start: number): string => new Date(start).toLocaleDateString([], { month: 'short', day: 'numeric' });

/** One bar for each day up to today. */
export function DayBars({ days }: { days: { start: number; value: number; text: string }[] }): ReactElement {
  const most = Math.max(1, ...days.map(({ value }) => value));
  return (
    <>
      <div className="bars">
        {days.map(({ start, value, text }) => {
          const label = `${dayName(start)}: ${text}`;
          return (
            <div key={start} role="img" aria-label={label} title={label}>
              <div style={{ height: `${(100 * value) / most}%` }} />
            </div>
          );
        })}
      </div>
      <p className="axis">
        <span>{dayName(days[0]?.start ?? 0)}</span>
        <span>Today</span>
      </p>
    </>
  );
}
