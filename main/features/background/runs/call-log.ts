import type { SessionId } from '../../../../shared/contract/ids';
import { CALL_EVENTS } from '../../../../shared/features/background/model';
import { callState, type CallState } from '../../../../shared/features/transcripts/calls';
import { Conversation } from '../../../../shared/features/transcripts/conversation';
import type { ToolCall } from '../../../../shared/features/transcripts/model';
import { serial } from '../../../../shared/lib/serial';
import { oneLine } from '../../../../shared/lib/text';
import type { Source } from '../../transcripts/sources';

const TEXT_LENGTH = 300;

const OUTCOMES: Partial<Record<CallState, string>> = {
  done: CALL_EVENTS.done,
  failed: CALL_EVENTS.failed,
  denied: CALL_EVENTS.denied,
};

/** A call, as a run's events tell of it. */
export interface LoggedCall {
  /** Its place in the transcript, which is the same after a restart. */
  key: string;
  call: ToolCall;
  /** When its turn began. */
  since: number;
  text: string;
  /** The kind of the event that ends it. Undefined while its effect is not known. */
  outcome: string | undefined;
}

function describe({ kind, title = 'A call' }: ToolCall, thread: string): string {
  const label = kind === undefined || kind === 'other' ? '' : `${kind}: `;
  return oneLine(`${thread && '(subagent) '}${label}${title}`, TEXT_LENGTH);
}

/** The calls in one session's transcript, its subagents' included. Each read takes only what is new. */
export class CallLog {
  readonly #threads = new Map([['', { conversation: new Conversation(), end: 0 }]]);
  readonly #inOrder = serial();

  constructor(
    private readonly sessionId: SessionId,
    private readonly sourceOf: (id: SessionId, thread?: string) => Promise<Source>,
  ) {}

  read(): Promise<LoggedCall[]> {
    return this.#inOrder(async () => {
      const calls: LoggedCall[] = [];
      // The loop also visits the threads that it adds.
      for (const [name, thread] of this.#threads) {
        const source = await this.sourceOf(this.sessionId, name || undefined);
        for (let isLast = false; !isLast;) {
          const page = await source.after(thread.end);
          thread.conversation.add(page.entries);
          ({ end: thread.end, isLast } = page);
        }
        for (const { call, key, since } of thread.conversation.items.filter((item) => item.type === 'tool')) {
          const outcome = call.permission === 'withdrawn' ? CALL_EVENTS.notRun : OUTCOMES[callState(call, 'over')];
          calls.push({ key: `${name}/${key}`, call, since, text: describe(call, name), outcome });
          if (call.subagent && !this.#threads.has(call.subagent))
            this.#threads.set(call.subagent, { conversation: new Conversation(), end: 0 });
        }
      }
      return calls;
    });
  }
}
