import { TriangleAlert } from 'lucide-react';
import { useEffect, type ReactElement } from 'react';
import { hasProblem, HEALTH_WORDS } from '../../../shared/features/agents/model';
import { cockpit, refreshAgents } from '../../data';
import { Button, dateAndTime } from '../../ui';
import { useAgents } from './agents';
import './agent-health.css';

export async function checkAgent(name: string, host?: string): Promise<void> {
  await cockpit.at(host).call('agent.check', { name });
  await refreshAgents(host);
}

/** Renews the old checks when a view of them opens, so that no timer has to. */
export function useFreshHealth(host: string | undefined): void {
  useEffect(() => {
    cockpit
      .at(host)
      .call('agent.check', { ifStale: true })
      // Our own cockpit says by an event when a check has changed.
      .then(() => (host ? refreshAgents(host) : undefined))
      // The last checks still show.
      .catch(() => undefined);
  }, [host]);
}

/** Goes below a picker of agents, and says what is wrong with those that are picked. */
export function AgentHealth({
  names,
  host,
}: {
  names: (string | undefined)[];
  host: string | undefined;
}): ReactElement {
  useFreshHealth(host);
  // One that is missing at home can only have been picked because its folder has it.
  const picked = useAgents(host).filter(({ name, program }) => names.includes(name) && program !== null);
  return (
    <>
      {picked.map(
        ({ name, label, health }) =>
          hasProblem(health) && (
            <div key={name} className="notice agent-health" role="status">
              <TriangleAlert />
              <span>
                <strong>
                  {label}: {HEALTH_WORDS[health.state].toLowerCase()}.
                </strong>{' '}
                {health.advice} Checked {dateAndTime(health.checkedAt)}.
              </span>
              <Button run={() => checkAgent(name, host)}>Check again</Button>
            </div>
          ),
      )}
    </>
  );
}
