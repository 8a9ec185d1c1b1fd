import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import type { AgentAdapter } from '../../../main/agents/adapter';
import { describeRequest } from '../../../main/agents/hooks/request-detail';
import { callToRepeat } from '../../../main/agents/parked-answer';
import type { AgentRequest, Answer, Verdict } from '../../../main/agents/requests';
import type { AgentWatcher, RecordedTurn, WatchedSession } from '../../../main/agents/watcher';
import { inBackground } from '../../../main/foundation/log/log';
import type { Question } from '../../../shared/features/approvals/model';
import type { ManualTime } from './manual-time';
import type { StandInTerminal } from './stand-in-terminals';

/** A message whose work lasts until the test calls `finish`. */
export const LONG_WORK = 'make everything';

/**
 * Like the practice agent, it takes each message for a command, which it asks to run unless its mode is `auto`. It only
 * notes what it would have run. It lives in its terminal, and so keeps its turns and its request across a restart.
 */
export class StandInAgent {
  /** Whether it can show which conversation it holds. */
  isProven = true;
  /** Runs while its identity is being verified. */
  whileVerified?: () => Promise<unknown>;
  /** Runs as a stop begins, before any process is ended. */
  beforeStop?: () => Promise<unknown>;
  readonly #turns: RecordedTurn[] = [];
  readonly #verdicts = new Map<string, Verdict>();
  readonly #verdictListeners = new Set<() => void>();
  #request: AgentRequest | null = null;
  /** Null while no cockpit watches. */
  #session: WatchedSession | null = null;

  constructor(
    private readonly time: ManualTime,
    private readonly ran: string[],
  ) {}

  /** Every message that has reached it. */
  get heard(): string[] {
    return this.#turns.map(({ prompt }) => prompt!.text!);
  }

