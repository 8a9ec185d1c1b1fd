import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { setImmediate as nextTurnOfLoop } from 'node:timers/promises';
import {
  client,
  methods,
  type ClientConnection,
  type ContentBlock,
  type PromptResponse,
  type SessionNotification,
  type Stream,
} from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { AgentOption, Entry } from '../../../shared/features/transcripts/model';
import type { HolderCall, HolderSettings, HolderState } from '../../agents/acp/holder-protocol';
import { Calls, CANCELLED } from './calls';
import { describeFailure, needsLogin } from './failure';
import { shakeHands } from './handshake';
import type { Journal } from './journal';
import { Options } from './options';

type End = Omit<Extract<Entry, { type: 'end' }>, 'type' | 'at'>;

const STOPPED_SHORT: Record<string, string> = {
  max_tokens: 'The model reached its token limit',
  max_turn_requests: 'The agent reached its limit of model requests',
  refusal: 'The model refused to go on',
};
// Gemini CLI confirms a change of mode in a message of its own.
const MODE_ECHO = /^\[MODE_UPDATE\] \w+$/;

const Usage = z.object({
  usage: z.object({ inputTokens: z.number(), outputTokens: z.number(), cachedReadTokens: z.number().nullish() }),
});

function endOf(response: PromptResponse): End {
  const usage = Usage.safeParse(response).data?.usage;
  const cached = usage?.cachedReadTokens ?? 0;
  const tokens = usage ? { input: usage.inputTokens + cached, cached, output: usage.outputTokens } : null;
  const { stopReason } = response;
  if (stopReason === 'end_turn') return { status: 'completed', tokens };
  if (stopReason === 'cancelled') return { status: 'interrupted', tokens };
  return { status: 'failed', error: STOPPED_SHORT[stopReason] ?? 'The agent did not say why its turn ended', tokens };
}

async function readImage(path: string): Promise<Extract<ContentBlock, { type: 'image' }>> {
  const mimeType = `image/${extname(path).slice(1).toLowerCase().replace('jpg', 'jpeg')}`;
  return { type: 'image', mimeType, data: await readFile(path, 'base64') };
}

/** The client's side of one ACP conversation. It keeps one prompt in flight, since a second may cancel the first. */
export class Conversation {
  readonly calls: Calls;
  readonly connection: ClientConnection;
  readonly #options: Options;
  #nativeId: string | null = null;
  #turn: { id: string; cancelled: boolean; error?: string } | null = null;
  #errorPrefix: string | undefined;
  /** What comes before this process's first prompt is a replay of what the transcript already has. */
  #hasPrompted = false;
  #hasReplayed = false;
  #takesImages = false;
  #commands: HolderState['commands'] = [];

