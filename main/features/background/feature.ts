import { backgroundContract } from '../../../shared/features/background/feature';
import { agentFeature } from '../../core/agents/feature';
import { approvalFeature } from '../../core/approvals/feature';
import { draftFeature } from '../../core/drafts/feature';
import { defineFeature } from '../../core/feature';
import { inboxFeature } from '../../core/inbox/feature';
import { preferenceFeature } from '../../core/preferences/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { turnFeature } from '../../core/turns/feature';
import { workspaceFeature } from '../../core/workspaces/feature';
import { parkingFeature } from '../parking/feature';
import { transcriptFeature } from '../transcripts/feature';
import { jobHandlers } from './jobs/handlers';
import { Jobs } from './jobs/jobs';
import { Journal } from './journal';
import { MIGRATIONS } from './migrations';
import { operationHandlers } from './operations/handlers';
import { Operations } from './operations/operations';
import { runHandlers } from './runs/handlers';
import { Runs } from './runs/runs';
import { scheduleHandlers } from './schedules/handlers';
import { Schedules } from './schedules/schedules';

export const backgroundFeature = defineFeature({
  name: 'background',
  contract: backgroundContract,
  migrations: MIGRATIONS,
  create({ db, events, clock, receipts, folder, environment, use }) {
    const { agents } = use(agentFeature);
    const { preferences } = use(preferenceFeature);
    const { workspaces } = use(workspaceFeature);
    const { sessions, sessionStore, launcher } = use(sessionFeature);
    const { approvals, approvalStore, rules, gate } = use(approvalFeature);
    const { turnStore, notices, reaper } = use(turnFeature);
    const { outcomes } = use(inboxFeature);
    const { parking } = use(parkingFeature);
    const { calls } = use(transcriptFeature);

    const journal = new Journal(db, clock);
    const records = { db, events, clock, receipts, journal, notices };
    const forSettings = { environment, agents, sessionStore, launcher, rules };
    const jobs = new Jobs({ ...records, folder, preferences, sessions, sessionStore, launcher });
    const operations = new Operations({ ...records, folder, environment });
    const runs = new Runs(
      { ...records, ...forSettings, preferences, sessions, approvalStore, turnStore, reaper, outcomes, calls, parking },
      {
        operationsOf: (sessionId) =>
          operations.of(sessionId).map(({ id, adapter, effect }) => ({ id, adapter, effect })),
        awaitsJob: (sessionId) => jobs.isAwaitedBy(sessionId),
      },
    );
    const schedules = new Schedules({ ...records, workspaces }, runs);

    use(draftFeature).drafts.addOwners((id) => schedules.records.rows.get(id) !== undefined);
    workspaces.changes.on('removing', (id) => schedules.pauseWithin(id));
    workspaces.changes.on('dependants', (id, names) => {
      names.schedules = schedules.within(id).flatMap(({ name, nextAt }) => (nextAt === null ? [] : name));
    });

    return {
      provides: { jobs, runs, schedules, operations },
      services: [jobs, operations, runs, schedules],
      handlers: {
        ...jobHandlers(jobs, { launcher, agents, sessionStore, gate }),
        ...runHandlers(runs, { ...forSettings, journal, workspaces, gate, notices }),
        ...scheduleHandlers(schedules, runs, { ...forSettings, journal, approvals, approvalStore, gate, clock }),
        ...operationHandlers(operations, { journal, gate }),
      },
    };
  },
});
