import { ChartColumn } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { Usage, Use } from '../../../shared/features/usage/model';
import { plural, revealInvisible } from '../../../shared/lib/text';
import { useCommand } from '../../data';
import { agentLabel, HostChoice } from '../../entities';
import { BareSelect, DayBars, EmptyState, InfoDialog, WhenLoaded } from '../../ui';
import './usage.css';

const PERIODS = [7, 14, 30, 90];
const MOST_ROWS = 200;
const COLUMNS = { turns: 'Turns', input: 'Input', cached: 'Cached input', output: 'Output' };
const FIELDS = Object.keys(COLUMNS) as (keyof Use)[];

const short = (count: number): string => count.toLocaleString([], { notation: 'compact', maximumFractionDigits: 1 });
const inAndOut = ({ input, output }: Use): string => `${short(input)} in, ${short(output)} out`;

type Grouping = 'Session' | 'Day';

function Table({ usage, by }: { usage: Usage; by: Grouping }): ReactElement {
  const rows: { id: string; name: string; note?: string; use: Use }[] =
    by === 'Day'
      ? usage.days
          .filter(({ turns }) => turns > 0)
          .reverse()
          .map((use) => ({
            id: use.date,
            name: new Date(`${use.date}T12:00`).toLocaleDateString([], { dateStyle: 'full' }),
            use,
          }))
      : usage.sessions.map((use) => ({
          id: use.sessionId,
          name: revealInvisible(use.title),
          note: agentLabel(use.agent),
          use,
        }));
  return (
    <div className="usage-table" role="region" aria-label={`By ${by.toLowerCase()}`} tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th>{by}</th>
            {FIELDS.map((field) => (
              <th key={field}>{COLUMNS[field]}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MOST_ROWS).map(({ id, name, note, use }) => (
            <tr key={id}>
              <td className="truncate" title={name}>
                {name} <span className="muted">{note}</span>
              </td>
              {FIELDS.map((field) => (
                <td key={field}>{use[field].toLocaleString()}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > MOST_ROWS && <p className="muted">And {rows.length - MOST_ROWS} more, which used less.</p>}
    </div>
  );
}

export default function UsageDialog(): ReactElement {
  const [days, setDays] = useState(14);
  const [by, setBy] = useState<Grouping>('Session');
  const [host, setHost] = useState<string>();
  const loaded = useCommand('usage', { days }, { host });
  return (
    <InfoDialog title="Token use" wide>
      <div className="inline-form usage-choices">
        <HostChoice host={host} onChange={setHost} />
        <BareSelect
          label="Period"
          value={String(days)}
          onChange={(count) => setDays(Number(count))}
          choices={PERIODS.map((count) => [String(count), `Last ${count} days`])}
        />
        <BareSelect
          label="Rows"
          value={by}
          onChange={setBy}
          choices={[
            ['Session', 'By session'],
            ['Day', 'By day'],
          ]}
        />
      </div>
      <WhenLoaded query={loaded} loadingText="Counting…">
        {(usage) =>
          usage.total.turns === 0 ? (
            <EmptyState icon={ChartColumn} title="No tokens in this period">
              <p>Send an agent a message, and what it used shows here. Shells and the practice agent use none.</p>
            </EmptyState>
          ) : (
            <>
              <section className="field" aria-label="Tokens each day">
                <p>
                  <strong className="figure">{short(usage.total.input + usage.total.output)} tokens</strong>
                  <span className="muted">
                    {inAndOut(usage.total)} · {plural(usage.total.turns, 'turn')}
                  </span>
                </p>
                <DayBars
                  days={usage.days.map((day) => ({ ...day, value: day.input + day.output, text: inAndOut(day) }))}
                />
              </section>
              <Table usage={usage} by={by} />
            </>
          )
        }
      </WhenLoaded>
    </InfoDialog>
  );
}
