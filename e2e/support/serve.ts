import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { connectToCockpit } from '../../main/foundation/api/connect';
import { dataFolder } from '../../main/foundation/files/data-folder';
import { CLI, type Sandbox } from './sandbox';

/** Starts `wheelhouse serve` in a process group of its own, and connects to it as the operator. `through` is a command that runs it. */
export async function serve(sandbox: Sandbox, through: string[] = []) {
  const [program, ...args] = [...through, process.execPath, CLI, 'serve', '--json'];
  const server = spawn(program, args, {
    env: sandbox.env,
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), exited]);
  const status = JSON.parse(line);
  if (!status?.url) throw new Error(`wheelhouse serve did not start: ${line}`);
  const { client } = await connectToCockpit(dataFolder(sandbox.env));

  return {
    url: status.url as string,
    pid: server.pid!,
    client,
    call: client.call.bind(client),
    async stop(signal: NodeJS.Signals = 'SIGTERM', { wholeGroup = false } = {}) {
      if (server.exitCode === null && server.signalCode === null)
        process.kill(server.pid! * (wholeGroup ? -1 : 1), signal);
      await exited;
    },
  };
}

export type Served = Awaited<ReturnType<typeof serve>>;
