import { copyFile, realpath, rm } from 'node:fs/promises';
import * as z from 'zod';
import { CockpitError } from '../../../shared/protocol/errors';
import type { DataFolder } from '../../foundation/files/data-folder';
import { readJsonFile, replaceFile } from '../../foundation/files/files';
import { Incarnation } from '../../platform/process-info';
import { isSameProcess } from '../../platform/processes';
import { versionOf } from './find-tmux';
import { programOf } from './server-process';

/** `binary` is there only on a system that does not show a running server's own. */
const ServerRecord = Incarnation.extend({ binary: z.object({ path: z.string(), version: z.string() }).optional() });

async function binaryOnRecord(
  folder: DataFolder,
  server: Incarnation,
): Promise<z.infer<typeof ServerRecord>['binary']> {
  const record = await readJsonFile(folder.tmuxServerRecord, ServerRecord);
  return record && isSameProcess(record, server) ? record.binary : undefined;
}

/** `program` has just talked to the server. It is copied too, since `brew upgrade` deletes the old version. */
export async function recordServer(folder: DataFolder, server: Incarnation, program: string): Promise<void> {
  let binary = await binaryOnRecord(folder, server);
  if (!binary && !programOf(server)) {
    binary = { path: await realpath(program), version: await versionOf(program) };
    // macOS kills a program whose file was overwritten in place. The copy is only a reserve, so it may fail.
    await rm(folder.tmuxCopy, { force: true });
    await copyFile(binary.path, folder.tmuxCopy).catch(() => undefined);
  }
  await replaceFile(folder.tmuxServerRecord, JSON.stringify({ ...server, binary }));
}

/** The tmux to talk to our server with. A newer one can hang on it, and an older one can kill it. */
export async function clientFor(
  folder: DataFolder,
  server: Incarnation | null,
  installed: string | Promise<string>,
): Promise<string> {
  const binary = server && (await binaryOnRecord(folder, server));
  if (!binary) return programOf(server) ?? installed;
  for (const program of [binary.path, folder.tmuxCopy, installed])
    if ((await versionOf(await program)) === binary.version) return program;
  throw new CockpitError(
    'TMUX_VERSION',
    `Your sessions run in tmux ${binary.version}, which is no longer installed. Set WHEELHOUSE_TMUX to a tmux of that version. ` +
      `Or end them with "kill ${server.pid}", start Wheelhouse and choose Resume all.`,
  );
}
