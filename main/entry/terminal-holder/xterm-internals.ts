import type xterm from '@xterm/headless';
import type { TerminalSize } from '../../../shared/features/terminals/feature';

export type Style = Omit<xterm.IBufferCell, 'getWidth' | 'getChars' | 'getCode'>;

/** What xterm's API does not tell. The fidelity tests fail if an update moves these. */
export interface Internals {
  buffers: { alt: { clear(): void } };
  buffer: { scrollTop: number; scrollBottom: number; savedX: number; savedY: number };
  coreService: { isCursorHidden: boolean; decPrivateModes: { cursorStyle?: string; cursorBlink?: boolean } };
  coreMouseService: { activeEncoding: string };
  _inputHandler: { _curAttrData: Style };
}

export const internalsOf = (terminal: xterm.Terminal): Internals => (terminal as unknown as { _core: Internals })._core;

/** In xterm.js 6, an unused alternate screen keeps its old height, and its spare rows later scramble the others. */
export function resizeScreen(terminal: xterm.Terminal, { cols, rows }: TerminalSize): void {
  terminal.resize(cols, rows);
  if (terminal.buffer.active.type === 'normal') internalsOf(terminal).buffers.alt.clear();
}
