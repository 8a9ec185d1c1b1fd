import { app, dialog, type BrowserWindow, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron';
import { CHANNELS } from '../../../shared/protocol/bridge';
import type { Dispatcher } from '../../foundation/api/dispatcher';
import type { Peer } from '../../foundation/api/handlers';
import { offerCommand } from './install-command';
import { showMenu } from './menu';
import { PAGE_URL } from './page-protocol';
import type { TrayControls } from './tray';

/**
 * Makes the window's page the operator. Its credential is being that page: the top frame, at our own address.
 * The page's calls wait until the returned function is called.
 */
export function connectWindow(window: BrowserWindow): (dispatcher: Dispatcher, trayControls: TrayControls) => void {
  const page = window.webContents;
  const early: Parameters<Dispatcher['receive']>[] = [];
  let receive = (...call: Parameters<Dispatcher['receive']>): unknown => early.push(call);
  let trayControls: TrayControls | undefined;
  const isOurPage = ({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean =>
    senderFrame === page.mainFrame && senderFrame.url === PAGE_URL;

  // Each load of the page is a connection of its own.
  let connection: { peer: Peer; end(): void } | null = null;
  function connect(): NonNullable<typeof connection> {
    const closing = new AbortController();
    const send: Peer['send'] = (message) => {
      if (!closing.signal.aborted && !page.isDestroyed()) page.send(CHANNELS.message, message);
    };
    return { peer: { send, closed: closing.signal }, end: () => closing.abort() };
  }
  function disconnect(): void {
    connection?.end();
    connection = null;
  }
  page.on('did-navigate', disconnect).on('render-process-gone', disconnect).on('destroyed', disconnect);

  page.ipc.on(CHANNELS.call, (event, message: unknown) => {
    if (!isOurPage(event)) return;
    connection ??= connect();
    receive(message, { caller: { kind: 'operator' }, peer: connection.peer });
  });
  page.ipc.on(
    CHANNELS.waiting,
    (event, count: unknown) => isOurPage(event) && trayControls?.setWaiting(Number(count) || 0),
  );
  page.ipc.on(CHANNELS.show, (event) => isOurPage(event) && trayControls?.showWindow());
  page.ipc.on(CHANNELS.bounce, (event) => isOurPage(event) && app.dock?.bounce());
  page.ipc.on(CHANNELS.quit, (event) => isOurPage(event) && app.quit());
  page.ipc.on(CHANNELS.menu, (event, at: unknown) => isOurPage(event) && showMenu(window, at));
  page.ipc.on(CHANNELS.offerCommand, (event) => isOurPage(event) && offerCommand());
  page.ipc.handle(CHANNELS.pickFolders, async (event) => {
    if (!isOurPage(event)) return [];
    const options = { title: 'Add workspaces', buttonLabel: 'Add' };
    return (await dialog.showOpenDialog(window, { ...options, properties: ['openDirectory', 'multiSelections'] }))
      .filePaths;
  });

  return (dispatcher, given) => {
    trayControls = given;
    receive = (...call) => dispatcher.receive(...call);
    for (const call of early.splice(0)) receive(...call);
  };
}
