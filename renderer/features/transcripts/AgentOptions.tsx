import type { ReactElement } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import { cockpit, useFetched } from '../../data';
import { attempt } from '../../ui';

/** The agent's model, and an ACP agent's mode and other options. */
export function AgentOptions({ session: { id: session, identity, mode, model } }: { session: Session }): ReactElement {
  const { data: options = [], refetch } = useFetched(
    ['session.options', session, mode, model],
    () => cockpit.call('session.options', { session }),
    { enabled: identity.outcome === 'verified', placeholderData: (last) => last },
  );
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
            attempt(() =>
              cockpit.call('session.set-option', { session, option, value: target.value }).then(() => refetch()),
            )
          }
        >
          {!choices.some((choice) => choice.value === value) && <option value={value}>{value || name}</option>}
          {choices.map((choice) => (
            <option key={choice.value} value={choice.value}>
              {choice.name}
            </option>
          ))}
        </select>
      ))}
    </>
  );
}
