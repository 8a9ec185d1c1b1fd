import type { HookCall } from '../../../shared/features/agents/hook';
import { CockpitError } from '../../../shared/protocol/errors';
import { Timer } from '../../foundation/clock/timer';
import { watchFolder } from '../../foundation/files/watch';
import type { Incarnation } from '../../platform/process-info';
import { isSameProcess } from '../../platform/processes';
import { HAS_WRAPPER } from '../../terminals/wrapper';
import { hookCaller } from '../hooks/hook-origin';
import { HookReports } from '../hooks/hook-reports';
import { mapsTo } from '../hooks/translate';
import type { IdentitySource } from '../identity/verify';
import { idInArguments, type Manifest } from '../manifest';
import { BUSY, comparable, DIALOG, pasteTurn, visibleEnd } from '../paste-turn';
import type { AgentRequest, RequestWatcher } from '../requests';
import { StartUp } from '../start-up';
import type { AgentWatcher, TurnChannel, WatchedSession } from '../watcher';
import { findBehindWrappers, lockFolder, readPluginClaim } from './identity';

// Taking a lock changes no file, so after any activity the identity is read a few more times.
const RECHECK_DELAYS_MS = [100, 250, 750, 2_000, 5_000];
const INTERRUPT_KEYS = { 'ctrl-c': '\x03', escape: '\x1b' };
const HOOK_ADVICE = 'check that its hooks run "wheelhouse hook" as its manifest says. The log has any hook that failed';

/** An agent with another identity source may report nothing before its first turn. */
const reportsAtStart = ({ identity, hookMap }: Manifest): boolean =>
  hookMap ? mapsTo(hookMap, 'SessionStart') : identity.source === 'hooks';

/** Watches an agent by what its manifest declares. */
export class PluginWatcher implements AgentWatcher {
  readonly #hooks: HookReports;
  readonly #startUp: StartUp | undefined;
  readonly #stopWatching: (() => void) | undefined;
  /** The process that last introduced itself by a hook, and the conversation that it named. */
  #announced: { process: Incarnation; nativeId: string } | null;
  #delays: number[] = [];
  readonly #timer = new Timer('verify a session', () => {
    const next = this.#delays.shift();
    if (next !== undefined) this.#timer.start(next);
    return this.session.verify();
  });

  constructor(
    private readonly manifest: Manifest,
    protected readonly session: WatchedSession,
    adviceIfSilent = HOOK_ADVICE,
  ) {
    this.#hooks = new HookReports(session);
    this.#announced = session.binding;
    if (reportsAtStart(manifest) && !session.launch.adopted)
      this.#startUp = new StartUp(session, () => undefined, {
        hasStarted: () => this.#hooks.hasReported,
        otherwise: `It has not reported, so it gets no messages. Answer any question in its terminal, or ${adviceIfSilent}`,
      });
    const folder = lockFolder(manifest, session.launch.configHome);
    if (folder !== null) this.#stopWatching = watchFolder(folder, () => this.#recheck());
    if (manifest.identity.source !== 'hooks') this.#recheck();
  }

  readonly identity: IdentitySource = {
    findProcess: async () => {
      const { launch, terminal } = this.session;
      if (this.manifest.identity.source === 'hooks') return this.#announced?.process ?? launch.adopted;
      // Until a new process shows its prompt, its arguments may still be those of a wrapper that is about to exec.
      const starting = this.manifest.identity.source === 'arguments' && !launch.adopted;
      if (starting && !(await terminal.read()).includes(this.manifest.ready ?? '')) return null;
      return findBehindWrappers(this.manifest, launch.configHome, this.session.top, !launch.adopted && HAS_WRAPPER);
    },
    readClaim: (agent) => {
      const announced =
        this.#announced && isSameProcess(this.#announced.process, agent) ? this.#announced.nativeId : null;
      return readPluginClaim(this.manifest, this.session.launch.configHome, agent, announced);
    },
    idInArguments: (args) => idInArguments(this.manifest, args),
  };

  readonly turns: TurnChannel = {
    isTyped: true,
    obstacle: async () => {
      if (this.#startUp && !this.#hooks.hasReported) return 'It has not reported that it is ready';
      if (this.#hooks.isAsking) return DIALOG;
      if (this.#hooks.isWorking) return BUSY;
      const screen = await this.session.terminal.read();
      return screen.endsWith(this.manifest.ready ?? '\0') ? null : 'Its terminal does not show an empty prompt';
    },
    write: ({ text }, beforeFirstByte) => {
      const recipe = {
        obstacle: () => this.turns.obstacle(),
        // Agents commonly take a leading "/" or "!" as a command.
        pieces: [text.trimEnd().replace(/^(?=[/!])/, ' ')],
        hasArrived: (screen: string) => comparable(screen).endsWith(visibleEnd(text)),
        maySubmit: () => Promise.resolve(!this.#hooks.isAsking),
      };
      return this.session.typeAutomatically((send) => pasteTurn(this.session, send, recipe, beforeFirstByte));
    },
    interrupt: async () => {
      const { interrupt } = this.manifest;
      if (!interrupt)
        throw new CockpitError(
          'NOT_SUPPORTED',
          'This agent’s plugin names no key that interrupts it. Use its terminal, or close the turn.',
        );
      await this.session.typeAutomatically((send) => send({ keys: INTERRUPT_KEYS[interrupt] }));
    },
  };

  async refresh(hook?: HookCall): Promise<void> {
    const { binding, launch } = this.session;
    if (hook && hook.payload.session_id === binding?.nativeId) return;
    if (hook && this.manifest.hooks && hook.payload.hook_event_name === 'SessionStart') {
      const caller = await hookCaller(hook, binding?.process);
      const nativeId = hook.payload.session_id;
      // Once bound, only that process may announce a switch. Before, only one that knows the id that we gave out.
      const entitled = binding
        ? caller && isSameProcess(caller, binding.process)
        : nativeId === (launch.nativeId ?? nativeId);
      if (caller && entitled) this.#announced = { process: caller, nativeId };
    }
    await this.session.verify();
  }

  onHook(hook: HookCall): void {
    if (!this.manifest.hooks) throw new CockpitError('HOOK_UNBOUND', 'This agent’s manifest does not declare hooks.');
    this.#hooks.add(hook);
  }

  watchRequest(request: AgentRequest, onChange: () => void): RequestWatcher {
    return this.#hooks.watchRequest(request, onChange);
  }

  dispose(): void {
    this.#timer.dispose();
    this.#startUp?.dispose();
    this.#stopWatching?.();
  }

  #recheck(): void {
    this.#delays = [...RECHECK_DELAYS_MS];
    this.#timer.start(this.#delays.shift() ?? 0);
  }
}
