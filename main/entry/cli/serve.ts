import type { Command as Program } from 'commander';
import { toFailure } from '../../../shared/protocol/errors';
import { connectToCockpit } from '../../foundation/api/connect';
import type { DataFolder } from '../../foundation/files/data-folder';
import { requireNativeModules } from '../../foundation/install/native-modules';
import { print } from './output';

export interface ServeOptions {
  port?: number;
  standIn?: boolean;
  service?: boolean;
}

/** Exiting afterwards has the service manager start whichever version is installed by then. */
async function waitForOtherToQuit(folder: DataFolder): Promise<void> {
  await (
    await connectToCockpit(folder).catch(() => null)
  )?.client.closed;
}

export async function serve(
  program: Program,
  folder: DataFolder,
  appFolder: string,
  options: ServeOptions,
): Promise<void> {
  const { port = 0, service = false, standIn = service } = options;
  requireNativeModules(appFolder);
  // Set before the start, so that a login shell which hangs is ended too.
  let stop = (): Promise<void> => Promise.resolve();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.once(signal, () => void stop().then(() => process.exit(0)));
  const { startCockpit } = await import('../../app/cockpit');
  const cockpit = await startCockpit({ folder, appFolder, port, standIn }).catch((error: unknown) => {
    if (!service || toFailure(error).code !== 'ALREADY_RUNNING') throw error;
  });
  if (!cockpit) return waitForOtherToQuit(folder);
  stop = () => cockpit.stop();
  const { url, readOnly, notice } = cockpit.status;
  if (notice) console.error(notice);
  // The address holds a token, which must not reach the system's log.
  if (!service)
    print(
      program,
      cockpit.status,
      () => `Wheelhouse is at ${url}\nCtrl-C stops it. ${readOnly ?? 'Agents keep running.'}`,
    );
}
