import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { version } from '../../package.json';
import { paragraphs } from '../../shared/lib/text';
import type { Status } from '../../shared/protocol/cockpit';
import { AGENT_MARKERS, AGENT_NAMES } from '../agents/registry';
import { approvalFeature } from '../core/approvals/feature';
import { serveMod } from '../core/approvals/mod-server';
import { sessionFeature } from '../core/sessions/feature';
import { serveSocket } from '../foundation/api/socket-server';
import { serveOperator } from '../foundation/api/web-server';
import { systemClock } from '../foundation/clock/clock';
import { lastingSecret, newToken } from '../foundation/crypto/secrets';
import type { DataFolder } from '../foundation/files/data-folder';
import { isDiskFull } from '../foundation/files/disk';
import { replaceFile } from '../foundation/files/files';
import { installLauncher, launcherFiles } from '../foundation/install/launcher';
import { log, logTo, noteFailure, backgroundFailures } from '../foundation/log/log';
import { startUserShell } from '../foundation/shell/user-shell';
import { isDamage, isMarkedDamaged, keepAside, markDamaged } from '../foundation/store/damage';
import { openStore } from '../foundation/store/database';
import { platform } from '../platform/platform';
import { NO_TERMINALS, startTerminals } from '../terminals/start/start-host';
import { reachPrivateServer } from '../terminals/tmux/private-server';
import { ALL_MIGRATIONS, assemble, closeAll, type App } from './assemble';
import { claimDataFolder, offerToLeave } from './claim';
import { localCallers } from './credentials';
import { KEPT_DAYS } from './cleanup';
import { diskFull } from './store-health';
import { restoreMissingFiles } from './restore-files';

export interface CockpitOptions {
  folder: DataFolder;
  /** The built app: `main/` and `renderer/`. */
  appFolder: string;
  /** Also serve a browser, on this port of loopback; 0 takes any. */
  port?: number;
  /** It gives way when someone starts a cockpit here. */
  standIn?: boolean;
  /** Called as soon as terminals can be shown, and again if a damaged store makes the start begin anew. */
  onLoaded?: (app: App) => unknown;
}

export interface Cockpit extends Pick<App, 'dispatcher' | 'events' | 'use'> {
  status: Status;
  stop(): Promise<void>;
}

/** Takes a step of the shut-down. The steps run in reverse. */
type Defer = (cleanUp: () => unknown) => void;

async function start(
  { folder, appFolder, port, standIn = false, onLoaded }: CockpitOptions,
  isDamaged: boolean,
  defer: Defer,
): Promise<Omit<Cockpit, 'stop'>> {
  let releaseFolder = await claimDataFolder(folder, standIn);
  defer(() => releaseFolder());
  // At once, since at login the app starts beside the service. A full disk must not stop the start.
  if (standIn) await offerToLeave(folder).catch(() => undefined);
  logTo(folder.log);
  // A bug in one corner should not take every card and terminal view down with it.
  process.on('uncaughtException', (error) => noteFailure('Uncaught', error));
  const onFailure = (error: unknown): unknown => isDamage(error) && markDamaged(folder.database);
  backgroundFailures.on('failure', onFailure);
  defer(() => backgroundFailures.off('failure', onFailure));
  const aside = isDamaged || isMarkedDamaged(folder.database) ? keepAside(folder.database) : null;
  if (aside) {
    log.error({ aside }, 'The store was damaged, and is kept aside');
    await rm(folder.searchIndex, { force: true });
  }
  const shell = startUserShell(process.env, AGENT_MARKERS, AGENT_NAMES);
  const { db, readOnly } = await openStore(folder.database, ALL_MIGRATIONS);
  defer(() => db.close());
  const programs = join(appFolder, 'main');
  const runtime = readOnly ? null : await installLauncher(folder, programs);
  const { environment } = shell;
  const {
    host: terminals,
    tmuxSocket,
    withoutTmux,
  } = runtime ? await startTerminals(folder, shell, runtime) : NO_TERMINALS;
  defer(() => terminals.close());

  const status: Status = {
    pid: process.pid,
    version,
    home: folder.home,
    userHome: homedir(),
    tmuxSocket,
    withoutTmux,
    readOnly,
    notice: null,
    url: null,
    diskFull: null,
  };
  const app = assemble({ db, clock: systemClock(), folder, appFolder, environment, shell, terminals, status });
  const { dispatcher } = app;
  if (!readOnly) {
    defer(() => app.close());
    await app.load();
  }
  await Promise.all([onLoaded?.(app), shell.answered]);
  status.notice =
    paragraphs(
      aside &&
        `The store was damaged, and is kept as ${aside}. Running sessions were found again; all else starts anew, such as workspaces, history, rules, schedules and paired devices. To recover from that file, move it elsewhere: it is deleted after ${KEPT_DAYS} days, or with a session that it holds.`,
      shell.problem,
    ) || null;
  if (!readOnly) await app.start();

  const pageFolder = join(appFolder, 'renderer');
  if (port !== undefined) {
    const web = await serveOperator(port, pageFolder, dispatcher);
    status.url = web.url;
    defer(() => web.close());
  }
  const mod =
    !readOnly && platform.sockets.areFiles
      ? await serveMod(folder.modSocket, app.use(approvalFeature).approvals, app.use(sessionFeature).sessions)
      : null;
  defer(() => mod?.close());
  const tokens = { operator: newToken(), hook: await lastingSecret(folder.hookToken) };
  await replaceFile(folder.operatorToken, tokens.operator);
  const socket = await serveSocket(folder.apiSocket, dispatcher, localCallers(tokens, app));
  defer(() => socket.close());
  async function claimAgain(): Promise<void> {
    const releaseOld = releaseFolder;
    releaseFolder = await claimDataFolder(folder, true);
    releaseOld();
  }
  defer(
    restoreMissingFiles(folder, [
      { paths: [folder.writerLock], restore: claimAgain },
      { paths: [folder.operatorToken], restore: () => replaceFile(folder.operatorToken, tokens.operator) },
      { paths: [folder.hookToken], restore: () => replaceFile(folder.hookToken, tokens.hook) },
      { paths: [folder.apiSocket], restore: () => socket.listenAgain() },
      { paths: mod ? [folder.modSocket] : [], restore: () => mod?.listenAgain() },
      { paths: readOnly ? [] : launcherFiles(folder), restore: () => installLauncher(folder, programs) },
      { paths: tmuxSocket ? [tmuxSocket] : [], restore: () => reachPrivateServer(folder) },
    ]),
  );
  log.info({ version, withoutTmux }, 'Started');
  return { dispatcher, events: app.events, use: app.use, status };
}

/** Starts everything but a window. If that fails, what was started is stopped again. */
export async function startCockpit(options: CockpitOptions, isDamaged = false): Promise<Cockpit> {
  const cleanUps: (() => unknown)[] = [];
  const stop = (): Promise<void> => closeAll(cleanUps.splice(0));
  try {
    return { ...(await start(options, isDamaged, (cleanUp) => cleanUps.push(cleanUp))), stop };
  } catch (error) {
    log.error({ err: error }, 'Failed to start');
    await stop();
    if (isDamage(error) && !isDamaged) return startCockpit(options, true);
    throw isDiskFull(error) ? diskFull(options.folder, 'Wheelhouse cannot start') : error;
  }
}
