import type { Observation } from '../../agents/watcher';
import { Timer } from '../../foundation/clock/timer';

export const CARD_ALLOWANCE_MS = 1_500;

/**
 * An agent's dialog opens before its request reaches us, and closes after its answer is recorded. It is held back at
 * both ends, so that it does not flash as one that only the terminal can answer.
 */
export class DialogDelay {
  #isOver: boolean;
  /** Unknown for agents that do not tell, and after a restart until the dialog is seen again. */
  #openedAt: number | undefined;
  readonly #timer = new Timer('show a dialog', () => {
    this.#isOver = true;
    return this.session.refresh().finally(() => this.#reportAgain());
  });

  /** `dialog` is the one that shows already, as after a restart. */
  constructor(
    private dialog: string | null,
    private readonly session: { refresh(): Promise<void>; report(observation: Observation): void },
  ) {
    this.#isOver = dialog !== null;
  }

  isOverFor(observation: Observation): boolean {
    return observation.expectsCard === true && this.#isOver && !this.#isNew(observation);
  }

  /** The observation as it should show for now. */
  filter(observation: Observation): Observation {
    if (!observation.activity) return observation;
    const dialog = (observation.expectsCard && observation.dialog) || null;
    if (dialog === null) {
      this.#timer.cancel();
      this.#isOver = false;
    } else if (this.#isNew(observation)) {
      this.#wait();
    }
    this.dialog = dialog;
    this.#openedAt = observation.dialogOpenedAt;
    return dialog === null || this.#isOver ? observation : { ...observation, activity: 'working', dialog: undefined };
  }

  /** Call before an answered request's card goes. */
  startOver(): void {
    if (this.dialog === null) return;
    this.#wait();
    this.#reportAgain();
  }

  dispose(): void {
    this.#timer.dispose();
  }

  #isNew({ dialogOpenedAt }: Observation): boolean {
    return this.dialog === null || (this.#openedAt !== undefined && this.#openedAt !== dialogOpenedAt);
  }

  #wait(): void {
    this.#isOver = false;
    this.#timer.start(CARD_ALLOWANCE_MS);
  }

  #reportAgain(): void {
    if (this.dialog === null) return;
    this.session.report({
      activity: 'waiting',
      dialog: this.dialog,
      expectsCard: true,
      dialogOpenedAt: this.#openedAt,
    });
  }
}