  constructor(
    stream: Stream,
    private readonly journal: Journal,
    private readonly giveUp: (error: unknown) => void,
  ) {
    this.calls = new Calls(journal);
    this.#options = new Options(journal);
    this.connection = client({ name: 'wheelhouse' })
      .onNotification(methods.client.session.update, ({ params }) => this.#onUpdate(params))
      .onRequest(methods.client.session.requestPermission, async ({ params, signal }) => {
        if (params.sessionId === this.#nativeId) {
          const turn = this.#turn;
          await this.calls.untilInputKnown(params.toolCall.toolCallId);
          return turn?.cancelled || turn !== this.#turn || signal.aborted ? CANCELLED : this.calls.ask(params, signal);
        }
        journal.add({ type: 'notice', level: 'error', text: 'A request for another conversation was refused.' });
        return CANCELLED;
      })
      .connect(stream);
  }

  get state(): Omit<HolderState, 'pid'> {
    const turnId = this.#turn?.id ?? null;
    return {
      nativeId: this.#nativeId,
      turnId,
      options: this.#options.list,
      commands: this.#commands,
      takesImages: this.#takesImages,
      requests: this.calls.requests,
    };
  }

  async start(settings: HolderSettings): Promise<void> {
    const { journal, connection } = this;
    this.#errorPrefix = settings.errorPrefix;
    const hasReplayed = (): boolean => this.#hasReplayed;
    const ready = await shakeHands({
      agent: connection.agent,
      settings,
      options: this.#options,
      journal,
      hasReplayed,
    });
    [this.#nativeId, this.#takesImages] = [ready.sessionId, ready.takesImages];
    if (settings.caution) journal.add({ type: 'notice', level: 'info', text: settings.caution });
    // Any entry makes the cockpit ask for the state, which now says that it is ready.
    this.#options.announce();
  }

  async prompt({ nativeId: sessionId, turnId, text, images }: Extract<HolderCall, { type: 'prompt' }>): Promise<void> {
    const pictures = await Promise.all(images.map(readImage));
    if (sessionId !== this.#nativeId) throw new Error('It holds another conversation');
    if (this.#turn) throw new Error('It is working on another turn');
    this.#turn = { id: turnId, cancelled: false };
    this.#hasPrompted = true;
    this.journal.add({ type: 'prompt', turnId, text, at: Date.now() });
    for (const { mimeType, data } of pictures) this.journal.add({ type: 'image', mediaType: mimeType, data });
    void this.#runTurn(sessionId, [{ type: 'text', text }, ...pictures]);
  }

  /** Without an id it cancels whichever turn runs. */
  async cancel(turnId = this.#turn?.id): Promise<void> {
    if (!this.#turn || this.#turn.id !== turnId) return;
    this.#turn.cancelled = true;
    await this.connection.agent.notify(methods.agent.session.cancel, { sessionId: this.#nativeId ?? '' });
    this.calls.withdrawAll();
  }

  async setOption(id: string, value: string): Promise<AgentOption[]> {
    if (this.#nativeId === null) throw new Error('It has not finished starting');
    await this.#options.set(this.connection.agent, this.#nativeId, id, value);
    return this.#options.list;
  }

  async #runTurn(sessionId: string, prompt: ContentBlock[]): Promise<void> {
    let failure: unknown;
    const end = await this.connection.agent
      .request(methods.agent.session.prompt, { sessionId, prompt })
      .then(endOf)
      .catch((error: unknown): End => ({ status: 'failed', error: describeFailure((failure = error)), tokens: null }));
    await nextTurnOfLoop();
    const error = this.#turn?.error;
    if (error !== undefined) Object.assign(end, { status: 'failed', error });
    // Agents answer a cancel with an error, or with a plain end when a denial came with it.
    const outcome = this.#turn?.cancelled ? { status: 'interrupted' as const, tokens: end.tokens } : end;
    this.#turn = null;
    this.calls.endTurn();
    this.journal.add({ type: 'end', ...outcome, at: Date.now() });
    if (needsLogin(failure)) this.giveUp(failure);
  }

  #onUpdate({ sessionId, update }: SessionNotification): void {
    const { journal } = this;
    if (this.#nativeId !== null && sessionId !== this.#nativeId) return;
    const kind = update.sessionUpdate;
    if (kind === 'current_mode_update') return this.#options.onModeChanged(update.currentModeId);
    if (kind === 'config_option_update') return this.#options.take(update);
    if (kind === 'available_commands_update')
      return void (this.#commands = update.availableCommands.map(({ name, description }) => ({ name, description })));
    if (kind === 'usage_update') {
      const { used, size, cost } = update;
      return journal.add({ type: 'usage', used, size, cost: (cost?.currency === 'USD' && cost.amount) || undefined });
    }
    if (!this.#hasPrompted) return void (this.#hasReplayed ||= /_chunk$|^tool_call/.test(kind));

    if (kind === 'tool_call' || kind === 'tool_call_update') return void this.calls.update(update);
    if (kind === 'session_info_update' && update.title) return journal.add({ type: 'title', text: update.title });
    if (kind === 'plan')
      return journal.add({
        type: 'plan',
        steps: update.entries.map(({ content, status }) => ({ text: content, status })),
      });
    if (kind !== 'agent_message_chunk' && kind !== 'agent_thought_chunk') return;
    if (update.content.type === 'image')
      return journal.add({ type: 'image', mediaType: update.content.mimeType, data: update.content.data });
    const text = update.content.type === 'text' ? update.content.text : `(${update.content.type.replace('_', ' ')})`;
    const type = kind === 'agent_message_chunk' ? 'message' : 'thought';
    const prefix = type === 'message' && this.#errorPrefix;
    if (this.#turn) this.#turn.error = prefix && text.startsWith(prefix) ? text.slice(prefix.length) : undefined;
    if (text && !MODE_ECHO.test(text)) journal.add({ type, text, messageId: update.messageId ?? undefined });
  }
}
