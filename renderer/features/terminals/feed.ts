import type { Terminal } from '@xterm/xterm';
import type { SessionId } from '../../../shared/contract/ids';
import type { TerminalSize } from '../../../shared/features/terminals/feature';
import type { Client } from '../../../shared/protocol/client';
import type { PushedMessage } from '../../../shared/protocol/messages';

const ACKNOWLEDGE_DELAY_MS = 20;
// Cancels any unfinished escape sequence, then resets everything.
const RESET = '\x18\x1bc';
const HIDE_CURSOR = '\x1b[?25l';

let viewCount = 0;

/** One session's screens and output, on their way into an xterm.js. They go past React and the stores. */
export class Feed {
  readonly name = `view-${++viewCount}`;
  /** False for the last screen of an ended session, which takes no keys and has no size of its own. */
  isLive = true;
  readonly #stopListening: () => void;
  #open = true;
  #hasScreen = false;
  #drawnBytes = 0;
  /** How far the operator had scrolled up when a screen without its history came. */
  #scrolledUp = 0;

  constructor(
    private readonly xterm: Terminal,
    private readonly cockpit: Client,
    readonly sessionId: SessionId,
    /** Null leaves the terminal the size that it has. */
    private size: TerminalSize | null,
    private readonly events: EventTarget,
  ) {
    this.#stopListening = cockpit.listen((message) => this.#receive(message));
    // A failure here means that the session has just ended, and the panel then opens its last screen.
    cockpit.notify('terminal.open', { view: this.name, sessionId, size: size ?? undefined });
  }

  // A live terminal changes size only with a new screen, so that ours never differs from the one the program sees.
  resize(size: TerminalSize): void {
    if (!this.size) return;
    const { cols, rows } = this.#hasScreen ? this.xterm : this.size;
    const isSame = (other: TerminalSize): boolean => size.cols === other.cols && size.rows === other.rows;
    if (!this.#open || (isSame({ cols, rows }) && isSame(this.size))) return;
    this.size = size;
    if (this.isLive) this.cockpit.notify('terminal.resize', { view: this.name, size });
    else this.xterm.resize(size.cols, size.rows);
  }

  setFocused(focused: boolean): void {
    this.cockpit.notify('terminal.focus', { view: this.name, focused });
  }

  close(): void {
    if (!this.#open) return;
    this.#open = this.isLive = false;
    this.#stopListening();
    this.cockpit.notify('terminal.close', { view: this.name });
    // Keys may go to another session from now on, so this one must not stay on show.
    this.xterm.write(RESET + HIDE_CURSOR);
  }

  #receive(message: PushedMessage): void {
    if (!('bytes' in message) || message.view !== this.name) return;
    const { xterm } = this;
    if (message.type === 'output') return xterm.write(message.bytes, () => this.#acknowledge(message.bytes.length));
    this.isLive = message.size !== null;
    const { cols, rows } = message.size ?? this.size ?? xterm;
    xterm.write('', () => (this.#scrolledUp ||= xterm.buffer.active.baseY - xterm.buffer.active.viewportY));
    xterm.write(RESET, () => {
      xterm.unicode.activeVersion = message.widths;
      xterm.resize(cols, rows);
      this.#hasScreen = true;
    });
    xterm.write(message.bytes, () => {
      if (xterm.buffer.active.baseY > 0 && this.#scrolledUp > 0) {
        xterm.scrollToLine(Math.max(0, xterm.buffer.active.baseY - this.#scrolledUp));
        this.#scrolledUp = 0;
      }
      this.events.dispatchEvent(new Event('screen'));
    });
    if (!this.isLive) xterm.write(HIDE_CURSOR);
  }

  #acknowledge(bytes: number): void {
    const alreadyDue = this.#drawnBytes > 0;
    this.#drawnBytes += bytes;
    if (alreadyDue) return;
    setTimeout(() => {
      this.cockpit.notify('terminal.ack', { view: this.name, bytes: this.#drawnBytes });
      this.#drawnBytes = 0;
    }, ACKNOWLEDGE_DELAY_MS);
  }
}
