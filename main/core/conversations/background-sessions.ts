import { setTimeout as delay } from 'node:timers/promises';
import { isRunning, type FoundAgent } from '../../../shared/features/sessions/model';
import { serial } from '../../../shared/lib/serial';
import { oneLine } from '../../../shared/lib/text';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import type { BackgroundSession } from '../../agents/adapter';
import { notVerified } from '../../agents/identity/verify';
import {
  adapterOf,
  configHomeIn,
  nameOf,
  setConfigHome,
  type AgentChoice,
  type AgentRegistry,
} from '../../agents/registry';
import { writeScript } from '../../agents/registry/typed-command';
import { canonicalFolder } from '../../foundation/files/canonical-folder';
import { incarnationOf, isAlive } from '../../platform/processes';
import { describeRunError, run } from '../../platform/run';
import type { Launcher } from '../sessions/launcher';
import { AUTOMATIC_TITLE_LENGTH } from '../sessions/rules';
import type { SessionRow } from '../sessions/session-row';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import type { Resumer } from './resumer';

const STOP_TIMEOUT_MS = 30_000;
const EXIT_CHECK_MS = 100;

type Found = BackgroundSession & { choice: AgentChoice; configHome: string };

/** The sessions that an agent's own daemon runs, in no terminal. */
export class BackgroundSessions {
  // So that two clicks make one session.
  readonly #oneAtATime = serial();

  constructor(
    private readonly agents: AgentRegistry,
    private readonly launcher: Launcher,
    private readonly resumer: Resumer,
    private readonly sessions: Sessions,
    private readonly store: SessionStore,
  ) {}

  /** It only reads files. */
  async list(): Promise<FoundAgent[]> {
    return (await this.#search()).map((found) => {
      const { id, title, activity, choice, pid, cwd, nativeId } = found;
      return {
        ...{ socket: '', paneId: '', place: 'background', agent: nameOf(choice), pid, cwd },
        identity: notVerified('unconfirmed', 'It runs in no terminal.', nativeId),
        sessionId: this.#attachedTo(found)?.id ?? null,
        background: { id, title: oneLine(title, AUTOMATIC_TITLE_LENGTH), activity },
      };
    });
  }

  /** Shows it in a terminal of ours. It stays the daemon's, and runs on when that terminal is stopped. */
  attach(id: string): Promise<SessionRow> {
    return this.#oneAtATime(async () => {
      const found = await this.#find(id);
      const row =
        this.#attachedTo(found) ??
        (await this.launcher.restart(await this.#rowFor(found), found.nativeId, { background: id }));
      return this.store.update(row.id, { archivedAt: null });
    });
  }

  /** Stops it in the daemon, and resumes its conversation as a session like any other. */
  move(id: string): Promise<SessionRow> {
    return this.#oneAtATime(async () => {
      const found = await this.#find(id);
      if (!(await adapterOf(found.choice).conversations?.resuming?.find(found.nativeId, found.configHome)))
        throw new CockpitError('NOT_RESUMABLE', 'It has no conversation to resume yet, so it was left running.');
      // The row comes first, so that whatever fails next, the conversation can be resumed from the rail.
      const row = this.#attachedTo(found) ?? (await this.#rowFor(found));
      await this.sessions.stop(row.id);
      await this.#stop(found);
      return this.resumer.resume(row.id).catch((error: unknown) => {
        const { code, message, details } = toFailure(error);
        throw new CockpitError(
          code,
          `It was stopped in the background, and is session @${row.number} now. ${message}`,
          details,
        );
      });
    });
  }

  async #search(): Promise<Found[]> {
    const found: Found[] = [];
    const searched = new Set<string>();
    for (const choice of await this.agents.choices()) {
      const adapter = adapterOf(choice);
      const background = adapter.conversations?.background;
      if (!background || (choice.profile && !choice.profile.configHome)) continue;
      const configHome = configHomeIn(adapter, this.agents.environmentFor(choice));
      if (searched.has(configHome)) continue;
      searched.add(configHome);
      found.push(...(await background.list(configHome)).map((each) => ({ ...each, choice, configHome })));
    }
    return found;
  }

  async #find(id: string): Promise<Found> {
    const found = (await this.#search()).find((each) => each.id === id);
    if (found) return found;
    throw new CockpitError(
      'SESSION_NOT_FOUND',
      `No background session "${id}" is running. See: wheelhouse session discover`,
    );
  }

  #attachedTo({ id, configHome }: Found): SessionRow | undefined {
    const session = this.sessions
      .all()
      .find(({ launch }) => launch.background === id && launch.configHome === configHome);
    return session && this.store.select(session.id);
  }

  /** An ended session for its conversation: the one that had it before, or one as an import makes. */
  async #rowFor({ choice, configHome, nativeId, title, ...found }: Found): Promise<SessionRow> {
    const cwd = await canonicalFolder(found.cwd);
    const earlier = this.store
      .byConversation(nativeId)
      .find((row) => !isRunning(row) && row.launch.configHome === configHome);
    const mode = adapterOf(choice).askMode;
    return (
      earlier ??
      this.launcher.record({
        cwd,
        launch: { ...choice, mode, nativeId, configHome, socket: null, adopted: null, confirmed: null },
        title: oneLine(title, AUTOMATIC_TITLE_LENGTH),
        titleSource: 'agent',
        process: 'exited',
        exitCause: { kind: 'imported' },
      })
    );
  }

  async #stop({ id, pid, choice, configHome, cwd }: Found): Promise<void> {
    const adapter = adapterOf(choice);
    const command = await this.launcher.commandIn(cwd, choice);
    const { path, program, environment: env } = command;
    setConfigHome(adapter, env, configHome);
    await writeScript(command);
    const args = adapter.conversations?.background?.stopArguments(id) ?? [];
    const worker = await incarnationOf(pid);
    await run(path ?? program, args, { cwd, env, timeoutMs: STOP_TIMEOUT_MS }).catch((error: unknown) => {
      throw new CockpitError(
        'STOP_FAILED',
        `It could not be stopped in the background: ${describeRunError(program, error)}`,
      );
    });
    // The command returns before the process has left. If that stays, the resume is refused.
    for (let waited = 0; waited < STOP_TIMEOUT_MS && worker && (await isAlive(worker)); waited += EXIT_CHECK_MS)
      await delay(EXIT_CHECK_MS);
  }
}
