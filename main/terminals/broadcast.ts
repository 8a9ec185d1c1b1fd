import { inBackground } from '../system/log';
import type { Follower, Screen, Terminal } from './terminal';

// xterm.js turns unresponsive near 500 kB of unparsed input.
const BEHIND_ABOVE_BYTES = 256 * 1024;
// History is slow to capture, so it waits until a flood or a resize has let up.
const HISTORY_DELAY_MS = 250;

export interface ViewSink {
  screen(screen: Screen): void;
  output(bytes: Uint8Array): void;
}

export interface View {
  acknowledge(bytes: number): void;
  close(): void;
}

interface Viewer {
  sink: ViewSink;
  undrawnBytes: number;
  /** `waiting` for a screen, or `behind` and sent nothing until it has drawn what it has. */
  state: 'waiting' | 'streaming' | 'behind';
}

/**
 * Shows one terminal to its views. The program never waits for them: a view that falls behind skips ahead to a
 * snapshot, and with no view keeping up the terminal sends nothing at all.
 */
export class Broadcast implements Follower {
  readonly #viewers = new Set<Viewer>();
  #historyTimer: NodeJS.Timeout | undefined;
  #following = false;

  constructor(private readonly terminal: Terminal) {}

  get hasViews(): boolean {
    return this.#viewers.size > 0;
  }

  open(sink: ViewSink): View {
    const viewer: Viewer = { sink, undrawnBytes: 0, state: 'waiting' };
    this.#viewers.add(viewer);
    this.#refresh(false);
    return {
      acknowledge: (bytes) => {
        viewer.undrawnBytes = Math.max(0, viewer.undrawnBytes - bytes);
        if (viewer.state !== 'behind' || viewer.undrawnBytes > 0) return;
        viewer.state = 'waiting';
        this.#refresh(false);
      },
      close: () => {
        this.#viewers.delete(viewer);
        this.#pauseIfUnwatched();
      },
    };
  }

  screen(screen: Screen): void {
    for (const viewer of this.#viewers) {
      if (viewer.state === 'behind') continue;
      viewer.state = 'streaming';
      viewer.sink.screen(screen);
    }
    if (!screen.historyLeftOut) return;
    clearTimeout(this.#historyTimer);
    this.#historyTimer = setTimeout(() => this.#refresh(true), HISTORY_DELAY_MS);
  }

  output(bytes: Uint8Array): void {
    for (const viewer of this.#viewers) {
      if (viewer.state !== 'streaming') continue;
      viewer.sink.output(bytes);
      if ((viewer.undrawnBytes += bytes.length) > BEHIND_ABOVE_BYTES) viewer.state = 'behind';
    }
    this.#pauseIfUnwatched();
  }

  outdated(): void {
    this.#refresh(false);
  }

  /** The terminal has ended, and is not to be asked anything more. */
  dispose(): void {
    clearTimeout(this.#historyTimer);
    this.#following = false;
    this.#viewers.clear();
  }

  #isWatched(): boolean {
    return [...this.#viewers].some((viewer) => viewer.state !== 'behind');
  }

  #refresh(withHistory: boolean): void {
    clearTimeout(this.#historyTimer);
    if (!this.#isWatched()) return;
    this.#following = true;
    inBackground('take a snapshot', this.terminal.follow(this, withHistory));
  }

  #pauseIfUnwatched(): void {
    if (!this.#following || this.#isWatched()) return;
    clearTimeout(this.#historyTimer);
    this.#following = false;
    this.terminal.unfollow();
  }
}
