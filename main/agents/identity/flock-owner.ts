import { lstat, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { isWithin, nullIfMissing, readJsonFile } from '../../foundation/files/files';
import { locksHeldIn } from '../../platform/lock-files';
import { platform } from '../../platform/platform';
import type { Incarnation } from '../../platform/process-info';
import { Unsupported } from '../../platform/unsupported';
import { unavailable, type Claim } from './verify';

const FLOCK_OWNER = 'linux-flock-owner';
const MAX_OWNER_BYTES = 4096;
const WRITABLE_BY_OTHERS = 0o022;

const Owner = z.object({ pid: z.number(), process_start_id: z.string() });

/** The folder's real path, or the reason that nothing in it can be believed. */
async function trustedFolder(declared: string, home: string): Promise<{ path: string } | { problem: string }> {
  const path = await realpath(declared).catch(nullIfMissing);
  if (path === null) return { problem: `Its lock folder, ${declared}, does not exist.` };
  const { uid, mode } = await stat(path);
  if (!isWithin(await realpath(home), path)) return { problem: `Its lock folder, ${path}, is outside your home.` };
  if (uid !== process.getuid?.()) return { problem: `Its lock folder, ${path}, belongs to another user.` };
  if (mode & WRITABLE_BY_OTHERS) return { problem: `Others can write to its lock folder. Run: chmod go-w ${path}` };
  return { path };
}

/** A process holds the conversation whose `<id>.lock` it has flocked, if `<id>.owner.json` names that very process. */
export async function readFlockOwner(declared: string, home: string, agent: Incarnation): Promise<Claim> {
  const { flocks } = platform.processes;
  if (flocks instanceof Unsupported) return unavailable(flocks);
  const folder = await trustedFolder(declared, home);
  if ('problem' in folder) return { outcome: 'unconfirmed', text: folder.problem };

  const ids = await locksHeldIn(folder.path, agent.pid);
  if (ids instanceof Unsupported) return unavailable(ids);
  const [nativeId] = ids;
  if (nativeId === undefined) return { outcome: 'unconfirmed', text: `It holds no exclusive lock in ${folder.path}.` };
  if (ids.length > 1) {
    const candidates = ids.map((id) => ({ nativeId: id, title: null }));
    return { outcome: 'ambiguous', text: `It holds the locks of ${ids.length} conversations.`, candidates };
  }

  const path = join(folder.path, `${nativeId}.owner.json`);
  const file = await lstat(path).catch(() => null);
  const owner = file?.isFile() && file.size <= MAX_OWNER_BYTES ? await readJsonFile(path, Owner) : null;
  if (!owner)
    return { outcome: 'unconfirmed', text: `${path} is not a regular file of at most 4 KB that names an owner.` };
  if (owner.pid !== agent.pid || owner.process_start_id !== `linux:${agent.start}`) {
    return { outcome: 'unconfirmed', text: `${path} names another process.` };
  }
  const text = `It holds the exclusive lock of conversation ${nativeId}, whose owner file names this process.`;
  return { outcome: 'verified', nativeId, source: FLOCK_OWNER, text, followsSwitches: false };
}
