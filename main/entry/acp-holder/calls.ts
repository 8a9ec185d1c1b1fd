import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { RequestPermissionRequest, RequestPermissionResponse, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { ToolCall } from '../../../shared/features/transcripts/model';
import { readContent } from '../../agents/acp/content';
import type { HeldRequest, RequestState } from '../../agents/acp/holder-protocol';
import type { Journal } from './journal';

const REMEMBERED_REQUESTS = 200;
const INPUT_WAIT_MS = 3_000;

export const CANCELLED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };

interface Request extends RequestState {
  callId: string;
  /** Null once it is no longer open. */
  waiting: { held: HeldRequest; respond: (response: RequestPermissionResponse) => void } | null;
}

const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** OpenCode announces a command with only the session's folder. Its request has only the command. */
const lacksInput = (call?: ToolCallUpdate): boolean =>
  call?.kind === 'execute' && isObject(call.rawInput) && 'cwd' in call.rawInput && !('command' in call.rawInput);

/** Copilot's title for a command is the model's description, which does not say what ran. */
function withCommand(title: string, { kind, rawInput }: ToolCallUpdate): string {
  const command = kind === 'execute' && isObject(rawInput) && 'command' in rawInput && rawInput.command;
  return typeof command === 'string' && !title.includes(command) ? command : title;
}

/** The tool calls of the current turn, and the permission requests about them. A request takes one answer. */
export class Calls {
  readonly #calls = new Map<string, ToolCallUpdate>();
  readonly #updates = new EventEmitter();
  /** Calls whose diff was asked about. The one that comes with the result can be a mere fragment. */
  readonly #diffShown = new Set<string>();
  #requests: Request[] = [];

  constructor(private readonly journal: Journal) {}

  get requests(): RequestState[] {
    return this.#requests.map(({ id, state, decision }) => ({ id, state, decision }));
  }

  held(id: string): HeldRequest | null {
    return this.#requests.find((each) => each.id === id)?.waiting?.held ?? null;
  }

  /** An update brings only some fields, and the first may not even have the command. */
  update(update: ToolCallUpdate): ToolCallUpdate {
    const id = update.toolCallId;
    const known = this.#calls.get(id);
    const changed = Object.entries(update).filter(
      ([name, value]) => value != null && !isDeepStrictEqual(value, known?.[name as keyof ToolCallUpdate]),
    );
    const changes: Partial<ToolCallUpdate> = Object.fromEntries(changed);
    const call = { ...known, ...changes, toolCallId: id };
    if (isObject(known?.rawInput) && isObject(changes.rawInput))
      call.rawInput = { ...known.rawInput, ...changes.rawInput };
    this.#calls.set(id, call);
    this.#updates.emit(`call ${id}`);

    const isOver = call.status === 'completed' || call.status === 'failed';
    for (const request of this.#requests.filter(({ callId }) => callId === id)) this.#onHeardOf(request, isOver);
    const { files = [], text } = changes.content ? readContent(changes.content) : {};
    const { title, kind, status } = changes;
    // A finished edit comes with a message in place of its diff, and the diff is worth more.
    this.#record({
      id,
      title: title ? withCommand(title, call) : undefined,
      kind: kind ?? undefined,
      status: status ?? undefined,
      output: text,
      ...(files.length > 0 && !this.#diffShown.has(id) && { files }),
    });
    return call;
  }

  /** The update that says where a command runs can come just after the request. */
  async untilInputKnown(id: string): Promise<void> {
    const signal = AbortSignal.timeout(INPUT_WAIT_MS);
    while (lacksInput(this.#calls.get(id)) && !signal.aborted)
      await once(this.#updates, `call ${id}`, { signal }).catch(() => undefined);
  }

  ask({ toolCall, options }: RequestPermissionRequest, cancelled: AbortSignal): Promise<RequestPermissionResponse> {
    const known = this.#calls.get(toolCall.toolCallId);
    const before = { callKind: known?.kind, inputUnknown: lacksInput(known) };
    const held = { askedAt: Date.now(), ...before, toolCall: this.update(toolCall), options };
    if (readContent(toolCall.content ?? []).files.length > 0) this.#diffShown.add(toolCall.toolCallId);
    return new Promise((respond) => {
      const callId = toolCall.toolCallId;
      const request: Request = { id: randomUUID(), callId, state: 'open', decision: null, waiting: { held, respond } };
      const forgettable = this.#requests.length - REMEMBERED_REQUESTS;
      this.#requests = [...this.#requests.filter(({ waiting }, index) => waiting || index >= forgettable), request];
      cancelled.addEventListener('abort', () => this.#withdraw(request));
      this.#record({ id: callId, permission: 'asked' });
    });
  }

  /** False when that request is not open. */
  answer(id: string, optionId: string | null): boolean {
    const request = this.#requests.find((each) => each.id === id);
    if (!request?.waiting) return false;
    const { held, respond } = request.waiting;
    const option = held.options.find((each) => each.optionId === optionId);
    const decision = option?.kind.startsWith('allow') ? 'allow' : 'deny';
    Object.assign(request, { state: 'answered', decision, waiting: null });
    this.#record({ id: request.callId, permission: decision });
    respond(option ? { outcome: { outcome: 'selected', optionId: option.optionId } } : CANCELLED);
    return true;
  }

  withdrawAll(): void {
    for (const request of this.#requests) this.#withdraw(request);
  }

  endTurn(): void {
    for (const request of this.#requests) this.#onHeardOf(request, true);
    this.#calls.clear();
    this.#diffShown.clear();
  }

  #onHeardOf(request: Request, isOver: boolean): void {
    if (request.state === 'answered') request.state = 'seen';
    if (isOver) this.#withdraw(request);
  }

  #withdraw(request: Request): void {
    if (!request.waiting) return;
    request.waiting.respond(CANCELLED);
    Object.assign(request, { state: 'withdrawn', waiting: null });
    this.#record({ id: request.callId, permission: 'withdrawn' });
  }

  #record(call: ToolCall): void {
    this.journal.add({ type: 'tool', call });
  }
}
