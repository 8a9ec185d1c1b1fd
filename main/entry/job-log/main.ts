// `wheelhouse job-log FILE`: shows a job's output in its pane, and keeps the end of it in a log of limited size.
import { closeSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { earlierPartOf, LOG_PART_BYTES } from '../../features/background/jobs/log';

const path = process.argv.at(-1) ?? '';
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

// A job's last words after a signal belong in the log, so this ends only with its input.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
  process.stdout.write(chunk);
  try {
    keep(chunk);
  } catch {
    // A full disk must not end the job by breaking its pipe.
  }
}
