import { agentContract } from '../../../shared/features/agents/feature';
import { AgentRegistry } from '../../agents/registry';
import { defineFeature } from '../feature';
import { agentHandlers, listProfiles, profilesTable } from './handlers';
import { MIGRATIONS } from './migrations';

export const agentFeature = defineFeature({
  name: 'agents',
  contract: agentContract,
  migrations: MIGRATIONS,
  create({ db, events, shell, folder }) {
    const profiles = profilesTable(db);
    const agents = new AgentRegistry(shell, folder, () => listProfiles(profiles));
    return { provides: { agents }, handlers: agentHandlers(profiles, agents, events, folder) };
  },
});
