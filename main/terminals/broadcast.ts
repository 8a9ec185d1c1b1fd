import { Timer } from '../foundation/clock/timer';
import { inBackground } from '../foundation/log/log';
import type { Follower, Screen, Terminal } from './terminal';

// xterm.js turns unresponsive near 500 kB of unparsed input.
const BEHIND_ABOVE_BYTES = 256 * 1024;
// History is slow to capture, so it waits until a flood or a resize has let up.
const HISTORY_DELAY_MS = 250;
// Nobody reads a megabyte a second, and passing it on would make tmux, and so the program, two to three times slower.
const FLOOD = { bytes: 100 * 1024, withinMs: 100 };
const THROTTLE_EVERY_MS = 50;
// A paused pane does not tell how fast it prints, so the stream is tried again now and then.
const THROTTLE_FOR_MS = 2_000;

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
 * Shows one terminal to its views. The program never waits for them: a flood is shown in snapshots, a view that
 * falls behind skips ahead to one, and with no view keeping up the terminal sends nothing at all.
 */
export class Broadcast implements Follower {
  readonly #viewers = new Set<Viewer>();
  readonly #historyTimer = new Timer('restore a history', () => this.#stream(true));
  readonly #throttleTimer = new Timer('throttle a flood', () => this.#sendThrottled());
  #following = false;
  #burst = { since: 0, bytes: 0 };
  #throttled: { until: number; shown?: Uint8Array } | null = null;

  constructor(private readonly terminal: Terminal) {}

  get hasViews(): boolean {
    return this.#viewers.size > 0;
  }

  open(sink: ViewSink): View {
    const viewer: Viewer = { sink, undrawnBytes: 0, state: 'waiting' };
    this.#viewers.add(viewer);
    this.#stream(false);
    return {
      acknowledge: (bytes) => {
        viewer.undrawnBytes = Math.max(0, viewer.undrawnBytes - bytes);
        if (viewer.state !== 'behind' || viewer.undrawnBytes > 0) return;
        viewer.state = 'waiting';
        if (!this.#throttled) this.#stream(false);
      },
      close: () => {
        if (!this.#viewers.delete(viewer)) return;
        if (!this.#isWatched()) this.#pause();
        if (!this.hasViews) inBackground('release a size', this.terminal.releaseSize());
      },
    };
  }

  screen(screen: Screen): void {
    this.#show(screen);
    if (screen.historyLeftOut) this.#historyTimer.start(HISTORY_DELAY_MS);
  }

  output(bytes: Uint8Array): void {
    for (const viewer of this.#viewers) {
      if (viewer.state !== 'streaming') continue;
      viewer.sink.output(bytes);
      if ((viewer.undrawnBytes += bytes.length) > BEHIND_ABOVE_BYTES) viewer.state = 'behind';
    }
    const now = performance.now();
    if (now - this.#burst.since > FLOOD.withinMs) this.#burst = { since: now, bytes: 0 };
    if (!this.#isWatched()) return this.#pause();
    if ((this.#burst.bytes += bytes.length) <= FLOOD.bytes) return;
    this.#pause();
    this.#throttled = { until: now + THROTTLE_FOR_MS };
    this.#throttleTimer.start(0);
  }

  outdated(): void {
    this.#stream(false);
  }

  /** The terminal has ended, and is not to be asked anything more. */
  dispose(): void {
    this.#historyTimer.dispose();
    this.#throttleTimer.dispose();
    this.#following = false;
    this.#viewers.clear();
  }

  #isWatched(): boolean {
    return [...this.#viewers].some((viewer) => viewer.state !== 'behind');
  }

  #show(screen: Screen): void {
    for (const viewer of this.#viewers) {
      if (viewer.state === 'behind') continue;
      viewer.state = 'streaming';
      viewer.sink.screen(screen);
    }
  }

  #stream(withHistory: boolean): void {
    this.#cancelPlans();
    if (!this.#isWatched()) return;
    this.#following = true;
    this.#burst.bytes = 0;
    inBackground('take a snapshot', this.terminal.follow(this, withHistory));
  }

  async #sendThrottled(): Promise<void> {
    const throttled = this.#throttled;
    const screen = await this.terminal.snapshot().catch(() => null);
    if (!throttled || throttled !== this.#throttled) return;
    const isStill = screen && throttled.shown && Buffer.compare(screen.bytes, throttled.shown) === 0;
    if (!screen || isStill || performance.now() > throttled.until) return this.#stream(false);
    throttled.shown = screen.bytes;
    this.#show(screen);
    this.#throttleTimer.start(THROTTLE_EVERY_MS);
  }

  #pause(): void {
    this.#cancelPlans();
    if (this.#following) this.terminal.unfollow();
    this.#following = false;
  }

  #cancelPlans(): void {
    this.#historyTimer.cancel();
    this.#throttleTimer.cancel();
    this.#throttled = null;
  }
}
