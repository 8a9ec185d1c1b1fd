import type { ReactElement } from 'react';
import type { Transcript } from '../../../shared/features/transcripts/fold';
import { cockpit } from '../../data';
import { attempt } from '../../ui';

/** The agent's own options, and how full its context is. */
export function AgentOptions({
  session,
  options,
  usage,
}: { session: string } & Omit<Transcript, 'items'>): ReactElement {
  return (
    <>
      {options.map(({ id: option, name, value, choices }) => (
        <select
          key={option}
          className="agent-option"
          aria-label={name}
          title={name}
          value={value}
          onChange={({ target }) =>
            attempt(() => cockpit.call('session.set-option', { session, option, value: target.value }))
          }
        >
          {choices.map((choice) => (
            <option key={choice.value} value={choice.value}>
              {choice.name}
            </option>
          ))}
        </select>
      ))}
      {usage && usage.size > 0 && (
        <span
          className="gauge"
          title={`Context: ${usage.used.toLocaleString()} of ${usage.size.toLocaleString()} tokens`}
        >
          <progress aria-label="Context used" value={usage.used} max={usage.size} />
          {Math.ceil((100 * usage.used) / usage.size)}%
        </span>
      )}
    </>
  );
}
