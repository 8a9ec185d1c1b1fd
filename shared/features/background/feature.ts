import * as z from 'zod';
import { defineContract } from '../../contract/feature';
import { RecordId } from '../../contract/ids';
import { jobCommands } from './jobs';
import { operationCommands } from './operations';
import { runCommands } from './runs';
import { scheduleCommands } from './schedules';

export const backgroundContract = defineContract({
  commands: { ...jobCommands, ...runCommands, ...scheduleCommands, ...operationCommands },
  groups: {
    job: 'Shell commands that outlive the app.',
    run: 'Unattended work of an agent.',
    schedule: 'Runs at set times.',
    operation: 'Outside changes that can be recovered.',
  },
  events: [
    z.object({ type: z.enum(['job.changed', 'run.changed', 'schedule.changed', 'operation.changed']), id: RecordId }),
  ],
  errors: {
    JOB_NOT_FOUND: 'This caller has no such job.',
    JOB_RUNNING: 'The job is still running. Kill it before you delete it.',
    RUN_NOT_FOUND: 'This caller has no such run.',
    RUN_STATE: 'The command does not fit the run’s state.',
    SCHEDULE_NOT_FOUND: 'This caller has no such schedule.',
    OCCURRENCE_NOT_FOUND: 'No occurrence with that id has a run.',
    INVALID_CRON: 'The cron expression cannot be used.',
    INVALID_INTERVAL: 'The interval is not from a second to a year, written as `90s`, `15m`, `2h` or `1d`.',
    INVALID_ZONE: 'There is no such time zone. Name one such as `Europe/Berlin`.',
    INVALID_CURSOR: 'The cursor is not one of this record’s events.',
    REVISION_CHANGED: 'The occurrence or operation has another revision than the one that you gave.',
    OPERATION_NOT_FOUND: 'This caller has no such operation.',
    OPERATION_STATE: 'The command does not fit the operation’s state.',
    OPERATION_BUSY: 'A call for that operation is under way.',
    ADAPTER_NOT_FOUND: 'No adapter has that name.',
    ADAPTER_INVALID: 'The adapter’s file is not valid. `operation adapters` says why.',
    ADAPTER_FAILED: 'The adapter could not be reached.',
    ADAPTER_CHANGED: 'The adapter has changed since the operation was made.',
    ACCOUNT_CHANGED: 'The adapter now acts as another account than the one that made the operation.',
    SCHEMA_CHANGED: 'The server’s tool differs from the one that was registered.',
    REPLAY_REFUSED: 'It is not safe to send the operation again. Reconcile it instead.',
  },
});
