import { isDeepStrictEqual } from 'node:util';
import { happenedAfter, isFromBeforeSetBack } from '../../foundation/clock/set-back';
import { watchFile } from '../../foundation/files/watch';
import type { AgentRequest, RequestWatcher, Verdict } from '../requests';
import { followCalls, transcriptOf } from './follow-calls';

interface Watched {
  request: AgentRequest;
  onChange(): void;
  /** Another request with the same input was open at the same time. */
  hasTwin: boolean;
}

const lookBackFor = ({ input }: AgentRequest): number => 4 * Buffer.byteLength(JSON.stringify(input));

export const recordedVerdict = async (request: AgentRequest): Promise<Verdict | null> =>
  (await followCalls(transcriptOf(request), lookBackFor(request))()).verdictOn(request);

/** What our mod asks about has an id and no dialog, so only the records with that id count. */
function watchNamedCall(request: AgentRequest, onChange: () => void): RequestWatcher {
  const path = transcriptOf(request);
  const readCalls = followCalls(path, lookBackFor(request), request.callId ?? '');
  return { verdict: async () => (await readCalls()).verdictOn(request), dispose: watchFile(path, onChange) };
}

const whatIsAsked = (request: AgentRequest): unknown => [transcriptOf(request), request.tool, request.input];

/** Follows requests in the transcript. The hook cannot tell us: it is not told of a Yes in the terminal. */
export class ClaudeRequests {
  readonly #watched = new Set<Watched>();
  /** When its last permission dialog was seen to close, by its own clock. */
  #dialogsClosedAt = 0;

  constructor(private readonly readStatus: () => Promise<void>) {}

  onDialogsClosed(at: number): void {
    if (at === this.#dialogsClosedAt) return;
    this.#dialogsClosedAt = at;
    for (const watched of this.#watched) watched.onChange();
  }

  watch(request: AgentRequest, onChange: () => void): RequestWatcher {
    if (request.channel === 'mod') return watchNamedCall(request, onChange);
    if (isFromBeforeSetBack(this.#dialogsClosedAt)) this.#dialogsClosedAt = 0;
    const own = { request, onChange, hasTwin: false };
    for (const other of this.#watched) {
      if (other.request.id !== request.id && isDeepStrictEqual(whatIsAsked(other.request), whatIsAsked(request))) {
        other.hasTwin = own.hasTwin = true;
      }
    }
    this.#watched.add(own);
    const path = transcriptOf(request);
    const readCalls = followCalls(path, lookBackFor(request));
    const stopWatching = watchFile(path, onChange);
    return {
      verdict: async (sent) => {
        const [calls] = await Promise.all([readCalls(), this.readStatus()]);
        const recorded = own.hasTwin ? calls.verdictAmongTwins(request, sent) : calls.verdictOn(request);
        // Our key is an answer in the terminal like any other.
        if (recorded) return request.channel === 'keys' && sent ? { ...recorded, via: null } : recorded;
        // The transcript lags, and says nothing of a read-only tool until it has finished.
        const closed = !request.subagent && happenedAfter(request.askedAt, this.#dialogsClosedAt);
        return closed ? { decision: null, via: null } : null;
      },
      dispose: () => {
        stopWatching();
        this.#watched.delete(own);
      },
    };
  }
}
