import { resolve } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../foundation/files/files';

const CallLine = z.object({
  payload: z.object({
    type: z.literal('function_call'),
    name: z.literal('exec_command'),
    call_id: z.string(),
    arguments: z.string(),
  }),
});
const Arguments = z.looseObject({
  cmd: z.string(),
  workdir: z.string().nullish(),
  justification: z.string().nullish(),
});

export interface OpenCommand {
  id: string;
  cwd: string;
  input: z.infer<typeof Arguments>;
}

/** The commands in a rollout file that have no output yet. One of them is what an approval dialog is about. */
export class OpenCommands extends Map<string, OpenCommand> {
  /** `cwd` is the turn's. */
  read(line: string, cwd: string | undefined): void {
    // An output can be very long, so it is not parsed.
    if (line.includes('"type":"function_call_output"')) this.delete(/"call_id":"([^"]+)"/.exec(line)?.[1] ?? '');
    const call = line.includes('"name":"exec_command"') ? parseJson(line, CallLine)?.payload : undefined;
    const input = call && parseJson(call.arguments, Arguments);
    if (input && cwd) this.set(call.call_id, { id: call.call_id, cwd: resolve(cwd, input.workdir ?? ''), input });
  }
}
