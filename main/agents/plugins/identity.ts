import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { nullIfMissing } from '../../foundation/files/files';
import { locksHeldIn } from '../../platform/lock-files';
import type { Incarnation } from '../../platform/process-info';
import { isShell, listTree } from '../../platform/processes';
import { Unsupported } from '../../platform/unsupported';
import { readFlockOwner } from '../identity/flock-owner';
import type { AgentProcess, Claim } from '../identity/verify';
import { idInArguments, type Manifest } from '../manifest';

export function lockFolder({ identity }: Manifest, home: string): string | null {
  return 'folder' in identity ? join(home, identity.folder.slice(2)) : null;
}

/**
 * The agent's own process, from `top` down: wrappers have one child and no lock. The first that holds a lock ends
 * the search, so that an agent which it started in turn is never taken for it.
 */
export async function findBehindWrappers(
  manifest: Manifest,
  home: string,
  top: Incarnation,
  skipTop: boolean,
): Promise<Incarnation | null> {
  const tree = await listTree(top);
  const onlyChild = (parent: Incarnation): (typeof tree)[number] | undefined => {
    const children = tree.filter(({ parentPid }) => parentPid === parent.pid);
    return children.length === 1 ? children[0] : undefined;
  };
  const first = skipTop ? onlyChild(top) : tree[0];
  const declared = lockFolder(manifest, home);
  const folder = declared && (await realpath(declared).catch(nullIfMissing));
  for (let each = first; each; each = onlyChild(each)) {
    const locks = folder ? await locksHeldIn(folder, each.pid) : [];
    if (locks instanceof Unsupported) break;
    if (declared === null ? !isShell(each) : locks.length > 0) return each;
  }
  return first ?? null;
}

/** `announced` is the conversation that this very process last named in a hook. */
export async function readPluginClaim(
  manifest: Manifest,
  home: string,
  agent: AgentProcess,
  announced: string | null,
): Promise<Claim> {
  const folder = lockFolder(manifest, home);
  if (folder !== null) {
    const claim = await readFlockOwner(folder, home, agent);
    return claim.outcome === 'verified' ? { ...claim, followsSwitches: claim.nativeId === announced } : claim;
  }
  const { source } = manifest.identity;
  const nativeId = source === 'hooks' ? announced : idInArguments(manifest, agent.args);
  if (nativeId === null) return { outcome: 'unconfirmed', text: `Its ${source} have named no conversation.` };
  return {
    outcome: 'verified',
    nativeId,
    source,
    text: `Its ${source} name conversation ${nativeId}.`,
    followsSwitches: source === 'hooks',
  };
}
