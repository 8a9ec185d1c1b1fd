import type { Decision } from '../../../shared/features/approvals/model';
import { sha256 } from '../../foundation/crypto/secrets';
import { keyChannel } from '../key-channel';
import { comparable } from '../paste-turn';
import type { AgentRequest, RequestWatcher } from '../requests';
import type { WatchedSession } from '../watcher';
import type { OpenCommand } from './open-commands';
import type { RolloutReader } from './rollout-reader';
import { commandDialog, showsDialog } from './screen';

export const EXEC = 'exec_command';

/** The arguments that change neither what runs nor, once it is allowed, with which rights. */
const PLAIN_ARGUMENTS =
  /^(cmd|workdir|justification|sandbox_permissions|prefix_rule|yield_time_ms|max_output_tokens|tty|login)$/;

/** Makes cards of the command dialogs of a Codex that has no server. Each is answered with one key. */
export class CodexKeyRequests {
  readonly #listeners = new Set<() => void>();
  #askedAbout: string | undefined;

  constructor(
    private readonly session: WatchedSession,
    private readonly records: () => Promise<RolloutReader | undefined>,
  ) {}

  onChange(): void {
    for (const listener of this.#listeners) listener();
  }

  /** False if the dialog on the screen is not, or not yet, one that can be a card. */
  async ask(): Promise<boolean> {
    const { session } = this;
    const { call } = (await this.#shown()) ?? {};
    if (!call || !session.binding) return false;
    if (call.id === this.#askedAbout) return true;
    this.#askedAbout = call.id;
    const { cmd: command, justification } = call.input;
    const options = Object.entries(call.input).filter(([name, value]) => value && !PLAIN_ARGUMENTS.test(name));
    session.ask({
      request: {
        id: sha256(JSON.stringify([session.binding.process, session.startedAt, call.id])).slice(0, 32),
        ...{ channel: 'keys', askedAt: Date.now(), asker: session.binding.process },
        ...{ tool: EXEC, input: call.input, cwd: call.cwd, callId: call.id },
        ...{ subagent: null, transcript: null, takes: [], grants: [] },
      },
      detail: { kind: 'command', command, description: justification ?? null, options: Object.fromEntries(options) },
      channel: keyChannel(session, 'request', async () => {
        const now = await this.#shown();
        return now?.call.id === call.id ? now.keys : null;
      }),
    });
    return true;
  }

  watch({ callId }: AgentRequest, onChange: () => void): RequestWatcher {
    this.#listeners.add(onChange);
    return {
      verdict: async (sent) => {
        const isAsking = await showsDialog(this.session.terminal);
        const shown = isAsking ? await this.#shown() : null;
        const reader = await this.records();
        const recorded = reader?.decisions.get(callId ?? '');
        if (recorded) return { decision: recorded, via: null };
        // "No" ends the turn, and records nothing about the call.
        if (reader && !reader.isBusy) return { decision: 'deny', via: null };
        if (!reader || (isAsking && (!shown || shown.call.id === callId))) return null;
        // A command is recorded only when it has finished.
        return { decision: sent?.decision ?? null, via: null };
      },
      dispose: () => this.#listeners.delete(onChange),
    };
  }

  /** The one open call that the dialog on the screen is about, if the two agree. */
  async #shown(): Promise<{ call: OpenCommand; keys: Record<Decision, string> } | null> {
    const open = [...((await this.records())?.openCommands.values() ?? [])];
    const dialog = (await showsDialog(this.session.terminal))
      ? commandDialog(await this.session.terminal.read())
      : null;
    const [call, ...others] = open.filter(
      ({ input }) => dialog && comparable(input.cmd) === comparable(dialog.command),
    );
    return dialog && call && others.length === 0 ? { call, keys: dialog.keys } : null;
  }
}
