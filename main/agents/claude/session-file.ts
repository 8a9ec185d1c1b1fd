import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { nullIfMissing, readJsonFile } from '../../foundation/files/files';
import { platform } from '../../platform/platform';
import type { Incarnation } from '../../platform/process-info';
import { incarnationOf, pathToRoot } from '../../platform/processes';
import { orElse } from '../../platform/unsupported';
import type { IdentitySource } from '../identity/verify';
import type { Observation } from '../watcher';

/** `<config home>/sessions/<pid>.json`, which Claude Code keeps current from the end of its start-up dialogs. */
const SessionFile = z.object({
  pid: z.number(),
  procStart: z.string().optional(),
  sessionId: z.string().regex(/^[\w-]+$/),
  cwd: z.string().default(''),
  status: z.string().optional(),
  waitingFor: z.string().optional(),
  statusUpdatedAt: z.number().default(0),
  name: z.string().optional(),
  nameSource: z.string().optional(),
  /** `bg` for one that the daemon runs, which then has the id that `claude attach` takes. */
  kind: z.string().optional().catch(undefined),
  jobId: z
    .string()
    .regex(/^\w[\w-]*$/)
    .optional()
    .catch(undefined),
  /** Set once its conversation has moved to the background daemon. The other fields then stand still. */
  parkedJobId: z.string().nullish(),
});
export type SessionFile = z.infer<typeof SessionFile>;

const PARKED =
  'Its conversation moved to Claude Code’s background daemon, so this terminal may show any. ' +
  'End it there with "claude stop", then stop and resume this session.';

export const isFree = (file: SessionFile | null): boolean => file?.status === 'idle' || file?.status === 'shell';

export function activityIn(file: SessionFile | null): NonNullable<Observation['activity']> {
  if (isFree(file)) return 'idle';
  return file?.status === 'busy' ? 'working' : file?.status === 'waiting' ? 'waiting' : 'unknown';
}

export const sessionsFolder = (configHome: string): string => join(configHome, 'sessions');

/** Null when it is missing, or was left by an earlier process with this pid. */
export async function readSessionFile(configHome: string, owner: Incarnation): Promise<SessionFile | null> {
  const read = (): Promise<SessionFile | null> =>
    readJsonFile(join(sessionsFolder(configHome), `${owner.pid}.json`), SessionFile);
  // It is rewritten in place, so a read can find it half written.
  const file = (await read()) ?? (await read()) ?? (await read());
  // Where start times cannot be compared, the pid has to do.
  const sameStart = orElse(platform.processes.isOwnStart(file?.procStart, owner), true);
  return file?.pid === owner.pid && sameStart ? file : null;
}

async function pidsWithFiles(configHome: string): Promise<number[]> {
  const names = (await readdir(sessionsFolder(configHome)).catch(nullIfMissing)) ?? [];
  return names.filter((name) => /^\d+\.json$/.test(name)).map((name) => parseInt(name));
}

/** The outermost Claude Code from `top` down; one that it started in turn is never taken for it. */
async function findAgentProcess(configHome: string, top: Incarnation): Promise<Incarnation | null> {
  const paths = await Promise.all((await pidsWithFiles(configHome)).map((pid) => pathToRoot(pid, top)));
  for (const [info] of paths.filter((path) => path !== null).sort((a, b) => a.length - b.length)) {
    if (info && (await readSessionFile(configHome, info))) return info;
  }
  return null;
}

/** The files of the processes that are running now. */
export async function liveSessionFiles(configHome: string): Promise<SessionFile[]> {
  const files = await Promise.all(
    (await pidsWithFiles(configHome)).map(async (pid) => {
      const owner = await incarnationOf(pid);
      return owner && readSessionFile(configHome, owner);
    }),
  );
  return files.filter((file) => file !== null);
}

export async function holdersOf(nativeId: string, configHome: string): Promise<number[]> {
  return (await liveSessionFiles(configHome)).filter(({ sessionId }) => sessionId === nativeId).map(({ pid }) => pid);
}

function idInArguments(args: string[]): string | null {
  if (args.includes('--fork-session')) return null;
  return /\0(?:--session-id|--resume|-r)[\0=]([0-9a-f-]{36})\0/.exec(`${args.join('\0')}\0`)?.[1] ?? null;
}

export function claudeIdentity(configHome: string, top: Incarnation): IdentitySource {
  return {
    findProcess: () => findAgentProcess(configHome, top),
    idInArguments,
    async readClaim(agent) {
      const { sessionId: nativeId, parkedJobId } = (await readSessionFile(configHome, agent)) ?? {};
      if (!nativeId) return { outcome: 'unconfirmed', text: 'Claude Code has no session file for this process.' };
      if (parkedJobId) return { outcome: 'unconfirmed', text: PARKED };
      const text = `Claude Code’s session file for this process names conversation ${nativeId}.`;
      return { outcome: 'verified', nativeId, source: 'claude-session-file', text, followsSwitches: true };
    },
  };
}