  /** Ends the turn that it is working on. */
  finish(result: Partial<RecordedTurn['result']> = {}, status: RecordedTurn['status'] = 'completed'): void {
    Object.assign(this.#turns.at(-1)!, {
      status,
      result: { message: 'Done.', tokens: null, ...result },
      updatedAt: this.time.now(),
    });
    this.#report();
  }

  /** Ends that turn with an error from the model's provider. */
  fail(error: string, failure?: RecordedTurn['failure']): void {
    Object.assign(this.#turns.at(-1)!, { error, failure });
    this.finish({ message: null }, 'failed');
  }

  watch(session: WatchedSession): AgentWatcher {
    this.#session = session;
    const nativeId = session.launch.nativeId!;
    const refresh = async () => {
      await session.verify();
      this.#report();
    };
    // The session has no watcher to verify with until this returns.
    const introduce = () => refresh().then(() => this.#ask());
    inBackground('introduce an agent', Promise.resolve().then(introduce));
    return {
      refresh,
      prepareToStop: async () => {
        await this.beforeStop?.();
        return 'own';
      },
      identity: {
        findProcess: async () => session.top,
        readClaim: async () => {
          await this.whileVerified?.();
          return this.isProven
            ? { outcome: 'verified', nativeId, source: 'hooks', text: '', followsSwitches: true }
            : { outcome: 'unconfirmed', text: 'It does not say.' };
        },
        idInArguments: () => null,
      },
      turns: {
        isTyped: false,
        obstacle: async () => null,
        write: async ({ id, text }, beforeFirstByte) => {
          beforeFirstByte();
          this.#take(id, text, session);
        },
        interrupt: async () => {
          this.#settle({ decision: null, via: null, withdrawn: true });
          this.finish({ message: null }, 'interrupted');
        },
      },
      watchRequest: ({ id }, onChange) => {
        this.#verdictListeners.add(onChange);
        return {
          verdict: async () => this.#verdicts.get(id) ?? null,
          dispose: () => this.#verdictListeners.delete(onChange),
        };
      },
      dispose: () => (this.#session = null),
    };
  }

  #take(clientId: string, text: string, { launch }: WatchedSession): void {
    const at = this.time.now();
    this.#turns.push({
      key: randomUUID(),
      prompt: { text, by: 'person', at, clientId },
      status: 'working',
      result: { message: null, tokens: null },
      updatedAt: at,
    });
    this.#report();
    // What it does with the answer to a parked request is for the test to say.
    if (callToRepeat(text) !== undefined) return;
    if (launch.mode === 'auto') return this.#run(text);
    this.request(text);
  }

  /** Asks to run a command, within the turn that it is working on. */
  request(text: string): void {
    const [at, { top, cwd }] = [this.time.now(), this.#session!];
    this.#request = {
      ...{ id: randomUUID(), channel: 'server', askedAt: at, asker: top, cwd, tool: 'Bash', input: { command: text } },
      ...{ subagent: null, callId: null, transcript: null, takes: ['reason'], grants: [] },
    };
    this.#ask();
  }

  reportLog(path: string): void {
    this.#session!.reportLog(path);
  }

  /** As when the operator changes it in the terminal. */
  switchMode(mode: string): void {
    this.#session!.report({ mode });
  }

  /** Puts questions, within the turn that it is working on, and ends that turn with the answers. */
  async askQuestions(...given: Partial<Question>[]): Promise<void> {
    const session = this.#session!;
    const questions = given.map((each, at) => ({ id: `${at}`, text: 'Which?', options: [], multiple: false, ...each }));
    const request: AgentRequest = {
      ...{ id: randomUUID(), channel: 'server', askedAt: this.time.now(), asker: session.top, cwd: session.cwd },
      ...{ tool: 'Ask', input: { questions }, subagent: null, callId: null, transcript: null, takes: [], grants: [] },
    };
    const answer = await new Promise<Answer | null>((reply) =>
      session.ask({
        request,
        detail: { kind: 'question', questions },
        channel: { closed: new AbortController().signal, reply },
      }),
    );
    if (!answer) return;
    this.#request = request;
    this.#settle({ decision: answer.decision, via: 'channel' });
    this.finish({ message: answer.answers?.join() });
  }

  /** Asks to write a file, and writes it the moment that it may. */
  async requestWrite(file_path: string, content: string): Promise<string> {
    const session = this.#session!;
    const request: AgentRequest = {
      ...{ id: randomUUID(), channel: 'server', askedAt: this.time.now(), asker: session.top, cwd: session.cwd },
      ...{
        tool: 'Write',
        input: { file_path, content },
        subagent: null,
        callId: null,
        transcript: null,
        takes: [],
        grants: [],
      },
    };
    const detail = await describeRequest(request, session.cwd);
    const answer = await new Promise<Answer | null>((reply) =>
      session.ask({ request, detail, channel: { closed: new AbortController().signal, reply } }),
    );
    if (answer?.decision === 'allow') writeFileSync(file_path, content);
    this.#request = request;
    this.#settle({ decision: answer?.decision ?? null, via: 'channel' });
    return request.id;
  }

  #ask(): void {
    const request = this.#request;
    if (!request) return;
    const command = String(request.input.command);
    const onAnswer = ({ decision }: Answer) => {
      if (this.#request !== request) return;
      this.#settle({ decision, via: 'channel' });
      if (decision === 'allow') this.#run(command);
      else this.finish({ message: 'Denied.' });
    };
    this.#session?.ask({
      request,
      detail: { kind: 'command', command, description: null, options: {} },
      channel: {
        closed: new AbortController().signal,
        // No agent acts before the reply has left.
        reply: (answer) => answer && queueMicrotask(() => onAnswer(answer)),
      },
    });
  }

  #settle(verdict: Verdict): void {
    if (this.#request) this.#verdicts.set(this.#request.id, verdict);
    this.#request = null;
    for (const listener of this.#verdictListeners) listener();
  }

  #run(command: string): void {
    this.ran.push(command);
    if (!command.startsWith(LONG_WORK)) this.finish();
  }

  #report(): void {
    const turn = this.#turns.at(-1);
    this.#session?.report({ activity: turn?.status === 'working' ? 'working' : 'idle' });
    if (turn) this.#session?.reportTurn(structuredClone(turn));
  }
}

export const standInAdapter: AgentAdapter = {
  name: 'stand-in',
  label: 'Stand-in',
  description: '',
  icon: 'terminal',
  installHint: null,
  modes: { ask: 'Asks before acting', auto: 'Runs without asking' },
  askMode: 'ask',
  markers: null,
  configHome: null,
  stopSignals: ['SIGTERM'],
  program: () => '/bin/sh',
  plan: ({ command, resume }) => ({ argv: command, nativeId: resume ?? randomUUID() }),
  watch: (session) => (session.terminal as StandInTerminal).agent.watch(session),
  conversations: {
    refuseText: () => null,
    resuming: { find: async (nativeId) => nativeId, holders: async () => [] },
  },
};
