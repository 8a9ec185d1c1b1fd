import { agentContract } from '../../../shared/features/agents/feature';
import { AgentRegistry } from '../../agents/registry';
import { defineFeature } from '../feature';
import { agentHandlers } from './handlers';
import { HealthChecks } from './health-checks';
import { MIGRATIONS } from './migrations';
import { listProfiles, profilesTable } from './profiles';

export const agentFeature = defineFeature({
  name: 'agents',
  contract: agentContract,
  migrations: MIGRATIONS,
  create({ db, events, clock, shell, folder }) {
    const profiles = profilesTable(db);
    const agents = new AgentRegistry(shell, folder, () => listProfiles(profiles));
    const health = new HealthChecks(db, profiles, agents, events, clock);
    return { provides: { agents, health }, handlers: agentHandlers(profiles, agents, health, events, folder) };
  },
});
