// `wheelhouse job-runner`: runs a job, shows its output in its pane, and keeps the end of it in a log of limited size.
import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { closeSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { WriteStream } from 'node:tty';
import { exitFileOf, JOB_SHELL, JOB_VARIABLES } from '../../agents/job/adapter';
import { takeSettings } from '../../agents/own-program';
import { earlierPartOf, LOG_PART_BYTES } from '../../features/background/jobs/log';
import { platform } from '../../platform/platform';
import { exitCodeOf } from '../../platform/run';
import { openOutputPipe } from './output-pipe';

const { shell } = takeSettings() as { shell: string };
const { [JOB_VARIABLES.log]: path = '', [JOB_VARIABLES.command]: command = '', ...env } = process.env;
let file = openSync(path, 'w', 0o600);
let size = 0;

function keep(chunk: Buffer): void {
  if (size + chunk.length > LOG_PART_BYTES) {
    renameSync(path, earlierPartOf(path));
    closeSync(file);
    [file, size] = [openSync(path, 'w', 0o600), 0];
  }
  writeFileSync(file, chunk);
  size += chunk.length;
}

/** A full disk must not end the job. */
function tryTo(write: () => void): void {
  try {
    write();
  } catch {
    // The pane still shows the output and the exit code.
  }
}

function start(stdio: SpawnOptions['stdio']): ChildProcess {
  if (JOB_SHELL === 'cmd') return spawn(command, { shell, env, stdio });
  // In a variable, the command is in no list of processes.
  const { command: name } = JOB_VARIABLES;
  const args = ['-o', 'pipefail', '-c', `eval "unset ${name}; $${name}"`, 'bash'];
  return spawn(shell, args, { env: { ...env, [name]: command }, stdio });
}

// A job's last words after a signal belong in the log, so this ends only with its output.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGUSR1']) process.on(signal, () => undefined);
const pane = new WriteStream(platform.shell.terminalStreams()[1]).on('error', () => undefined);
const { reader, writer } = await openOutputPipe(`${path}.pipe`);
start(['ignore', writer.fd, writer.fd]).on('exit', (code, signal) => {
  process.exitCode = exitCodeOf(code, signal);
  // Beside the log, it outlasts tmux too.
  tryTo(() => writeFileSync(exitFileOf(path), `${process.exitCode}\n`));
});
await writer.close();
for await (const chunk of reader as AsyncIterable<Buffer>) {
  pane.write(chunk);
  tryTo(() => keep(chunk));
}
