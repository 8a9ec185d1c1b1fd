import { CockpitError } from '../../shared/protocol/errors';
import { prepareDataFolder, type DataFolder } from '../foundation/files/data-folder';
import { readJsonFile, replaceFile } from '../foundation/files/files';
import { takeWriterLock } from '../foundation/store/writer-lock';
import { Incarnation } from '../platform/process-info';
import { incarnationOf, isAlive } from '../platform/processes';

const HAND_OVER_MS = 15_000;

/** Takes the data folder, and gives the way to release it. A stand-in that has it is asked to leave. */
export async function claimDataFolder(folder: DataFolder, isStandIn: boolean): Promise<() => void> {
  prepareDataFolder(folder);
  let release = takeWriterLock(folder.writerLock);
  const standIn = release || isStandIn ? null : await readJsonFile(folder.standInRecord, Incarnation);
  if (standIn && (await isAlive(standIn))) {
    process.kill(standIn.pid, 'SIGTERM');
    // Each try waits for the lock, so this is there before its link can start the next stand-in.
    for (const end = performance.now() + HAND_OVER_MS; !release && performance.now() < end;)
      release = takeWriterLock(folder.writerLock);
  }
  if (release) return release;
  const advice = 'Use that one ("wheelhouse status" shows it), or set WHEELHOUSE_HOME to another folder.';
  throw new CockpitError('ALREADY_RUNNING', `Wheelhouse is already running on ${folder.home}. ${advice}`);
}

/** A stand-in is a cockpit that only the service or another machine's link asked for. It must not lock this machine's own user out. */
export async function offerToLeave(folder: DataFolder): Promise<void> {
  await replaceFile(folder.standInRecord, JSON.stringify(await incarnationOf(process.pid)));
}
