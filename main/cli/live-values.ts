import type { Client } from '../../shared/client';
import { dataFolder } from '../system/data-folder';
import type { LiveValues } from './completion';
import { withCockpit } from './connect';

const SOURCES: Record<string, (client: Pick<Client, 'call'>) => Promise<string[]>> = {
  session: async (client) =>
    (await client.call('session.list', {})).flatMap(({ ref, archivedAt }) => (archivedAt === null ? ref : [])),
  task: async (client) => (await client.call('task.list', { status: 'open' })).map(({ ref }) => ref),
  agent: async (client) => (await client.call('agent.list', {})).map(({ name }) => name),
  host: async (client) => (await client.call('host.list', {})).map(({ name }) => name),
};

export const liveValues: LiveValues = (name, host) => {
  const source = SOURCES[name];
  return source ? withCockpit(dataFolder(), (client) => source(client.at(host))) : Promise.resolve([]);
};
