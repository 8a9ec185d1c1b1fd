import type { agentCommands } from '../../../shared/features/agents/feature';
import type { Profile } from '../../../shared/features/agents/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { adapterOf, configHomeIn, nameOf, resolveMode, type AgentRegistry } from '../../agents/registry';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { EventLog } from '../../foundation/events/event-log';
import { canonicalFolder } from '../../foundation/files/canonical-folder';
import type { DataFolder } from '../../foundation/files/data-folder';
import type { HealthChecks } from './health-checks';
import { listProfiles, type ProfileTable } from './profiles';

/** What can be launched and how: agents, plugins, profiles, and our hook in an agent's own settings. */
export function agentHandlers(
  rows: ProfileTable,
  agents: AgentRegistry,
  health: HealthChecks,
  events: EventLog,
  folder: DataFolder,
): HandlersFor<typeof agentCommands> {
  function find(name: string): Profile {
    const profile = rows.get(name)?.profile;
    if (!profile)
      throw new CockpitError('PROFILE_NOT_FOUND', `There is no profile "${name}". See: wheelhouse profile list`);
    return profile;
  }

  function announce(change?: () => void): void {
    events.commit((emit) => {
      change?.();
      emit({ type: 'agents.changed' });
    });
  }

  async function setHooks(name: string, installed: boolean): Promise<{ file: string; installed: boolean }> {
    const choice = await agents.choose(name);
    const adapter = adapterOf(choice);
    if (!adapter.userHooks) throw new CockpitError('NOT_SUPPORTED', `${adapter.label} needs no hook in its settings.`);
    const configHome = configHomeIn(adapter, agents.environmentFor(choice));
    await adapter.userHooks.set(installed, configHome, folder);
    announce();
    return { file: adapter.userHooks.file(configHome), installed };
  }

  return {
    'agent.list': async ({ cwd }) => health.list(cwd === undefined ? undefined : { cwd: await canonicalFolder(cwd) }),
    'agent.check': async ({ name, ifStale }) => {
      const choices = name === undefined ? await agents.choices() : [await agents.choose(name)];
      await Promise.all(choices.map((choice) => (ifStale ? health.refresh(choice) : health.check(choice))));
      return (await health.list()).filter((agent) => choices.some((choice) => nameOf(choice) === agent.name));
    },
    'agent.install-hooks': ({ name }) => setHooks(name, true),
    'agent.remove-hooks': ({ name }) => setHooks(name, false),
    'plugin.list': async () => (await agents.plugins()).map(({ file, name, errors }) => ({ file, name, errors })),
    'profile.list': () => listProfiles(rows),
    'profile.add': async (profile) => {
      if (!rows.get(profile.name) && (await agents.isNameTaken(profile.name)))
        throw new CockpitError(
          'NAME_TAKEN',
          `"${profile.name}" is already an agent’s name or a reserved word. Choose another name.`,
        );
      const base = await agents.choose(profile.agent);
      const adapter = adapterOf(base);
      if (base.profile)
        throw new CockpitError('INVALID_INPUT', `"${profile.agent}" is a profile. Name the agent itself.`);
      if (profile.configHome && !adapter.configHome)
        throw new CockpitError('INVALID_INPUT', `${adapter.label} has no settings folder that a profile can change.`);
      if (adapter.needsProfile && !profile.command)
        throw new CockpitError(
          'INVALID_INPUT',
          `A profile of "${adapter.name}" needs a command. Give one with --command.`,
        );
      resolveMode(adapter, profile.mode);
      announce(() => {
        rows.replace({ id: profile.name, profile });
        health.forget(profile.name);
      });
      return profile;
    },
    'profile.remove': ({ name }) => {
      const profile = find(name);
      announce(() => {
        rows.delete(name);
        health.forget(name);
        // Its variables may be secrets. It has no id, so results name it like this.
        events.forget(`"name":${JSON.stringify(name)}`);
      });
      return profile;
    },
    'profile.check': async ({ name }) => {
      const profile = find(name);
      const choice = await agents.choose(name);
      await health.requireOwnCheck(choice, agents.environmentFor(choice));
      return profile;
    },
  };
}
