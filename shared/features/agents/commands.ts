import * as z from 'zod';
import { defineCommand, NoInput, type Command } from '../../contract/command';
import { Agent, PluginFile, Profile } from './model';

const Named = z.strictObject({ name: z.string().min(1).max(100).describe('Its name') });

const changeHooks = (summary: string): Command<typeof Named, typeof HookSettings> =>
  defineCommand({ summary, writes: true, cli: ['name'], input: Named, output: HookSettings });
const HookSettings = z.object({ file: z.string(), installed: z.boolean() });

export const agentCommands = {
  'agent.list': defineCommand({
    summary: 'List the agents, plugins and profiles, and where each was found on the login shell’s PATH.',
    cli: [],
    input: NoInput,
    output: z.array(Agent),
  }),
  'agent.install-hooks': changeHooks(
    'Add a hook to an agent’s user settings, so that every request of an adopted one is a card.',
  ),
  'agent.remove-hooks': changeHooks('Take that hook out again.'),
  'profile.add': defineCommand({
    summary: 'Add or replace a launch profile. Running sessions keep the one they started with.',
    writes: true,
    cli: ['name'],
    input: Profile.strict(),
    output: Profile,
  }),
  'profile.list': defineCommand({ summary: 'List the profiles.', cli: [], input: NoInput, output: z.array(Profile) }),
  'profile.remove': defineCommand({
    summary: 'Remove a profile.',
    writes: true,
    cli: ['name'],
    input: Named,
    output: Profile,
  }),
  'profile.check': defineCommand({
    summary: 'Run a profile’s health check.',
    cli: ['name'],
    input: Named,
    output: Profile,
  }),
  'plugin.list': defineCommand({
    summary: 'List the manifests in the data folder’s plugins folder, with their errors.',
    cli: [],
    input: NoInput,
    output: z.array(PluginFile),
  }),
};
