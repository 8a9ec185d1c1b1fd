import { EventEmitter } from 'node:events';
import type { HookCall } from '../../../shared/features/agents/hook';
import { classifyFailure } from '../api-failure';
import type { AgentRequest, RequestWatcher, Verdict } from '../requests';
import { PERMISSION_DIALOG, type WatchedSession } from '../watcher';
import { HOOK_EVENTS } from './hook-map';

const REMEMBERED_VERDICTS = 100;

/** The state, turns and verdicts of an agent that tells us everything through the public hook protocol. */
export class HookReports {
  isAsking = false;
  readonly #verdicts = new Map<string | null, Verdict>();
  readonly #emitter = new EventEmitter<{ verdict: [] }>().setMaxListeners(0);

  constructor(private readonly session: WatchedSession) {}

  /** The session's cursor is the key of the open turn, so that a Stop finds it after a restart too. */
  get isWorking(): boolean {
    return Boolean(this.session.recordsCursor);
  }

  get hasReported(): boolean {
    return this.session.recordsCursor !== null;
  }

  add({ id, startedAt, payload }: HookCall): void {
    const { session } = this;
    const { hook_event_name: event, tool_use_id: callId, behavior, permission_mode: mode } = payload;
    const result = { message: payload.last_assistant_message ?? null, tokens: null };
    const updatedAt = Math.round(startedAt);
    if (!HOOK_EVENTS.some((each) => each === event)) return;
    this.isAsking = event === 'PermissionRequest';

    if (event === 'UserPromptSubmit') {
      // Some agents have no event for a turn that is cancelled.
      const unended = session.recordsCursor;
      if (unended && unended !== id) session.reportTurn({ key: unended, status: 'interrupted', result, updatedAt });
      session.reportTurn({
        key: id,
        prompt: { text: payload.prompt ?? '', by: 'person', at: updatedAt },
        status: 'working',
        result,
        updatedAt,
      });
      session.report({ mode, activity: 'working', recordsCursor: id });
    } else if (event === 'PermissionRequest') {
      session.report({ activity: 'waiting', dialog: PERMISSION_DIALOG, expectsCard: true });
    } else if (event === 'PermissionResult') {
      session.report({ activity: 'working' });
      if (callId && behavior)
        this.#record(callId, { decision: behavior, via: payload.answered_by === 'terminal' ? 'terminal' : 'channel' });
    } else {
      const key = session.recordsCursor;
      const status =
        payload.interrupted || event === 'SessionStart' ? 'interrupted' : event === 'Stop' ? 'completed' : 'failed';
      if (key)
        session.reportTurn({
          key,
          status,
          result,
          ...(status === 'failed' && {
            error: result.message ?? undefined,
            failure: classifyFailure(result.message ?? ''),
          }),
          updatedAt,
        });
      session.report({ mode, activity: 'idle', recordsCursor: '' });
    }
  }

  watchRequest(request: AgentRequest, onChange: () => void): RequestWatcher {
    this.#emitter.on('verdict', onChange);
    return {
      verdict: () => Promise.resolve(this.#verdicts.get(request.callId) ?? null),
      dispose: () => this.#emitter.off('verdict', onChange),
    };
  }

  #record(callId: string, verdict: Verdict): void {
    this.#verdicts.set(callId, verdict);
    for (const old of [...this.#verdicts.keys()].slice(0, -REMEMBERED_VERDICTS)) this.#verdicts.delete(old);
    this.#emitter.emit('verdict');
  }
}
