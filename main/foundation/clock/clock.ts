import { uptime } from 'node:os';
import { Timer } from './timer';

export type ClockTimer = Pick<Timer, 'start' | 'cancel' | 'dispose'>;

/** Where features get the time, so that a test can move it. */
export interface Clock {
  now(): number;
  /** Since the machine started. It runs on in sleep and while the app is closed, and nobody can set it. */
  uptime(): number;
  timer(what: string, work: () => unknown): ClockTimer;
  /** Disposes of every timer. */
  stop(): void;
}

export function systemClock(): Clock {
  const timers = new Set<Timer>();
  let isStopped = false;
  return {
    now: () => Date.now(),
    uptime: () => Math.round(uptime() * 1_000),
    timer(what, work) {
      const timer = new Timer(what, work);
      if (isStopped) timer.dispose();
      else timers.add(timer);
      return {
        start: (delayMs) => timer.start(delayMs),
        cancel: () => timer.cancel(),
        dispose: () => timers.delete(timer) && timer.dispose(),
      };
    },
    stop() {
      isStopped = true;
      for (const timer of timers) timer.dispose();
    },
  };
}
