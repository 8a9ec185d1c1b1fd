import { revealInvisible } from '../../../shared/lib/text';
import { useReplica } from '../../data';
import { pathWithin } from '../../ui';

/** A path as people write it, with the home folder as `~`. */
export function displayPath(path: string, host?: string): string {
  const { status, hosts } = useReplica.getState();
  const home = (host ? hosts[host]?.userHome : status?.userHome) ?? undefined;
  const fromHome = home !== undefined && (path === home || pathWithin(home, path) !== null);
  return revealInvisible(fromHome ? `~${path.slice(home.length)}` : path);
}
