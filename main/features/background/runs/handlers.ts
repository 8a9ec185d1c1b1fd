import { sessionIdOf, type Caller } from '../../../../shared/contract/origin';
import type { RunSettings } from '../../../../shared/features/background/model';
import type { runCommands } from '../../../../shared/features/background/runs';
import { CockpitError } from '../../../../shared/protocol/errors';
import type { Gate } from '../../../core/approvals/gate';
import type { Notices } from '../../../core/turns/notices';
import type { Workspaces } from '../../../core/workspaces/workspaces';
import { receiptOf, type HandlersFor } from '../../../foundation/api/handlers';
import type { Journal } from '../journal';
import type { Runs } from './runs';
import { settingsFrom, type SettingsContext } from './settings';
import { liftTurnLimit } from './turn-limit';

interface Context extends SettingsContext {
  journal: Journal;
  workspaces: Workspaces;
  gate: Gate;
  notices: Notices;
}

export function runHandlers(runs: Runs, context: Context): HandlersFor<typeof runCommands> {
  const { gate, journal, workspaces, sessionStore } = context;
  const { records } = runs;

  /** A launch profile of the agent's own workspace, as the operator granted it, needs no card. */
  function isGranted(caller: Caller, { agent, cwd }: RunSettings, mode: string | undefined): boolean {
    const workspace = workspaces.containing(cwd);
    const own = sessionStore.find(sessionIdOf(caller) ?? '')?.workspaceId;
    return !mode && workspace !== undefined && workspace.id === own && workspace.profiles.includes(agent);
  }

  return {
    'run.submit': async (input, call) =>
      runs.toRun(
        await records.create(call, async (stamp) => {
          const settings = await settingsFrom(context, call.caller, input);
          if (isGranted(call.caller, settings, input.mode)) return runs.enqueue(stamp, settings);
          const shown = { ...settings, ruleIds: undefined };
          const detail = { kind: 'tool' as const, tool: 'a new unattended run', input: shown };
          return gate.pass(
            call,
            { key: receiptOf(call).key, tool: 'Run', input: shown, cwd: settings.cwd, detail },
            () => runs.enqueue(stamp, settings),
          );
        }),
      ),
    'run.list': (_input, { caller }) => records.list(caller, 'endedAt IS NULL').map((row) => runs.toRun(row)),
    'run.show': ({ run }) => runs.toRun(records.get(run)),
    'run.wait': async ({ run, timeout }, { caller, peer }) => {
      const { id } = records.get(run);
      if (await records.until(id, ({ endedAt }) => endedAt !== null, timeout, peer.closed)) {
        // It has the result now.
        if (caller.kind === 'agent') context.notices.withdraw(id);
        return runs.toRun(records.get(id));
      }
      throw new CockpitError('WAIT_TIMEOUT', `The run is still ${records.get(id).state}. It was left as it is.`);
    },
    'run.events': ({ run, after, limit }) => journal.page(records.get(run).id, after, limit),
    'run.cancel': async ({ run }) =>
      runs.toRun(await runs.stop(records.get(run), { state: 'cancelled', reason: 'The run was cancelled' })),
    'run.delete': async ({ run }) => {
      const row = records.get(run);
      await runs.delete(row);
      return { id: row.id };
    },
    'run.take-over': ({ run }) => {
      const { id, sessionId, takenOver, endedAt } = records.get(run);
      if (sessionId === null) throw new CockpitError('RUN_STATE', 'That run has no session.');
      return records.change(id, () => {
        // A run's final state stays its last event.
        if (!takenOver && endedAt === null) journal.add(id, 'taken_over');
        liftTurnLimit(sessionStore.find(sessionId));
        return runs.toRun(records.rows.update(id, { takenOver: true }));
      });
    },
  };
}
