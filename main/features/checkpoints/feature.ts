import { checkpointContract } from '../../../shared/features/checkpoints/feature';
import { isRunning } from '../../../shared/features/sessions/model';
import { approvalFeature } from '../../core/approvals/feature';
import { defineFeature } from '../../core/feature';
import { inboxFeature } from '../../core/inbox/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { turnFeature } from '../../core/turns/feature';
import { worktreeFeature } from '../../core/worktrees/feature';
import type { Git } from '../../foundation/git/git';
import type { AsOurs } from '../../foundation/git/merge';
import { transcriptFeature } from '../transcripts/feature';
import { Checkouts, locationOf, pathsIn } from './checkouts';
import { turnsBehind } from './effects';
import { checkpointHandlers } from './handlers';
import { MIGRATIONS } from './migrations';
import { Pruning } from './pruning';
import { Recorder } from './recorder';
import { RequestSpans } from './request-spans';
import { Reversals, UNDO_NOTICE } from './reversals';
import { openTables } from './tables';
import { timelinesOf } from './timeline';
import { TurnSpans } from './turn-spans';

export const checkpointFeature = defineFeature({
  name: 'checkpoints',
  contract: checkpointContract,
  migrations: MIGRATIONS,
  create({ db, events, clock, environment, use }) {
    const { worktrees } = use(worktreeFeature);
    const { sessions, sessionStore } = use(sessionFeature);
    const { turnStore, notices } = use(turnFeature);
    const { approvals, approvalStore } = use(approvalFeature);
    const { calls } = use(transcriptFeature);
    const gitIn = (folder: string): Git => worktrees.git(folder).withoutHooks();
    const tables = openTables(db);
    const checkouts = new Checkouts(worktrees, environment.HOME ?? environment.USERPROFILE);
    const timelineAt = timelinesOf({ tables, events, clock }, gitIn);
    const shared = { tables, events, clock, timelineAt, sessionStore, turnStore, approvalStore };
    const recorder = new Recorder({ ...shared, pathsIn, locate: (id) => checkouts.locate(sessionStore.select(id)) });
    const reversals = new Reversals({ ...shared, notices });
    const requests = new RequestSpans({ ...shared, recorder, approvals, calls });
    new TurnSpans({ ...shared, recorder, requests, sessions });
    events.subscribe(({ event }) => {
      if (event.type === 'session.removed') recorder.relocate(event.id);
      if (event.type === 'session.saved' && !isRunning(event.session)) recorder.relocate(event.session.id);
    });
    use(inboxFeature).outcomes.addConsumer(({ kind }, outcome) => kind === UNDO_NOTICE && outcome === 'finished');
    const asOurs: AsOurs = async (git, write) => timelineAt(await locationOf(git)).asOurs(write);

    return {
      provides: {
        checkouts,
        reversals,
        timelineAt,
        asOurs,
        /** When a turn of that session last changed a file, or 0. */
        wroteAt: (sessionId: string) =>
          tables.steps.select('WHERE sessionId = ? AND turnId IS NOT NULL ORDER BY rowid DESC LIMIT 1', sessionId)[0]
            ?.at ?? 0,
        turnsBehind: (git: Git, paths: string[]) =>
          turnsBehind(
            git,
            tables.steps.select('WHERE root = ? ORDER BY rowid', git.cwd),
            reversals.undonePieces(git.cwd),
            paths,
          ),
      },
      services: [
        { restore: () => reversals.settleCutOff() },
        recorder,
        new Pruning(db, clock, gitIn, sessions, recorder),
      ],
      handlers: checkpointHandlers({ ...shared, recorder, reversals, checkouts }),
    };
  },
});
