import type { jobCommands } from '../../../../shared/features/background/jobs';
import { JOB_AGENT } from '../../../../shared/features/sessions/model';
import { CockpitError } from '../../../../shared/protocol/errors';
import { JOB_SHELL } from '../../../agents/job/adapter';
import { AGENT_MARKERS, type AgentRegistry } from '../../../agents/registry';
import type { Gate } from '../../../core/approvals/gate';
import type { Launcher } from '../../../core/sessions/launcher';
import type { SessionStore } from '../../../core/sessions/session-store';
import { receiptOf, type HandlersFor } from '../../../foundation/api/handlers';
import { digestOf } from '../../../foundation/crypto/canonical';
import { withoutLauncher } from '../../../foundation/shell/user-shell';
import { platform } from '../../../platform/platform';
import { folderOf } from '../folder';
import type { Jobs } from './jobs';

interface Context {
  launcher: Launcher;
  agents: AgentRegistry;
  sessionStore: SessionStore;
  gate: Gate;
}

export function jobHandlers(jobs: Jobs, context: Context): HandlersFor<typeof jobCommands> {
  const { gate, agents, launcher, sessionStore } = context;
  const { records } = jobs;
  return {
    'job.start': async ({ command, cwd: folder, environment: given }, call) => {
      // cmd.exe would silently drop the other lines.
      if (JOB_SHELL === 'cmd' && /[\r\n]./s.test(command.trimEnd()))
        throw new CockpitError('INVALID_INPUT', 'On Windows a job is one line for cmd.exe. Join commands with &&.');
      const row = await records.create(call, async (stamp) => {
        const cwd = await folderOf(context.sessionStore, call.caller, folder);
        const asker = sessionStore.find(stamp.askedBy ?? '')?.launch ?? { adapter: JOB_AGENT, profile: null };
        const usual = agents.environmentFor(asker);
        const environment = given ? withoutLauncher(platform.shell.baseEnvironment(given), AGENT_MARKERS) : usual;
        // Names only: a value may be a secret, and a request is stored.
        const set = Object.keys(environment).filter((name) => environment[name] !== usual[name]);
        const description = `As a background job${set.length > 0 ? `, with its own values for ${set.join(', ')}` : ''}`;
        const shell = JOB_SHELL === 'cmd' ? ({ shell: JOB_SHELL } as const) : {};
        const detail = { kind: 'command' as const, command, description, options: {}, ...shell };
        const input = { command, variables: given ? digestOf(given) : null };
        // A rule vouches for a command, and not for variables that could make it run something else.
        await gate.pass(call, { key: receiptOf(call).key, tool: 'Job', input, cwd, detail }, async (by) =>
          jobs.launch(
            stamp,
            command,
            cwd,
            given && by !== 'rule' ? environment : (await launcher.commandIn(cwd, asker)).environment,
          ),
        );
      });
      return jobs.peek(row);
    },
    'job.wait': ({ job, timeout }, call) => jobs.wait(job, timeout, call),
    'job.peek': ({ job }) => jobs.peek(records.get(job)),
    'job.list': (_input, { caller }) => records.list(caller, 'endedAt IS NULL').map((row) => jobs.toJob(row)),
    'job.delete': async ({ job }) => {
      const row = records.get(job);
      await jobs.delete(row);
      return { id: row.id };
    },
    'job.kill': async ({ job }) => jobs.peek(await jobs.kill(records.get(job))),
  };
}
