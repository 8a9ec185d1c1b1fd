import { app, dialog, type BrowserWindow, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron';
import { CHANNELS } from '../../../shared/protocol/bridge';
import type { Peer } from '../../foundation/api/handlers';
import { offerCommand } from './install-command';
import { showMenu } from './menu';
import { PAGE_URL } from './page-protocol';
import type { StartGate } from './start-gate';
import type { TrayControls } from './tray';

/** Makes the window's page the operator. Its credential is being that page: the top frame, at our own address. */
export function connectWindow(window: BrowserWindow, gate: StartGate, trayControls: TrayControls): void {
  const page = window.webContents;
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
    gate.receive(message, { caller: { kind: 'operator' }, peer: connection.peer });
  });
  page.ipc.on(
    CHANNELS.waiting,
    (event, count: unknown) => isOurPage(event) && trayControls.setWaiting(Number(count) || 0),
  );
  page.ipc.on(CHANNELS.show, (event) => isOurPage(event) && trayControls.showWindow());
  page.ipc.on(CHANNELS.bounce, (event) => isOurPage(event) && app.dock?.bounce());
  page.ipc.on(CHANNELS.quit, (event) => isOurPage(event) && app.quit());
  page.ipc.on(CHANNELS.menu, (event, at: unknown) => isOurPage(event) && showMenu(window, at));
  page.ipc.on(CHANNELS.offerCommand, (event) => isOurPage(event) && offerCommand());
  page.ipc.handle(CHANNELS.started, () => gate.started);
  page.ipc.handle(CHANNELS.pickFolders, async (event) => {
    if (!isOurPage(event)) return [];
    const options = { title: 'Add workspaces', buttonLabel: 'Add' };
    return (await dialog.showOpenDialog(window, { ...options, properties: ['openDirectory', 'multiSelections'] }))
      .filePaths;
  });
}
