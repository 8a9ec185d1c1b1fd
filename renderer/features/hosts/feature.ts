import { PlugZap, Server, ServerOff } from 'lucide-react';
import { globalAction, menu, type Feature } from '../../app';
import { cockpit, isDevice, useReplica } from '../../data';
import { openConnect } from '../../entities';
import { confirmChoice } from '../../ui';
import { openAddHost } from './AddHostDialog';

const confirmRemove = (name: string): Promise<void> =>
  confirmChoice(
    `Remove “${name}”?`,
    'Its agents, rules and schedules go on there, and show here again if you add it again.',
    { label: 'Remove host', run: () => cockpit.call('host.remove', { name }) },
  );

export const hosts: Feature = {
  actions: { 'add-host': { icon: Server, run: openAddHost, isListed: () => !isDevice() } },
  menus: {
    'rail.header': () => [!isDevice() && globalAction('add-host')],
    host: ({ name, state }) => [
      state !== 'connected' && { label: `Connect to ${name}…`, icon: PlugZap, run: () => openConnect(name) },
      !isDevice() && { label: `Remove ${name}…`, icon: ServerOff, run: () => confirmRemove(name) },
    ],
    palette: () => Object.values(useReplica.getState().hosts).flatMap((host) => menu('host', host)),
  },
};
