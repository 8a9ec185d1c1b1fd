import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import type { HookPayload } from '../../../shared/features/agents/hook';
import { serial } from '../../../shared/lib/serial';
import { platform } from '../../platform/platform';

type Fields = Omit<HookPayload, 'session_id'>;

export interface HookDecision {
  behavior: 'allow' | 'deny';
  message?: string;
  updatedInput?: { command: string };
  interrupt?: boolean;
}

/** An agent's side of the public hook protocol: JSON in to `wheelhouse hook`, and a decision out. */
export class Hooks {
  readonly #inOrder = serial();

  constructor(
    private readonly launcher: string,
    private readonly common: Pick<HookPayload, 'session_id' | 'cwd' | 'permission_mode' | 'transcript_path'>,
  ) {}

  /** Returns at once: a hook that only observes must not slow the agent. */
  report(fields: Fields): void {
    void this.#inOrder(() => this.#run(fields));
  }

  /** Null when the cockpit leaves the request to the terminal, or when it is cancelled. */
  async ask(fields: Fields, cancel: AbortSignal): Promise<HookDecision | null> {
    const output = await this.#inOrder(() => (cancel.aborted ? '' : this.#run(fields, cancel)));
    if (!output.endsWith('\n')) return null;
    return (JSON.parse(output) as { hookSpecificOutput: { decision: HookDecision } }).hookSpecificOutput.decision;
  }

  #run(fields: Fields, signal?: AbortSignal): Promise<string> {
    const { command, args } = platform.shell.launcherCommand(this.launcher, ['hook']);
    // In a group of its own, a Ctrl-C in the terminal does not reach it.
    const hook = spawn(command, args, {
      detached: platform.processes.hasGroups,
      signal,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    // A hook that fails gives no decision, and the terminal's own question stands.
    hook.on('error', () => undefined).stdin.on('error', () => undefined);
    hook.stdin.end(JSON.stringify({ ...this.common, ...fields }));
    return text(hook.stdout).catch(() => '');
  }
}
