import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { Health, type Agent } from '../../../shared/features/agents/model';
import { toFailure } from '../../../shared/protocol/errors';
import { checkHealth } from '../../agents/health-check';
import { adapterOf, nameOf, type AgentChoice, type AgentRegistry } from '../../agents/registry';
import { diagnoseAgent, FINE, loggedOut, missing, type Diagnosis } from '../../agents/registry/health';
import type { Clock } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import type { Place } from '../../foundation/shell/user-shell';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';
import type { Environment } from '../../platform/run';
import type { ProfileTable } from './profiles';

const FINE_FOR_MS = 60 * 60_000;
const PROBLEM_FOR_MS = 60_000;

/** `isFirm` for what asking the agent cannot show, such as a key that its provider refused. Age does not replace that. */
const Row = z.object({ id: z.string(), health: Health, isFirm: z.boolean() });

/** The last health check of each agent and profile. It only informs: no start reads it. */
export class HealthChecks {
  readonly #rows: Table<z.infer<typeof Row>>;
  readonly #refreshing = new Map<string, Promise<void>>();

  constructor(
    db: Database,
    private readonly profiles: ProfileTable,
    private readonly agents: AgentRegistry,
    private readonly events: EventLog,
    private readonly clock: Clock,
  ) {
    this.#rows = new Table(db, 'health', Row, ['health', 'isFirm']);
  }

  /** Whether a program is there is seen afresh in each listing, and that outranks what is stored. */
  list(place?: Place): Promise<Agent[]> {
    return this.agents.list(place, (choice, isFound) => {
      if (!hasHealth(choice)) return null;
      if (!isFound) return { ...missing(this.agents, choice), checkedAt: this.clock.now() };
      const health = this.#rows.get(nameOf(choice))?.health ?? null;
      return health?.state === 'missing' ? null : health;
    });
  }

  /** Runs a profile's own check too. */
  async check(choice: AgentChoice): Promise<void> {
    if (!hasHealth(choice)) return;
    const diagnosis = await diagnoseAgent(this.agents, choice);
    const failure =
      choice.profile &&
      diagnosis.state !== 'missing' &&
      (await checkHealth(choice.profile, this.agents.environmentFor(choice)).then(() => null, checkFailed));
    this.#save(choice, failure || diagnosis, Boolean(failure));
  }

  /** Checks again if the last check is old. A profile's own check may do anything, so it is not run unasked. */
  async refresh(choice: AgentChoice): Promise<void> {
    const name = nameOf(choice);
    if (!hasHealth(choice) || !this.#isStale(name)) return;
    const refreshing =
      this.#refreshing.get(name) ??
      diagnoseAgent(this.agents, choice)
        // A session may have told us more meanwhile.
        .then((diagnosis) => void (this.#isStale(name) && this.#save(choice, diagnosis, false)))
        .finally(() => this.#refreshing.delete(name));
    this.#refreshing.set(name, refreshing);
    await refreshing;
  }

  /** Runs a profile's own check, keeps what came of it, and fails if it did. */
  async requireOwnCheck(choice: AgentChoice, environment: Environment, cwd?: string): Promise<void> {
    if (!choice.profile) return;
    await checkHealth(choice.profile, environment, cwd).catch((error: unknown) => {
      this.#save(choice, checkFailed(error), true);
      throw error;
    });
    if (this.#stateOf(choice) === 'check-failed') this.#save(choice, FINE, false);
  }

  noteLoginRefused(choice: AgentChoice): void {
    const { state, advice } = loggedOut(adapterOf(choice));
    this.#save(choice, { state, advice: `Its last session had no login or key that worked. ${advice}` }, true);
  }

  noteTurnCompleted(choice: AgentChoice): void {
    if (this.#stateOf(choice) === 'logged-out') this.#save(choice, FINE, false);
  }

  /** Within the transaction that changes or removes a profile. */
  forget(name: string): void {
    this.#rows.delete(name);
  }

  #stateOf(choice: AgentChoice): Health['state'] | undefined {
    return this.#rows.get(nameOf(choice))?.health.state;
  }

  #isStale(name: string): boolean {
    const row = this.#rows.get(name);
    if (!row) return true;
    const age = Math.abs(this.clock.now() - row.health.checkedAt);
    return !row.isFirm && age >= (row.health.state === 'fine' ? FINE_FOR_MS : PROBLEM_FOR_MS);
  }

  #save(choice: AgentChoice, diagnosis: Diagnosis, isFirm: boolean): void {
    const id = nameOf(choice);
    // A session keeps the profile that it started with, which says nothing of the present one.
    if (!isDeepStrictEqual(choice.profile, this.profiles.get(id)?.profile ?? null)) return;
    this.events.commit((emit) => {
      this.#rows.replace({ id, health: { ...diagnosis, checkedAt: this.clock.now() }, isFirm });
      emit({ type: 'agents.changed' });
    });
  }
}

const hasHealth = (choice: AgentChoice): boolean => choice.profile !== null || !adapterOf(choice).needsProfile;

const checkFailed = (error: unknown): Diagnosis => ({ state: 'check-failed', advice: toFailure(error).message });
