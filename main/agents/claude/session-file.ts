import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Incarnation } from '../../identity/process-info';
import { pathToRoot } from '../../identity/processes';
import { readJsonFile } from '../../system/files';

/** `<config home>/sessions/<pid>.json`, which Claude Code keeps current from the end of its start-up dialogs. */
const SessionFile = z.object({
  pid: z.number(),
  procStart: z.string().optional(),
  sessionId: z.string(),
  status: z.string().optional(),
  waitingFor: z.string().optional(),
  statusUpdatedAt: z.number().default(0),
  name: z.string().optional(),
  nameSource: z.string().optional(),
});
export type SessionFile = z.infer<typeof SessionFile>;

/** Null when it is missing, half written, or was left by an earlier process with this pid. */
export async function readSessionFile(folder: string, owner: Incarnation): Promise<SessionFile | null> {
  const file = await readJsonFile(join(folder, `${owner.pid}.json`), SessionFile);
  // Only on Linux is it known to be the same clock as ours.
  const sameStart = process.platform !== 'linux' || file?.procStart === owner.start;
  return file?.pid === owner.pid && sameStart ? file : null;
}

/** The outermost Claude Code beneath a terminal's first process; one that it started in turn is never taken for it. */
export async function findAgentProcess(folder: string, root: Incarnation): Promise<Incarnation | null> {
  const names = await readdir(folder).catch(() => []);
  const paths = await Promise.all(
    names.filter((name) => /^\d+\.json$/.test(name)).map((name) => pathToRoot(parseInt(name), root)),
  );
  for (const [info] of paths.filter((path) => path !== null).sort((a, b) => a.length - b.length)) {
    if (info && (await readSessionFile(folder, info))) return { pid: info.pid, start: info.start };
  }
  return null;
}
