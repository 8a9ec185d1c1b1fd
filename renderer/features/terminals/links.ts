import { WebLinksAddon } from '@xterm/addon-web-links';
import type { IBufferCellPosition, ILink, Terminal } from '@xterm/xterm';
import { MAX_FILES_SOUGHT } from '../../../shared/features/outside/feature';
import { isRunning } from '../../../shared/features/sessions/model';
import { hostOf } from '../../../shared/lib/host-ids';
import { revealInvisible } from '../../../shared/lib/text';
import type { InputOf } from '../../../shared/protocol/commands';
import { closePanel, showPanel } from '../../app';
import { cockpit, useReplica } from '../../data';
import { attempt, IS_MAC } from '../../ui';
import { fileReferencesIn } from './file-references';

const MAX_WRAPPED_ROWS = 4;
const HOW_TO_OPEN = `${IS_MAC ? '⌘' : 'Ctrl'}+click to open`;

/** A plain click selects, or belongs to the program. */
const asksToOpen = (event: MouseEvent): boolean => event.button === 0 && (IS_MAC ? event.metaKey : event.ctrlKey);

/** The text of the line that a row is part of, and the cell of each of its code units. Rows count from 1. */
function lineAt({ buffer: { active }, cols }: Terminal, row: number): { text: string; cells: IBufferCellPosition[] } {
  let y = row;
  while (y > Math.max(1, row - MAX_WRAPPED_ROWS) && active.getLine(y - 1)?.isWrapped) y -= 1;
  let text = '';
  const cells: IBufferCellPosition[] = [];
  do {
    for (let x = 1; x <= cols; x++) {
      const cell = active.getLine(y - 1)?.getCell(x - 1);
      if (cell?.getWidth()) text += cell.getChars() || ' ';
      while (cells.length < text.length) cells.push({ x, y });
    }
  } while (active.getLine(y++)?.isWrapped && y <= row + MAX_WRAPPED_ROWS);
  return { text, cells };
}

/** A terminal editor gets a panel, which closes when the editor exits with code 0. */
async function openFile(input: InputOf<'session.open-file'>): Promise<void> {
  const { sessionId } = await cockpit.call('session.open-file', input);
  if (!sessionId) return;
  showPanel(sessionId, { beside: true });
  const unsubscribe = useReplica.subscribe(({ sessions: { [sessionId]: editor } }) => {
    if (editor && isRunning(editor)) return;
    unsubscribe();
    if (editor?.exitCode !== 0) return;
    closePanel(sessionId, { passKeyboard: true });
    cockpit.notify('session.delete', { session: sessionId });
  });
}

/** Makes web addresses and existing files clickable. */
export function addLinks(xterm: Terminal, shownSession: () => string): void {
  // A program can give a link any text, so where it really leads is shown.
  const hover = (target: string): void =>
    xterm.element?.setAttribute('title', `${revealInvisible(target)}\n${HOW_TO_OPEN}`);
  const leave = (): void => xterm.element?.removeAttribute('title');
  const web = { hover: (_event: MouseEvent, address: string) => hover(address), leave };

  function openAddress(event: MouseEvent, address: string): void {
    if (!asksToOpen(event)) return;
    if (/^https?:\/\//i.test(address)) open(address, '_blank', 'noopener');
    if (/^file:\/\//i.test(address))
      attempt(() => openFile({ session: shownSession(), path: decodeURIComponent(new URL(address).pathname) }));
  }

  async function fileLinks(row: number): Promise<ILink[]> {
    const session = shownSession();
    const { text, cells } = lineAt(xterm, row);
    const references = fileReferencesIn(text).slice(0, MAX_FILES_SOUGHT);
    // Your editor cannot open a host's files.
    if (references.length === 0 || hostOf(session)) return [];
    const files = await cockpit.call('session.find-files', { session, paths: references.map(({ path }) => path) });
    return references.flatMap(({ line, column, ...span }, index): ILink[] => {
      const [path, start, end] = [files[index], cells[span.start], cells[span.end - 1]];
      if (!path || !start || !end) return [];
      const activate = (event: MouseEvent): void =>
        void (asksToOpen(event) && attempt(() => openFile({ session, path, line, column })));
      return [{ text: path, range: { start, end }, activate, hover: () => hover(path), leave }];
    });
  }

  xterm.options.linkHandler = { ...web, activate: openAddress, allowNonHttpProtocols: true };
  xterm.loadAddon(new WebLinksAddon(openAddress, web));
  xterm.registerLinkProvider({ provideLinks: (row, give) => void fileLinks(row).then(give, () => give([])) });
}
