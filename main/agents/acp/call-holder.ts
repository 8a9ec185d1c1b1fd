import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import type * as z from 'zod';
import { CockpitError } from '../../../shared/protocol/errors';
import { dial } from '../../foundation/api/named-pipe';
import { parseJson } from '../../foundation/files/files';
import { HolderReply, type HolderCall } from './holder-protocol';

const TIMEOUT_MS = 15_000;

export async function callHolder<Value>(socket: string, call: HolderCall, schema: z.ZodType<Value>): Promise<Value> {
  const connection = await dial(socket).catch(() => null);
  connection?.write(`${JSON.stringify(call)}\n`);
  const answer = connection && text(addAbortSignal(AbortSignal.timeout(TIMEOUT_MS), connection));
  const reply = parseJson((await answer?.catch(() => '')) ?? '', HolderReply);
  if (!reply)
    throw new CockpitError(
      'AGENT_NOT_READY',
      'The process that runs this agent does not answer. If that lasts, stop the session and resume it.',
    );
  if (reply.error !== undefined) throw new CockpitError('AGENT_FAILED', reply.error);
  return schema.parse(reply.value);
}
