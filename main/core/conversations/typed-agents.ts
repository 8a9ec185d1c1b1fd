import type { SessionId } from '../../../shared/contract/ids';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import { platform } from '../../platform/platform';
import { isAlive, isShell, readProcess } from '../../platform/processes';
import type { LiveSession } from '../sessions/live-session';
import type { Sessions } from '../sessions/sessions';
import type { Adoption } from './adoption';

/** The pauses between looks after an Enter. */
const LOOK_AFTER_MS = [300, 500, 700, 1_000, 1_500, 3_000, 8_000, 15_000, 30_000];
const EXIT_CHECK_MS = 500;

/** Whether the shell itself has the keyboard. It spares a look at every process. */
async function isAtPrompt({ terminal }: LiveSession): Promise<boolean> {
  const root = platform.processes.hasGroups ? await readProcess(terminal.incarnation.root.pid) : null;
  const leader = root && (await readProcess(root.foregroundGroup));
  return leader !== null && leader.parentPid === root?.pid && isShell(leader);
}

/** Notices an agent that is typed in a shell of ours, and when it has left again. An idle shell costs nothing. */
export class TypedAgents {
  readonly #looks = new Map<SessionId, ClockTimer>();
  readonly #exitCheck: ClockTimer;

  constructor(
    private readonly adoption: Adoption,
    private readonly sessions: Sessions,
    private readonly clock: Clock,
  ) {
    this.#exitCheck = clock.timer('look for typed agents that have left', () => this.#checkExits());
  }

  /** One may have been typed while the app was closed. */
  start(): void {
    this.sessions.events.on('mayRunAgent', (session, work) => {
      if (!session.adapter.isShell) return;
      if (work) work.push(this.#adopt(session));
      else this.#lookLater(session, LOOK_AFTER_MS);
    });
    for (const session of this.sessions.all()) if (session.adapter.isShell) this.#lookLater(session, [0]);
    this.#exitCheck.start(EXIT_CHECK_MS);
  }

  #lookLater(shell: LiveSession, [pause, ...later]: number[]): void {
    this.#looks.get(shell.id)?.dispose();
    this.#looks.delete(shell.id);
    if (pause === undefined) return;
    const timer = this.clock.timer('look for a typed agent', async () => {
      const isOver = !shell.isLive || (!(await isAtPrompt(shell)) && (await this.#adopt(shell)));
      if (this.#looks.get(shell.id) === timer) this.#lookLater(shell, isOver ? [] : later);
    });
    this.#looks.set(shell.id, timer);
    timer.start(pause);
  }

  async #adopt(shell: LiveSession): Promise<boolean> {
    const isAdopted = await this.adoption.adoptTyped(shell);
    if (isAdopted) this.#exitCheck.start(EXIT_CHECK_MS);
    return isAdopted;
  }

  /** The terminal outlives such an agent, so nothing else would tell. Verifying it records its end. */
  async #checkExits(): Promise<void> {
    const typed = this.sessions.all().filter(({ shell }) => shell);
    if (typed.length > 0) this.#exitCheck.start(EXIT_CHECK_MS);
    for (const session of typed) if (!(await isAlive(session.top))) await session.verify();
  }
}
