import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract, localEvent } from '../../contract/feature';
import { NoInput, pathField } from '../../contract/fields';
import { list, when } from '../../contract/print';
import { oneLine } from '../../lib/text';
import { Agent, HEALTH_WORDS, PluginFile, Profile } from './model';

const Named = z.strictObject({ name: z.string().min(1).max(100).describe('Its name') });

const HookSettings = z.object({ file: z.string(), installed: z.boolean() });

const printAgents = list<Agent>(
  ['NAME', 'AGENT', 'HEALTH', 'CHECKED', 'PROGRAM, OR ADVICE'],
  ({ name, label, health, program, installHint }) => [
    name,
    label,
    health ? HEALTH_WORDS[health.state] : '',
    health ? when(health.checkedAt) : '',
    oneLine(health?.advice ?? '', 300) || (program ?? installHint ?? ''),
  ],
  '',
);

export const agentCommands = {
  'agent.list': defineCommand({
    summary: 'List the agents, plugins and profiles, where your shell finds each, and its last health check.',
    input: z.strictObject({ cwd: pathField('Ask a new shell in this folder').optional() }),
    output: z.array(Agent),
    whileStarting: true,
    cli: { print: printAgents },
  }),
  'agent.check': defineCommand({
    summary: 'Check again whether an agent or profile is installed, new enough and logged in.',
    writes: 'idempotent',
    input: z.strictObject({
      name: Named.shape.name.optional().describe('Its name (default: all)'),
      ifStale: z.boolean().optional().describe('Only if its last check is old, and without a profile’s own check'),
    }),
    output: z.array(Agent),
    cli: { args: ['name'], print: printAgents },
  }),
  'agent.install-hooks': defineCommand({
    summary: 'Add a hook to an agent’s user settings, so that every request of an adopted one is a card.',
    writes: true,
    input: Named,
    output: HookSettings,
    cli: { args: ['name'], print: ({ file }) => `The hook is in ${file}.` },
  }),
  'agent.remove-hooks': defineCommand({
    summary: 'Remove the hook that "agent install-hooks" added.',
    writes: true,
    input: Named,
    output: HookSettings,
    cli: { args: ['name'], print: ({ file }) => `The hook is no longer in ${file}.` },
  }),
  'profile.add': defineCommand({
    summary: 'Add or replace a launch profile. Running sessions keep the one they started with.',
    writes: true,
    input: Profile.strict(),
    output: Profile,
    cli: {
      args: ['name'],
      print: ({ name }) => `Saved. Start it with: wheelhouse session new --agent ${name}`,
    },
  }),
  'profile.list': defineCommand({
    summary: 'List the profiles.',
    input: NoInput,
    output: z.array(Profile),
    cli: {
      print: list(
        ['NAME', 'AGENT', 'MODE', 'NOTES'],
        ({ name, agent, mode, notes }) => [name, agent, mode, oneLine(notes, 80)],
        'No profiles. See: wheelhouse profile add --help',
      ),
    },
  }),
  'profile.remove': defineCommand({
    summary: 'Remove a profile.',
    writes: true,
    input: Named,
    output: Profile,
    cli: { args: ['name'], print: ({ name }) => `Removed the profile ${name}.` },
  }),
  'profile.check': defineCommand({
    summary: 'Run a profile’s health check.',
    input: Named,
    output: Profile,
    cli: {
      args: ['name'],
      print: ({ name, check }) =>
        check.length > 0 ? `The health check of ${name} passed.` : `${name} has no health check.`,
    },
  }),
  'plugin.list': defineCommand({
    summary: 'List the manifests in the data folder’s plugins folder, with their errors.',
    input: NoInput,
    output: z.array(PluginFile),
    cli: {
      print: list(
        ['FILE', 'NAME', 'ERRORS'],
        ({ file, name, errors }) => [file, name ?? '', errors.join('; ')],
        'No manifest is in the data folder’s "plugins". For its place, see: wheelhouse status',
      ),
    },
  }),
};

export const agentContract = defineContract({
  commands: agentCommands,
  groups: {
    agent: 'The agents that can be started.',
    profile: 'Named ways of launching an agent.',
    plugin: 'Agents added by a manifest.',
  },
  events: [localEvent(z.object({ type: z.literal('agents.changed') }))],
  errors: {
    AGENT_UNKNOWN: 'No agent, profile or plugin has that name.',
    AGENT_NOT_FOUND: 'Your shell does not find the agent’s program in that folder.',
    AGENT_NOT_READY: 'The agent does not answer, or is busy.',
    AGENT_FAILED: 'The agent refused, or reported an error.',
    MODE_UNKNOWN: 'The agent has no such mode.',
    PROFILE_NOT_FOUND: 'No profile has that name.',
    HEALTH_CHECK_FAILED: 'The profile’s health check failed.',
    SHELL_FAILED: 'Your shell failed in that folder. Open a shell there to see why.',
    SETTINGS_UNREADABLE: 'The agent’s settings file could not be read, and was left as it is.',
    HOOK_UNBOUND: 'A hook did not come from the session’s own process and conversation.',
  },
});
