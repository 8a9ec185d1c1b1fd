import type { Host } from '../../../shared/features/hosts/model';
import { useReplica } from '../../data';

export const useHost = (name: string | undefined): Host | undefined => useReplica(({ hosts }) => hosts[name ?? '']);

/** A stale host is not connected: its records may be out of date, and nothing can be sent to it. */
export const isStale = (hosts: Record<string, Host>, name: string | undefined): boolean =>
  name !== undefined && hosts[name]?.state !== 'connected';

export const useIsStale = (name: string | undefined): boolean => useReplica(({ hosts }) => isStale(hosts, name));

/** Rises whenever the views on a host must be opened again. */
export const useConnections = (name: string | undefined): number =>
  useReplica(({ hosts }) => hosts[name ?? '']?.connections ?? 0);

/** The plain-text form of `HostLabel`. */
export const withHost = (text: string, { host }: { host?: string }): string => (host ? `${text} on ${host}` : text);

/** For a label that could be read as covering the hosts too. */
export const onThisMachine = (text: string): string =>
  Object.keys(useReplica.getState().hosts).length > 0 ? `${text} on this machine` : text;
