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
  errors: [
    'JOB_NOT_FOUND',
    'JOB_RUNNING',
    'RUN_NOT_FOUND',
    'RUN_STATE',
    'SCHEDULE_NOT_FOUND',
    'OCCURRENCE_NOT_FOUND',
    'INVALID_CRON',
    'INVALID_INTERVAL',
    'INVALID_ZONE',
    'INVALID_CURSOR',
    'REVISION_CHANGED',
    'OPERATION_NOT_FOUND',
    'OPERATION_STATE',
    'OPERATION_BUSY',
    'ADAPTER_NOT_FOUND',
    'ADAPTER_INVALID',
    'ADAPTER_FAILED',
    'ADAPTER_CHANGED',
    'ACCOUNT_CHANGED',
    'SCHEMA_CHANGED',
    'REPLAY_REFUSED',
  ],
});
