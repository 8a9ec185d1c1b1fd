import { CockpitError } from '../../../../shared/contract/errors';
import type { jobCommands } from '../../../../shared/features/background/jobs';
import { AGENT_MARKERS } from '../../../agents/registry';
import type { HandlersFor } from '../../../foundation/api/handlers';
import { digestOf } from '../../../foundation/crypto/canonical';
import { withoutLauncher } from '../../../foundation/shell/login-environment';
import type { Durability } from '../../../terminals/terminal';
import { folderOf, type BackgroundContext } from '../context';
import type { Jobs } from './jobs';

export function jobHandlers(
  jobs: Jobs,
  context: BackgroundContext,
  durability: Durability,
): HandlersFor<typeof jobCommands> {
  const { gate, agents, sessionStore } = context;
  const { records } = jobs;
  return {
    'job.start': async ({ command, cwd: folder, environment: given }, call) => {
      if (!durability.durable) throw new CockpitError('NOT_SUPPORTED', `Jobs need tmux. ${durability.reason}`);
      const row = await records.once(call, [command, folder], async (stamp) => {
        const cwd = await folderOf(context, call.caller, folder);
        const asker = sessionStore.find(stamp.askedBy ?? '');
        const usual = asker ? agents.environmentFor(asker.launch) : context.environment;
        const environment = given ? withoutLauncher(given, AGENT_MARKERS) : usual;
        // Names only: a value may be a secret, and a request is stored.
        const set = Object.keys(environment).filter((name) => environment[name] !== usual[name]);
        const description = `As a background job${set.length > 0 ? `, with its own values for ${set.join(', ')}` : ''}`;
        const detail = { kind: 'command' as const, command, description, options: {} };
        const input = { command, variables: given ? digestOf(given) : null };
        // A rule vouches for a command, and not for variables that could make it run something else.
        await gate.pass(call, { key: stamp.requestKey, tool: 'Job', input, cwd, detail }, (passage) =>
          jobs.launch(stamp, command, cwd, passage === 'rule' ? usual : environment),
        );
      });
      return jobs.peek(row);
    },
    'job.wait': ({ job, timeout }, call) => jobs.wait(job, timeout, call),
    'job.peek': ({ job }, { caller }) => jobs.peek(records.get(job, caller)),
    'job.list': (_input, { caller }) => records.list(caller, 'endedAt IS NULL').map((row) => jobs.toJob(row)),
    'job.delete': async ({ job }) => {
      const row = records.get(job);
      await jobs.delete(row);
      return { id: row.id };
    },
    'job.kill': async ({ job }, { caller }) => jobs.peek(await jobs.kill(records.get(job, caller))),
  };
}
