import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { AgentOption, type Entry } from '../../../shared/features/transcripts/model';
import { coalesced } from '../../../shared/lib/serial';
import { inBackground, log } from '../../foundation/log/log';
import { incarnationOf } from '../../platform/processes';
import type { IdentitySource } from '../identity/verify';
import { BUSY } from '../paste-turn';
import { WITHDRAWN, type AgentRequest, type RequestWatcher } from '../requests';
import { TurnLog } from '../turn-log';
import type { AgentWatcher, CommandChannel, OptionChannel, TurnChannel, WatchedSession } from '../watcher';
import { callHolder } from './call-holder';
import { HeldRequest, HolderState, type HolderCall } from './holder-protocol';
import { describeRequest, grantsIn, optionFor, redescriber } from './request-detail';
import { TranscriptReader } from './transcript-reader';

const STREAMED: Entry['type'][] = ['message', 'thought', 'usage', 'plan'];
/** Copilot's option `allow_all` overrides its mode, so it is reported as one. */
export const ALLOW_ALL_MODE = 'allow-all';

/** Watches an ACP agent through its holder, which is asked for the state whenever the transcript shows a change. */
export class AcpWatcher implements AgentWatcher {
  readonly #log: TurnLog<TranscriptReader>;
  readonly #asked = new Set<string>();
  readonly #listeners = new Set<() => void>();

  constructor(private readonly session: WatchedSession) {
    const reader = new TranscriptReader((entry) => this.#onEntry(entry));
    this.#log = new TurnLog(session.launch.transcript ?? '', reader, session);
    inBackground('read an agent’s state', this.refresh());
  }

  readonly identity: IdentitySource = {
    findProcess: async () => {
      const state = await this.#readState();
      return state?.nativeId ? incarnationOf(state.pid) : null;
    },
    readClaim: async ({ pid }) => {
      const state = await this.#readState();
      if (!state?.nativeId || state.pid !== pid)
        return { outcome: 'unconfirmed', text: 'The process that holds the agent does not answer for it.' };
      const text = 'It named this conversation over ACP, on a connection that only its holder has.';
      return { outcome: 'verified', nativeId: state.nativeId, source: 'acp', text, followsSwitches: true };
    },
    idInArguments: () => null,
  };

  readonly turns: TurnChannel = {
    isTyped: false,
    obstacle: async () => ((await this.#call({ type: 'state' }, HolderState)).turnId === null ? null : BUSY),
    write: async ({ id: turnId, text, images = [] }, beforeFirstByte) => {
      const blind = images.length > 0 && !(await this.#call({ type: 'state' }, HolderState)).takesImages;
      // An agent that takes no images can still open them as files.
      const message = blind ? { text: [text, ...images].join('\n'), images: [] } : { text, images };
      beforeFirstByte();
      await this.#call(
        { type: 'prompt', nativeId: this.session.binding?.nativeId ?? '', turnId, ...message },
        z.unknown(),
      );
    },
    interrupt: async ({ key: turnId }) => void (await this.#call({ type: 'cancel', turnId }, z.unknown())),
  };

  readonly commands: CommandChannel = {
    list: async () => (await this.#call({ type: 'state' }, HolderState)).commands,
    // In ACP a command is a prompt like any other.
    run: (text) => this.turns.write({ id: randomUUID(), text }, () => undefined),
  };

  readonly options: OptionChannel = {
    list: async () => (await this.#call({ type: 'state' }, HolderState)).options,
    set: (id, value) => this.#call({ type: 'set-option', id, value }, z.array(AgentOption)),
  };

  readonly refresh = coalesced(async () => {
    const { session } = this;
    await this.#log.catchUp();
    const state = await this.#readState();
    if (!state?.nativeId) return;
    if (!session.binding) await session.verify();
    const model = state.options.find(({ id }) => id === 'model')?.value;
    const allowsAll = state.options.some(({ id, value }) => id === 'allow_all' && value === 'on');
    session.report({
      activity: state.turnId === null ? 'idle' : 'working',
      mode: allowsAll ? ALLOW_ALL_MODE : state.options.find(({ isMode }) => isMode)?.value,
      meters: model ? { model } : undefined,
    });
    for (const { id } of state.requests.filter((each) => each.state === 'open')) await this.#ask(id);
    for (const id of this.#asked) if (!state.requests.some((each) => each.id === id)) this.#asked.delete(id);
    for (const listener of this.#listeners) listener();
  });

  watchRequest({ id }: AgentRequest, onChange: () => void): RequestWatcher {
    this.#listeners.add(onChange);
    return {
      verdict: async () => {
        const request = (await this.#readState())?.requests.find((each) => each.id === id);
        if (request?.state === 'withdrawn') return WITHDRAWN;
        return request?.state === 'seen' ? { decision: request.decision, via: 'channel' } : null;
      },
      dispose: () => this.#listeners.delete(onChange),
    };
  }

  dispose(): void {
    this.#log.dispose();
  }

  #call<Value>(call: HolderCall, schema: z.ZodType<Value>): Promise<Value> {
    return callHolder(this.session.launch.socket ?? '', call, schema);
  }

  #readState(): Promise<HolderState | null> {
    return this.#call({ type: 'state' }, HolderState).catch(() => null);
  }

  #onEntry(entry: Entry): void {
    if (entry.type === 'title') this.session.report({ title: { text: entry.text, source: 'agent' } });
    // The agent's own words come after a colon, and must not outlast its session in the log.
    if (entry.type === 'notice' && entry.level === 'error') log.warn({ agent: 'acp' }, entry.text.split(': ')[0]);
    if (!STREAMED.includes(entry.type)) inBackground('read an agent’s state', this.refresh());
  }

  async #ask(id: string): Promise<void> {
    const { binding } = this.session;
    const held = this.#asked.has(id) ? null : await this.#call({ type: 'request', id }, HeldRequest.nullable());
    if (!held || !binding) return;
    this.#asked.add(id);
    const { detail, cwd } = describeRequest(held, this.session.cwd);
    const { askedAt, toolCall } = held;
    const request: AgentRequest = {
      id,
      channel: 'acp',
      askedAt,
      asker: binding.process,
      tool: toolCall.kind ?? 'other',
      input: toolCall,
      cwd,
      subagent: null,
      callId: toolCall.toolCallId,
      transcript: null,
      takes: ['stop'],
      grants: grantsIn(held),
    };
    this.session.ask({
      request,
      detail,
      redescribe: redescriber(held, detail),
      channel: {
        closed: new AbortController().signal,
        check: (answer) => void optionFor(held, answer),
        reply: (answer) => {
          if (!answer) return;
          const call = { type: 'answer', id, optionId: optionFor(held, answer), stop: answer.stop } as const;
          inBackground('answer a request', this.#call(call, z.unknown()));
        },
      },
    });
  }
}
