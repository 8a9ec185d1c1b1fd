import type { SessionId } from '../../../shared/contract/ids';
import { isFromBeforeSetBack } from '../../foundation/clock/set-back';
import { Timer } from '../../foundation/clock/timer';
import type { Terminal, TerminalEnd } from '../../terminals/terminal';
import { LAST_SCREEN_HISTORY_LINES } from '../../terminals/text';
import type { LastScreens } from './last-screens';
import { isExitMessage, lastScreenOf } from './rules';

// Capturing holds tmux up, and the view that replaces a closed one is waiting for its first screen.
const SAVE_SOON_MS = 1_000;

/** Saves a running session's screen. If the terminal is lost later, as in a reboot, that screen is what remains. */
export class ScreenRecorder {
  readonly #timer = new Timer('save a screen', () => this.save());
  #readAt = 0;
  #isDisposed = false;
  /** Set while the session is being stopped, since a full-screen agent clears its screen as it leaves. */
  isPaused = false;

  constructor(
    private readonly id: SessionId,
    private readonly terminal: Terminal,
    private readonly screens: LastScreens,
    /** Whether the program may replace its screen with a farewell when it quits. */
    private readonly isAgent: boolean,
  ) {}

  /** Reads the screen only if something was printed since the last time. */
  async save(): Promise<void> {
    const { quietSince } = await this.terminal.inspect();
    if (quietSince > this.#readAt || isFromBeforeSetBack(this.#readAt)) await this.capture();
  }

  saveSoon(delayMs = SAVE_SOON_MS): void {
    this.#timer.start(delayMs);
  }

  /** Asks for the screen at once, so it is read before any key that is written next. */
  async capture(): Promise<void> {
    const now = Date.now();
    const text = await this.read();
    if (this.#isDisposed || this.isPaused) return;
    if (this.isAgent && isExitMessage(text, this.screens.get(this.id))) return;
    this.screens.save(this.id, text);
    this.#readAt = now;
  }

  read(): Promise<string> {
    return this.terminal.read({ historyLines: LAST_SCREEN_HISTORY_LINES, styled: true });
  }

  saveEnd(end: TerminalEnd): void {
    if (end.kind === 'exited' && !this.isPaused)
      this.screens.save(this.id, lastScreenOf(end, this.isAgent ? this.screens.get(this.id) : ''));
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#timer.dispose();
  }
}
