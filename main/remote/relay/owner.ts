// The side of the cockpit that owns a task whose assignee is on another host. It alone decides what a report comes to.
import type { ownerCommands } from '../../../shared/features/relay/feature';
import type { RelayedReport } from '../../../shared/features/relay/model';
import { refOf, type TaskDetail, type TaskRecord } from '../../../shared/features/tasks/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Worktrees } from '../../core/worktrees/worktrees';
import { named } from '../../features/tasks/briefs';
import { tell, type Change } from '../../features/tasks/change';
import { assign } from '../../features/tasks/control';
import * as exchange from '../../features/tasks/exchange';
import { byCaller, steered } from '../../features/tasks/select';
import { awaitedSession } from '../../features/tasks/stalls';
import { toTask, type TaskStore } from '../../features/tasks/task-store';
import type { HandlersFor } from '../../foundation/api/handlers';
import { onBehalfOf } from '../../foundation/events/origin';
import { hasWhole } from '../../foundation/git/bundle';

// A call that is too large for the assignee's host would end the link, each time that it was tried.
const MESSAGES_AT_A_TIME = 10;
const COPIED_TIMELINE_LENGTH = 250_000;

function withLatestEntries(task: TaskDetail): TaskDetail {
  let length = 0;
  const tooOld = task.timeline.findLastIndex(
    (entry) => (length += JSON.stringify(entry).length) > COPIED_TIMELINE_LENGTH,
  );
  return { ...task, timeline: task.timeline.slice(tooOld + 1) };
}

function requireRelayable(task: TaskRecord): void {
  if (task.purpose === 'automation')
    throw new CockpitError(
      'AUTOMATION_STANDALONE_REQUIRED',
      'An automation task stays on its own machine. Choose a session there.',
    );
  if (task.kind !== 'task')
    throw new CockpitError(
      'TASK_STATE',
      `${refOf(task)} is a goal or one of its steps, and those stay on one machine.`,
    );
}

export function ownerHandlers(store: TaskStore, worktrees: Worktrees): HandlersFor<typeof ownerCommands> {
  const { remoteMembers } = store;

  /** Throws why the report does not count. */
  function changeFor(
    task: TaskRecord,
    member: string,
    { attempt: attemptId, received, action }: RelayedReport,
  ): Change {
    const attempt = exchange.attemptOf(task, member, attemptId);
    switch (action.verb) {
      case 'ask':
        return exchange.ask(task, action.text);
      case 'plan':
        return exchange.submitPlan(action.text);
      case 'respond':
        return exchange.respond(task, store.timeline(task), action);
      case 'report': {
        exchange.checkReport(task, action);
        if (action.state !== 'complete') return exchange.progress(task, attempt, action);
        if (remoteMembers.messagesAfter(received, task.id, member).some(({ kind }) => kind === 'revision'))
          throw exchange.revisedMeanwhile(task);
        const base = action.commit === null ? null : remoteMembers.member(task.id, member)?.base;
        const commits = base ? { commit: action.commit, base } : { commit: null };
        return exchange.complete(task, attempt, action, {
          ...commits,
          uncommitted: action.uncommitted,
          worktreeId: null,
        });
      }
    }
  }

  function refusal(task: TaskRecord, member: string, why: string): Change {
    return {
      entry: { kind: 'refused', text: why },
      messages: tell(member, `What you reported on Wheelhouse task ${named(task)} was not taken. ${why}`),
    };
  }

  function outcomeOf(task: TaskRecord, member: string, report: RelayedReport): Change {
    try {
      return changeFor(task, member, report);
    } catch (error) {
      if (!(error instanceof CockpitError)) throw error;
      const change = refusal(task, member, error.message);
      // Word of it would come after the new brief or revision, and seem to be about the work on that.
      const isOvertaken =
        (error.code === 'TASK_CHANGED' || error.code === 'ATTEMPT_SUPERSEDED') &&
        remoteMembers
          .messagesAfter(report.received, task.id, member)
          .some(({ kind }) => kind === 'brief' || kind === 'revision');
      return isOvertaken ? { entry: change.entry } : change;
    }
  }

  return {
    'relay.offer': async (input, { caller }) => {
      const task = steered(store, caller, input);
      requireRelayable(task);
      const relatives = store.relativesOf(task);
      // Only to be refused early, before any commit has left.
      assign(task, relatives, { id: '', label: '' });
      const git = worktrees.git(task.cwd);
      const head = await git.head();
      if (!head) return { id: task.id, cwd: task.cwd, base: null, commits: [] };
      const base = { branch: await git.branch(), commit: head };
      const builtOn = relatives.dependencies.flatMap(({ result }) => result?.commit ?? []);
      return { id: task.id, cwd: task.cwd, base, commits: [...new Set([head, ...builtOn])] };
    },

    'relay.assign': ({ member, label, base, toMerge, ...input }, { caller }) =>
      store.atOnce(() => {
        const task = steered(store, caller, input);
        requireRelayable(task);
        remoteMembers.setMember(task.id, member, { base, toMerge });
        const change = assign(task, store.relativesOf(task), { id: member, label }, toMerge);
        return toTask(store.apply(task, byCaller(caller, change)));
      }),

    'relay.take': async ({ task: id, member, report, problem }) => {
      const look = (): { task: TaskRecord; change: Change } | null => {
        const task = store.find(id);
        const isNew = report.seq > (remoteMembers.member(id, member)?.taken ?? Infinity);
        return task && isNew ? { task, change: outcomeOf(task, member, report) } : null;
      };
      const seen = look();
      const commit = seen?.change.entry?.kind === 'complete' && seen.change.patch?.result?.commit;
      const isMissing = seen && commit && !(await hasWhole(worktrees.git(seen.task.cwd), commit));
      if (isMissing && problem === undefined) return { wantedIn: seen.task.cwd };

      await onBehalfOf({ kind: 'agent', sessionId: member }, () =>
        store.atOnce(() => {
          const { task, change } = look() ?? {};
          if (!task || !change) return;
          remoteMembers.setMember(id, member, { taken: report.seq });
          store.apply(
            task,
            isMissing ? refusal(task, member, `Its commit could not be brought over. ${problem}`) : change,
          );
        }),
      );
      return { wantedIn: null };
    },

    'relay.poll': ({ task: id, member, received, stall }) => {
      let task = store.find(id);
      if (!task || !remoteMembers.member(id, member)) return { task: null, messages: [] };
      const messages = remoteMembers.messagesAfter(received, id, member).slice(0, MESSAGES_AT_A_TIME);
      if (task.status === 'open' && awaitedSession(task) === member)
        task = store.noteStall(task, messages.length === 0 ? stall : null);
      return { task: withLatestEntries(store.detailOf(task)), messages };
    },
  };
}
