import { FitAddon } from '@xterm/addon-fit';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { type ITheme, Terminal } from '@xterm/xterm';
import type { Client } from '../../shared/client';
import type { TerminalSize } from '../../shared/commands/terminals';
import { SCROLLBACK_LINES } from '../../shared/limits';
import type { PushedMessage } from '../../shared/protocol';
import { IS_MAC, isShortcut, shortcutKey } from '../ui/shortcuts';
import { attempt } from '../ui/Toasts';
import { TERMINAL_FONT } from './appearance';
import { silenceQueries } from './silence-queries';

const RESIZE_DELAY_MS = 50;
const ACKNOWLEDGE_DELAY_MS = 20;
// Cancels any unfinished escape sequence, then resets everything.
const RESET = '\x18\x1bc';
const HIDE_CURSOR = '\x1b[?25l';
/** What agents take for a new line within a message. */
const ALT_ENTER = '\x1b\r';

let viewCount = 0;

/** One xterm.js showing one session. Bytes go straight to it, past React and the stores. */
export class TerminalView {
  readonly #name = `view-${++viewCount}`;
  readonly #xterm: Terminal;
  readonly #fit = new FitAddon();
  readonly #resizes: ResizeObserver;
  readonly #disposal = new AbortController();
  /** False for the last screen of an ended session, which takes no keys and has no size of its own. */
  #live = true;
  #drawnBytes = 0;
  #heldKey = '';
  /** How far the operator had scrolled up when a screen without its history came. */
  #scrolledUp = 0;
  #resizeTimer: number | undefined;

  constructor(
    container: HTMLElement,
    private readonly cockpit: Client,
    sessionId: string,
  ) {
    const view = this.#name;
    const xterm = (this.#xterm = new Terminal({
      fontFamily: TERMINAL_FONT,
      fontSize: 13,
      scrollback: SCROLLBACK_LINES,
      // Keeps a program that assumes a dark background readable on a light one.
      minimumContrastRatio: 4.5,
      macOptionClickForcesSelection: true,
      allowProposedApi: true,
    }));
    xterm.loadAddon(this.#fit);
    xterm.loadAddon(new Unicode11Addon());
    xterm.unicode.activeVersion = '11';
    silenceQueries(xterm);
    xterm.open(container);

    xterm.onData((keys) => cockpit.notify('terminal.write', { view, keys }));
    xterm.onBinary((keys) => cockpit.notify('terminal.write', { view, keys, encoding: 'latin1' }));
    xterm.attachCustomKeyEventHandler((event) => this.#leaveToTerminal(event));
    const { signal } = this.#disposal;
    container.addEventListener('paste', (event) => this.#paste(event), { capture: true, signal });
    // Another view may have resized it meanwhile.
    container.addEventListener('focusin', () => this.#fitToContainer(), { signal });
    container.addEventListener('focusout', () => (this.#heldKey = ''), { signal });
    this.#resizes = new ResizeObserver(() => {
      clearTimeout(this.#resizeTimer);
      this.#resizeTimer = setTimeout(() => this.#fitToContainer(), RESIZE_DELAY_MS);
    });
    this.#resizes.observe(container);

    signal.addEventListener(
      'abort',
      cockpit.listen((message) => this.#receive(message)),
    );
    // A failure here means that the session has just ended, and the panel then opens its last screen.
    cockpit.notify('terminal.open', { view, sessionId, size: this.#fittingSize() });
  }

  setTheme(theme: ITheme): void {
    this.#xterm.options.theme = theme;
  }

  focus(): void {
    this.#xterm.focus();
  }

  dispose(): void {
    this.#disposal.abort();
    this.#resizes.disconnect();
    clearTimeout(this.#resizeTimer);
    this.cockpit.notify('terminal.close', { view: this.#name });
    this.#xterm.dispose();
  }

  #fittingSize(): TerminalSize {
    const { cols, rows } = this.#fit.proposeDimensions() ?? this.#xterm;
    const within = (count: number, least: number): number => Math.min(Math.max(count || 0, least), 1000);
    return { cols: within(cols, 20), rows: within(rows, 5) };
  }

  // A live terminal changes size only with a new screen, so that ours never differs from the one the program sees.
  #fitToContainer(): void {
    const size = this.#fittingSize();
    if (size.cols === this.#xterm.cols && size.rows === this.#xterm.rows) return;
    if (this.#live) this.cockpit.notify('terminal.resize', { view: this.#name, size });
    else this.#xterm.resize(size.cols, size.rows);
  }

  #receive(message: PushedMessage): void {
    if (!('bytes' in message) || message.view !== this.#name) return;
    const xterm = this.#xterm;
    if (message.type === 'output') return xterm.write(message.bytes, () => this.#acknowledge(message.bytes.length));
    this.#live = message.size !== null;
    const { cols, rows } = message.size ?? this.#fittingSize();
    xterm.write('', () => (this.#scrolledUp ||= xterm.buffer.active.baseY - xterm.buffer.active.viewportY));
    xterm.write(RESET, () => xterm.resize(cols, rows));
    xterm.write(message.bytes, () => {
      if (xterm.buffer.active.baseY === 0 || this.#scrolledUp === 0) return;
      xterm.scrollToLine(Math.max(0, xterm.buffer.active.baseY - this.#scrolledUp));
      this.#scrolledUp = 0;
    });
    if (!this.#live) xterm.write(HIDE_CURSOR);
  }

  #acknowledge(bytes: number): void {
    const alreadyDue = this.#drawnBytes > 0;
    this.#drawnBytes += bytes;
    if (alreadyDue) return;
    setTimeout(() => {
      this.cockpit.notify('terminal.ack', { view: this.#name, bytes: this.#drawnBytes });
      this.#drawnBytes = 0;
    }, ACKNOWLEDGE_DELAY_MS);
  }

  // Only the cockpit's side knows whether the program wants a paste in brackets.
  #paste(event: ClipboardEvent): void {
    event.preventDefault();
    event.stopPropagation();
    const text = event.clipboardData?.getData('text/plain');
    if (text && this.#live) attempt(() => this.cockpit.call('terminal.paste', { view: this.#name, text }));
  }

  #leaveToTerminal(event: KeyboardEvent): boolean {
    const pressed = event.type === 'keydown';
    // A key that is still held from somewhere else, such as Enter on a card, must not answer a dialog here.
    if (pressed && !event.repeat) this.#heldKey = event.code;
    if (event.repeat && event.code !== this.#heldKey) {
      event.preventDefault();
      return false;
    }
    if (event.key === 'Enter' && event.shiftKey && !event.isComposing) {
      event.preventDefault();
      if (pressed) this.#xterm.input(ALT_ENTER);
      return false;
    }
    if (IS_MAC || !isShortcut(event)) return true;
    if (pressed && shortcutKey(event) === 'C') {
      event.preventDefault();
      if (this.#xterm.hasSelection()) attempt(() => navigator.clipboard.writeText(this.#xterm.getSelection()));
    }
    return !['C', 'V'].includes(shortcutKey(event));
  }
}
