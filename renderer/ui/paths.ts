import { revealInvisible } from '../../shared/lib/text';
import { useCockpit } from '../cockpit/store';

/** `path` from `folder` on, or null when it is not inside. */
export function pathWithin(folder: string, path: string): string | null {
  return path.startsWith(folder) && /^[/\\]/.test(path.slice(folder.length)) ? path.slice(folder.length + 1) : null;
}

/** A path as people write it, with the home folder as `~`. */
export function displayPath(path: string, host?: string): string {
  const { status, hosts } = useCockpit.getState();
  const home = (host ? hosts[host]?.userHome : status?.userHome) ?? undefined;
  const fromHome = home !== undefined && (path === home || pathWithin(home, path) !== null);
  return revealInvisible(fromHome ? `~${path.slice(home.length)}` : path);
}
