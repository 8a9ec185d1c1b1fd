import type { Host } from '../../shared/features/hosts/model';
import { useCockpit } from '../cockpit/store';

export const HOST_WORDS: Record<Host['state'], string> = {
  connected: 'Connected',
  connecting: 'Connecting…',
  prompting: 'ssh asks',
  offline: 'Offline',
  blocked: 'Cannot connect',
};

export const useHost = (name: string | undefined): Host | undefined => useCockpit(({ hosts }) => hosts[name ?? '']);

export const useHostNames = (): string[] => Object.keys(useCockpit(({ hosts }) => hosts));

/** What is shown of it may be out of date, and nothing can be sent to it. */
export const isStale = (hosts: Record<string, Host>, name: string | undefined): boolean =>
  name !== undefined && hosts[name]?.state !== 'connected';

export const useIsStale = (name: string | undefined): boolean => useCockpit(({ hosts }) => isStale(hosts, name));

/** Rises whenever the views on a host must be opened again. */
export const useConnections = (name: string | undefined): number =>
  useCockpit(({ hosts }) => hosts[name ?? '']?.connections ?? 0);

/** For where there is room only for text. */
export const withHost = (text: string, { host }: { host?: string }): string => (host ? `${text} on ${host}` : text);

/** For what could be taken to cover the hosts too. */
export const onThisMachine = (text: string): string =>
  Object.keys(useCockpit.getState().hosts).length > 0 ? `${text} on this machine` : text;
