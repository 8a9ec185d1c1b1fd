import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { FolderHere, naming, NoInput, textField } from '../../contract/fields';
import { RecordId } from '../../contract/ids';
import { list } from '../../contract/print';
import { oneLine } from '../../lib/text';
import { MAX_COMMAND_LENGTH } from '../approvals/commands';
import { newestFirst, OWN } from './common';
import { Job, JobWithOutput } from './model';
import { showJob } from './print';
import { jobWord } from './text';

export const DEFAULT_WAIT_SECONDS = 30;

const OneJob = z.strictObject({ job: naming('job', 'The job’s id') });

export const jobCommands = {
  'job.start': defineCommand({
    summary:
      'Run a shell command in a terminal of its own, which outlives the app. An agent’s needs permission first. Then use job wait.',
    // Its variables differ from one shell to the next.
    resumable: { request: ({ command, cwd }) => [command, cwd] },
    ...OWN,
    writes: true,
    input: z.strictObject({
      command: textField('A command line for bash, or on Windows for cmd.exe', MAX_COMMAND_LENGTH).regex(
        /^[^\0]*$/,
        'must not hold a NUL character',
      ),
      cwd: FolderHere,
      environment: z
        .record(z.string().regex(/^[^=\0]+$/), z.string().regex(/^[^\0]*$/))
        .optional()
        .meta({ cli: 'environment' }),
    }),
    output: JobWithOutput,
    cli: { args: ['command'], print: showJob },
  }),
  'job.wait': defineCommand({
    summary: 'Wait for a job to end. A timeout ends only the wait; an agent is then told when its job ends.',
    ...OWN,
    input: OneJob.extend({
      timeout: z.number().min(0).max(2_000_000).default(DEFAULT_WAIT_SECONDS).describe('Seconds; then exit code 2'),
    }),
    output: JobWithOutput,
    cli: { args: ['job'], print: showJob },
  }),
  'job.peek': defineCommand({
    summary: 'Show a job with the last 32 KB of its output.',
    ...OWN,
    input: OneJob,
    output: JobWithOutput,
    cli: { args: ['job'], print: showJob },
  }),
  'job.list': defineCommand({
    summary: 'List the running jobs and the latest others, newest first. An agent sees only its own.',
    hosts: { listOf: 'job', order: newestFirst },
    ...OWN,
    input: NoInput,
    output: z.array(Job),
    cli: {
      print: list(
        ['ID', 'STATE', 'COMMAND'],
        (job) => [job.id, jobWord(job), oneLine(job.command, 60)],
        'No jobs. See: wheelhouse job start --help',
      ),
    },
  }),
  'job.delete': defineCommand({
    summary: 'Delete a job that has ended, with its command and its log.',
    writes: true,
    evenWhenFull: true,
    input: OneJob,
    output: z.object({ id: RecordId }),
    cli: { args: ['job'], print: () => 'Deleted the job.' },
  }),
  'job.kill': defineCommand({
    summary: 'End a job and everything that it started.',
    ...OWN,
    writes: true,
    evenWhenFull: true,
    input: OneJob,
    output: JobWithOutput,
    cli: { args: ['job'], print: showJob },
  }),
};
