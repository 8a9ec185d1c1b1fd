import { Timer } from '../foundation/clock/timer';
import type { WatchedSession } from './watcher';

const CHECK_MS = 400;
const UNFAMILIAR_AFTER_MS = 10_000;

/** Start-up dialogs leave no record, so the screen is read until the agent is bound or one of them shows. */
export class StartUp {
  readonly #timer = new Timer('read a screen', () => this.#read());
  readonly #began = performance.now();

  constructor(
    private readonly session: WatchedSession,
    private readonly menuOnScreen: (screen: string) => string | undefined,
  ) {
    this.look();
  }

  look(): void {
    if (!this.session.binding) this.#timer.start(CHECK_MS);
  }

  dispose(): void {
    this.#timer.dispose();
  }

  async #read(): Promise<void> {
    await this.session.learnConfigHome();
    const screen = await this.session.terminal.read();
    if (this.session.binding) return;
    const overdue = performance.now() - this.#began > UNFAMILIAR_AFTER_MS;
    // An adopted agent may be long past its start-up, and only unconfirmed.
    const stuck = overdue && !this.session.launch.adopted ? 'It has not finished starting' : undefined;
    const dialog = this.menuOnScreen(screen) ?? stuck;
    this.session.report(dialog ? { activity: 'waiting', dialog } : { activity: 'unknown' });
    if (!dialog && !overdue) this.look();
  }
}
