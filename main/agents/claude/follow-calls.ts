import { join } from 'node:path';
import { coalesced } from '../../../shared/lib/serial';
import { parseJson } from '../../foundation/files/files';
import { LineTail } from '../../foundation/files/line-tail';
import type { AgentRequest } from '../requests';
import { subagentsFolder } from './subagents';
import { CallRecord, MENTIONS_A_CALL, ToolCalls } from './tool-calls';

// A pending call is among the last records, since the agent waits for it.
const LOOK_BACK_BYTES = 1024 * 1024;

export function transcriptOf({ transcript, subagent }: AgentRequest): string {
  if (!transcript || !subagent) return transcript ?? '';
  return join(subagentsFolder(transcript), `agent-${subagent.id}.jsonl`);
}

/** Returns a function that gives the tool calls at the end of a transcript, as they stand; or only the one named. */
export function followCalls(path: string, extraBytes = 0, callId = ''): () => Promise<ToolCalls> {
  const tail = new LineTail(path, { lookBack: LOOK_BACK_BYTES + extraBytes });
  const calls = new ToolCalls();
  const catchUp = coalesced(() =>
    tail.read((line) => {
      const record = line.includes(callId) && MENTIONS_A_CALL.test(line) ? parseJson(line, CallRecord) : null;
      if (record) calls.add(record);
    }),
  );
  return () => catchUp().then(() => calls);
}
