import { ACTION_IDS } from '../../../shared/features/preferences/actions';
import type { PlainClient } from '../../../shared/protocol/plain-client';
import type { LiveValues } from './completion';
import { withClient } from './connection';

const SOURCES: Record<string, (client: Pick<PlainClient, 'call'>) => Promise<string[]>> = {
  session: async (client) =>
    (await client.call('session.list', {})).flatMap(({ ref, archivedAt }) => (archivedAt === null ? ref : [])),
  task: async (client) => (await client.call('task.list', { status: 'open' })).map(({ ref }) => ref),
  agent: async (client) => (await client.call('agent.list', {})).map(({ name }) => name),
  mode: async (client) => [
    ...new Set((await client.call('agent.list', {})).flatMap(({ modes }) => Object.keys(modes))),
  ],
  'approval id': async (client) => (await client.call('approval.list', {})).map(({ id }) => id),
  'shortcut action': () => Promise.resolve([...ACTION_IDS]),
  host: async (client) => (await client.call('host.list', {})).map(({ name }) => name),
};

export const liveValues: LiveValues = (group, name, host) => {
  const source = SOURCES[`${group} ${name}`] ?? SOURCES[name];
  return source ? withClient((client) => source(client.at(host))) : Promise.resolve([]);
};
