import type { ReactElement } from 'react';
import { describeHealth } from '../../../shared/features/agents/model';
import { agentIcon, checkAgent, useAgents, useFreshHealth } from '../../entities';
import { dateAndTime, ListRow, Section } from '../../ui';

export function HealthList(): ReactElement {
  useFreshHealth(undefined);
  const agents = useAgents(undefined).filter(
    ({ needsProfile, takesTurns, kind }) => kind === 'profile' || (takesTurns && !needsProfile),
  );
  return (
    <Section title="Health">
      <ul className="options" aria-label="Health">
        {agents.map(({ name, label, health }) => (
          <ListRow
            key={name}
            icon={agentIcon(name)}
            title={label}
            detail={health ? `${dateAndTime(health.checkedAt)} · ${describeHealth(health)}` : 'Not checked yet.'}
            actions={{ 'Check again': () => checkAgent(name) }}
          />
        ))}
      </ul>
    </Section>
  );
}
