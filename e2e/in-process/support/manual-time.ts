import type { Clock } from '../../../main/foundation/clock/clock';
import { inBackground } from '../../../main/foundation/log/log';

export const SECOND = 1_000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

interface Alarm {
  /** By the uptime, as a real timer is not put off when the wall clock is set back. */
  dueAt: number;
  ring(): Promise<unknown>;
}

/** Time that stands still until the test moves it. Only a timer with no delay runs by itself. */
export class ManualTime {
  #now = Date.parse('2026-03-02T09:00:00Z');
  #uptime = HOUR;
  readonly #alarms = new Set<Alarm>();
  /** The latest clock's timers that have not been disposed of, whether or not they are set. */
  timers = new Set<Alarm>();

  now(): number {
    return this.#now;
  }

  /** Runs each timer that falls due, in order and at its own time, and waits for its work. */
  async advance(ms: number): Promise<void> {
    const end = this.#uptime + ms;
    for (;;) {
      const [next] = [...this.#alarms].filter(({ dueAt }) => dueAt <= end).sort((a, b) => a.dueAt - b.dueAt);
      this.#pass(Math.max(0, (next?.dueAt ?? end) - this.#uptime));
      if (!next) return;
      await next.ring();
    }
  }

  /** As the machine does: every timer that fell due runs late, on waking. */
  sleep(ms: number): Promise<void> {
    this.#pass(ms);
    return this.advance(0);
  }

  setBack(ms: number): void {
    this.#now -= ms;
  }

  /** For one start of the cockpit. The time outlasts it. */
  newClock(): Clock {
    const own = (this.timers = new Set<Alarm>());
    const dispose = (alarm: Alarm) => own.delete(alarm) && this.#alarms.delete(alarm);
    let isStopped = false;
    return {
      now: () => this.#now,
      uptime: () => this.#uptime,
      timer: (what, work) => {
        const alarm: Alarm = {
          dueAt: Infinity,
          ring: () => {
            this.#alarms.delete(alarm);
            const working = Promise.resolve().then(work);
            inBackground(what, working);
            return working.catch(() => undefined);
          },
        };
        if (!isStopped) own.add(alarm);
        return {
          start: (delayMs) => {
            if (!own.has(alarm)) return;
            alarm.dueAt = this.#uptime + delayMs;
            this.#alarms.add(alarm);
            setImmediate(() => this.#alarms.has(alarm) && alarm.dueAt <= this.#uptime && alarm.ring());
          },
          cancel: () => this.#alarms.delete(alarm),
          dispose: () => dispose(alarm),
        };
      },
      stop() {
        isStopped = true;
        own.forEach(dispose);
      },
    };
  }

  #pass(ms: number): void {
    this.#now += ms;
    this.#uptime += ms;
  }
}
