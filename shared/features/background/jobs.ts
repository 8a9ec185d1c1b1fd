import * as z from 'zod';
import { defineCommand, FolderHere, NoInput, OPERATOR_OR_AGENT as callers, textField } from '../../contract/command';
import { RecordId } from '../../contract/ids';
import { MAX_COMMAND_LENGTH } from '../approvals/commands';
import { Job, JobWithOutput } from './model';

export const DEFAULT_WAIT_SECONDS = 30;

const OneJob = z.strictObject({ job: z.string().min(1).max(100).describe('The job’s id') });

export const jobCommands = {
  'job.start': defineCommand({
    summary:
      'Run a shell command in a terminal of its own, which outlives the app. An agent’s needs permission first. Then use job wait.',
    callers,
    writes: 'ownKeys',
    cli: ['command'],
    input: z.strictObject({
      command: textField('A command line for bash', MAX_COMMAND_LENGTH).regex(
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
  }),
  'job.wait': defineCommand({
    summary: 'Wait for a job to end. A timeout ends only the wait; an agent is then told when its job ends.',
    callers,
    cli: ['job'],
    input: OneJob.extend({
      timeout: z.number().min(0).max(2_000_000).default(DEFAULT_WAIT_SECONDS).describe('Seconds; then exit code 2'),
    }),
    output: JobWithOutput,
  }),
  'job.peek': defineCommand({
    summary: 'Show a job with the last 32 KB of its output.',
    callers,
    cli: ['job'],
    input: OneJob,
    output: JobWithOutput,
  }),
  'job.list': defineCommand({
    summary: 'List the running jobs and the latest others, newest first. An agent sees only its own.',
    callers,
    cli: [],
    input: NoInput,
    output: z.array(Job),
  }),
  'job.delete': defineCommand({
    summary: 'Delete a job that has ended, with its command and its log.',
    writes: true,
    evenWhenFull: true,
    cli: ['job'],
    input: OneJob,
    output: z.object({ id: RecordId }),
  }),
  'job.kill': defineCommand({
    summary: 'End a job and everything that it started.',
    callers,
    writes: true,
    evenWhenFull: true,
    cli: ['job'],
    input: OneJob,
    output: JobWithOutput,
  }),
};
