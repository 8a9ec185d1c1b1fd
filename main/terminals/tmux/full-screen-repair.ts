import { Timer } from '../../foundation/clock/timer';

const QUIET_MS = 80;
const LEAVES_FULL_SCREEN = '\x1b[?1049l';
const SETS_COLOURS = /\x1b\[[\d;:]*m/;

/**
 * A snapshot of a full-screen program lacks two things: the colours that it goes on drawing in, and whatever of the
 * screen behind it lies beyond the present width. This watches the output that follows for the moment each matters.
 */
export class FullScreenRepair {
  readonly #repaintTimer: Timer;
  #coloursKnown = false;
  #tail = '';

  constructor(
    repaint: () => Promise<void>,
    private readonly takeSnapshot: () => void,
  ) {
    this.#repaintTimer = new Timer('repaint a screen', repaint);
  }

  notice(bytes: Uint8Array): void {
    const text = this.#tail + Buffer.from(bytes).toString('latin1');
    this.#tail = text.slice(1 - LEAVES_FULL_SCREEN.length);
    if (text.includes(LEAVES_FULL_SCREEN)) return this.takeSnapshot();
    if (this.#coloursKnown) return;
    this.#coloursKnown = SETS_COLOURS.test(text);
    this.#repaintTimer.start(QUIET_MS);
  }

  dispose(): void {
    this.#repaintTimer.dispose();
  }
}
