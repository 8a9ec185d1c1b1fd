import { basename, dirname, join } from 'node:path';
import { parseJson, watchFolder } from '../../system/files';
import { LineTail } from '../../system/line-tail';
import { coalesced } from '../../system/serial';
import type { AgentRequest, RequestWatcher } from '../adapter';
import { CallRecord, MENTIONS_A_CALL, ToolCalls } from './tool-calls';

// The call is among the last records, since the agent waits for it.
const LOOK_BACK_BYTES = 1024 * 1024;

function transcriptOf({ transcript, subagent }: AgentRequest): string | null {
  if (!transcript || !subagent) return transcript;
  return join(transcript.replace(/\.jsonl$/, ''), 'subagents', `agent-${subagent.id}.jsonl`);
}

/** Follows one request in the transcript. The hook cannot tell us: it is not told of a Yes in the terminal. */
export function watchTranscript(request: AgentRequest, onChange: () => void): RequestWatcher {
  const path = transcriptOf(request);
  if (!path) return { verdict: () => Promise.resolve(null), dispose: () => undefined };
  const tail = new LineTail(path, LOOK_BACK_BYTES + 4 * Buffer.byteLength(JSON.stringify(request.input)));
  const calls = new ToolCalls();
  const catchUp = coalesced(async () => {
    for (const line of await tail.read()) {
      const record = MENTIONS_A_CALL.test(line) ? parseJson(line, CallRecord) : null;
      if (record) calls.add(record);
    }
  });
  return {
    verdict: () => catchUp().then(() => calls.verdictOn(request)),
    dispose: watchFolder(dirname(path), (name) => (name === null || name === basename(path)) && onChange()),
  };
}
