import { CockpitError } from '../../../../shared/contract/errors';
import type { ParsedInputOf } from '../../../../shared/features';
import type { RunTerms } from '../../../../shared/features/background/model';
import type { runCommands } from '../../../../shared/features/background/runs';
import { adapterOf, nameOf, resolveMode } from '../../../agents/registry';
import { checkMessage } from '../../../core/turns/message';
import { sessionIdOf, type Caller, type HandlersFor } from '../../../foundation/api/handlers';
import { requireCommit } from '../../../foundation/git/checkout';
import { Git } from '../../../foundation/git/git';
import { folderOf, type BackgroundContext } from '../context';
import type { Runs } from './runs';

/** Checks all that can be known before a run starts. */
export async function termsFrom(
  context: BackgroundContext,
  caller: Caller,
  input: ParsedInputOf<'run.submit'>,
): Promise<RunTerms> {
  const choice = await context.agents.choose(input.agent);
  const adapter = adapterOf(choice);
  const cwd = await folderOf(context, caller, input.cwd);
  const mode = input.mode || choice.profile?.mode || null;
  resolveMode(adapter, mode ?? undefined);
  if (input.worktree) await requireCommit(new Git(cwd, context.environment));
  // What a run starts gets no more rules than it has.
  const ruleIds = context.rules.grantedTo(sessionIdOf(caller) ?? '');
  return {
    agent: nameOf(choice),
    cwd,
    mode,
    prompt: checkMessage(input.prompt, adapter),
    worktree: input.worktree,
    minutes: input.minutes ?? null,
    ruleIds,
  };
}

export function runHandlers(runs: Runs, context: BackgroundContext): HandlersFor<typeof runCommands> {
  const { gate, journal, workspaces, sessionStore } = context;
  const { records } = runs;

  /** A launch profile of the agent's own workspace, as the operator granted it, needs no card. */
  function isGranted(caller: Caller, { agent, cwd }: RunTerms, mode: string | undefined): boolean {
    const workspace = workspaces.containing(cwd);
    const own = sessionStore.find(sessionIdOf(caller) ?? '')?.workspaceId;
    return !mode && workspace !== undefined && workspace.id === own && workspace.profiles.includes(agent);
  }

  return {
    'run.submit': async (input, call) =>
      runs.toRun(
        await records.once(call, input, async (stamp) => {
          const terms = await termsFrom(context, call.caller, input);
          if (isGranted(call.caller, terms, input.mode)) return runs.enqueue(stamp, terms);
          const shown = { ...terms, ruleIds: undefined };
          const detail = { kind: 'tool' as const, tool: 'a new unattended run', input: shown };
          return gate.pass(call, { key: stamp.requestKey, tool: 'Run', input: shown, cwd: terms.cwd, detail }, () =>
            runs.enqueue(stamp, terms),
          );
        }),
      ),
    'run.list': (_input, { caller }) => records.list(caller, 'endedAt IS NULL').map((row) => runs.toRun(row)),
    'run.show': ({ run }, { caller }) => runs.toRun(records.get(run, caller)),
    'run.wait': async ({ run, timeout }, { caller, peer }) => {
      const { id } = records.get(run, caller);
      if (await records.until(id, ({ endedAt }) => endedAt !== null, timeout, peer.closed)) {
        // It has the result now.
        if (caller.kind === 'agent') context.outbox.withdraw(id);
        return runs.toRun(records.get(id));
      }
      throw new CockpitError('WAIT_TIMEOUT', `The run is still ${records.get(id).state}. It was left as it is.`);
    },
    'run.events': ({ run, after, limit }, { caller }) => journal.page(records.get(run, caller).id, after, limit),
    'run.cancel': async ({ run }, { caller }) =>
      runs.toRun(await runs.stop(records.get(run, caller), { state: 'cancelled', reason: 'The run was cancelled' })),
    'run.delete': async ({ run }) => {
      const row = records.get(run);
      await runs.delete(row);
      return { id: row.id };
    },
    'run.take-over': ({ run }) => {
      const { id, sessionId, takenOver } = records.get(run);
      if (sessionId === null) throw new CockpitError('RUN_STATE', 'That run has no session.');
      return records.change(id, () => {
        if (!takenOver) journal.add(id, 'taken_over');
        return runs.toRun(records.rows.update(id, { takenOver: true }));
      });
    },
  };
}
