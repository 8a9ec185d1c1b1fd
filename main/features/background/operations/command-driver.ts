import { execFile } from 'node:child_process';
import { expandHome } from '../../../foundation/files/files';
import { commandLine } from '../../../platform/command-line';
import type { Environment } from '../../../platform/run';
import { MAX_REPLY_BYTES, REPLY_TOO_LARGE, type Adapter, type Driver } from './adapter';

/** Each step is a program that reads JSON on standard input and prints JSON. No input becomes an argument. */
export function commandDriver(steps: NonNullable<Adapter['command']>, cwd: string, env: Environment): Driver {
  return {
    close: () => Promise.resolve(),
    async call(step, input, signal) {
      const [program = '', ...words] = steps[step];
      const output = await new Promise<string>((resolve, reject) => {
        const { command, args, ...quoting } = commandLine(expandHome(program), words, { cwd, env });
        const options = {
          ...quoting,
          cwd,
          env,
          signal,
          maxBuffer: MAX_REPLY_BYTES,
          killSignal: 'SIGKILL' as const,
          windowsHide: true,
        };
        const child = execFile(command, args, options, (error, stdout, stderr) => {
          if (error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') reject(new Error(REPLY_TOO_LARGE));
          else if (error)
            reject(
              new Error(`${program} ended with ${error.signal ?? error.code}. ${stderr.trim().slice(-500)}`.trim()),
            );
          else resolve(stdout);
        });
        child.stdin?.on('error', () => undefined).end(`${JSON.stringify(input)}\n`);
      });
      return JSON.parse(output.trim() || 'null') as unknown;
    },
  };
}
