import { Timer } from '../foundation/clock/timer';
import type { WatchedSession } from './watcher';

const CHECK_MS = 400;
const UNFAMILIAR_AFTER_MS = 10_000;

/** How to tell that an agent has started, and what to say when it does not. */
interface Expected {
  hasStarted(): boolean;
  otherwise: string;
}

/** Start-up dialogs leave no record, so the screen is read until the agent has started or one of them shows. */
export class StartUp {
  readonly #timer = new Timer('read a screen', () => this.#read());
  readonly #began = performance.now();

  constructor(
    private readonly session: WatchedSession,
    private readonly menuOnScreen: (screen: string) => string | undefined,
    private readonly expected: Expected = {
      hasStarted: () => session.binding !== null,
      otherwise: 'It has not finished starting',
    },
  ) {
    this.look();
  }

  look(): void {
    if (!this.expected.hasStarted()) this.#timer.start(CHECK_MS);
  }

  dispose(): void {
    this.#timer.dispose();
  }

  async #read(): Promise<void> {
    await this.session.learnConfigHome();
    const screen = await this.session.terminal.read();
    if (this.expected.hasStarted()) return;
    const overdue = performance.now() - this.#began > UNFAMILIAR_AFTER_MS;
    // An adopted agent may be long past its start-up, and only unconfirmed.
    const stuck = overdue && !this.session.launch.adopted ? this.expected.otherwise : undefined;
    const dialog = this.menuOnScreen(screen) ?? stuck;
    this.session.report(dialog ? { activity: 'waiting', dialog } : { activity: 'unknown' });
    if (!dialog && !overdue) this.look();
  }
}
