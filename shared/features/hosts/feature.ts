import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { Done, NoInput } from '../../contract/fields';
import { list } from '../../contract/print';
import { oneLine } from '../../lib/text';
import { Port } from '../servers/feature';
import { Host, HostName } from './model';
import { connected } from './print';

const OneHost = z.strictObject({ name: HostName });

export const hostCommands = {
  'host.add': defineCommand({
    summary: 'Connect to Wheelhouse on another machine over SSH, or in WSL, now and at every start.',
    hosts: 'here',
    devices: 'none',
    writes: true,
    input: OneHost.extend({
      program: z
        .string()
        .trim()
        .min(1)
        .max(4096)
        .regex(/^\P{Cc}+$/u, 'must be one line')
        .optional()
        .describe('The path of "wheelhouse" there, if it is not on the PATH that ssh gets'),
      wsl: z.boolean().optional().describe('The name is that of a WSL distribution on this machine'),
      interactive: z.boolean().optional().meta({ description: 'The caller answers what ssh asks', cli: 'terminal' }),
    }),
    output: Host,
    cli: { args: ['name'], print: connected },
  }),
  'host.list': defineCommand({
    summary: 'List the hosts.',
    hosts: 'here',
    input: NoInput,
    output: z.array(Host),
    cli: {
      print: list(
        ['NAME', 'STATE', 'VERSION', 'NOTE'],
        ({ name, state, version, problem }) => [
          name,
          state,
          version ?? '',
          state === 'prompting'
            ? `ssh asks something. Run: wheelhouse host connect ${name}`
            : oneLine(problem?.message ?? '', 300),
        ],
        'No hosts yet. Add one from your SSH config with: wheelhouse host add NAME',
      ),
    },
  }),
  'host.connect': defineCommand({
    summary: 'Try a host again now, and wait until it is connected.',
    hosts: 'here',
    input: OneHost.extend({
      interactive: z.boolean().optional().meta({ description: 'The caller answers what ssh asks', cli: 'terminal' }),
    }),
    output: Host,
    cli: { args: ['name'], print: connected },
  }),
  'host.remove': defineCommand({
    summary: 'Remove a host from this machine. Everything there keeps running.',
    hosts: 'here',
    devices: 'none',
    writes: true,
    input: OneHost,
    output: Host,
    cli: { args: ['name'], print: ({ name }) => `Removed ${name}. Everything there goes on running.` },
  }),
  'host.forward': defineCommand({
    summary: 'Make a port of a host reachable on this machine’s loopback, until Wheelhouse quits.',
    hosts: 'here',
    devices: 'none',
    input: OneHost.extend({
      port: Port.describe('The port on the host'),
      stop: z.boolean().optional().describe('Stop forwarding it'),
    }),
    output: z.object({ url: z.string().nullable() }),
    cli: { args: ['name', 'port'], print: ({ url }) => url ?? 'It is no longer forwarded.' },
  }),
  'host.suggest': defineCommand({
    summary: 'List the names in your SSH config that are not hosts yet.',
    hosts: 'here',
    devices: 'none',
    input: z.strictObject({ wsl: z.boolean().optional().describe('List WSL’s distributions instead') }),
    output: z.array(z.string()),
    cli: { print: (names) => names.join('\n') || 'There is no other to suggest.' },
  }),
  'host.type': defineCommand({
    summary: 'Type into the terminal in which ssh asks for a passphrase or about a host key. Nothing is stored.',
    hosts: 'here',
    devices: 'none',
    input: OneHost.extend({ keys: z.string().min(1).max(1_000) }),
    output: Done,
    cli: null,
  }),
  'host.follow': defineCommand({
    summary: 'Send each host’s state and records as `host` messages, then every change, until the connection closes.',
    limitedDevices: { sees: (names) => names },
    hosts: 'here',
    input: z.strictObject({ records: z.boolean().default(true).describe('False sends only the states') }),
    output: z.object({ names: z.array(z.string()) }),
    whileStarting: true,
    cli: null,
  }),
};

/** What a cockpit calls on its hosts. */
export const linkCommands = {
  'link.greet': defineCommand({
    summary: 'Begin a link from another cockpit, and end any earlier one from it. A link sees no host of this one.',
    hosts: 'here',
    devices: 'none',
    // Loose, so that a later version can still learn which side is to be updated.
    input: z.object({ cockpit: z.string().max(100) }),
    output: z.object({
      link: z.int(),
      version: z.string().max(100),
      cockpit: z.string().max(100),
      userHome: z.string().max(4096),
      seq: z.number(),
    }),
    cli: null,
  }),
  'link.look-up': defineCommand({
    summary: 'Say what came of the write with this key. Nothing is run.',
    hosts: 'here',
    devices: 'none',
    input: z.strictObject({ key: z.string().max(500) }),
    output: z.object({ outcome: z.enum(['done', 'absent', 'unknown']), result: z.unknown().optional() }),
    cli: null,
  }),
};

export const hostContract = defineContract({
  commands: { ...hostCommands, ...linkCommands },
  groups: { host: 'Other machines, reached over SSH, and WSL.' },
  errors: {
    HOST_NOT_FOUND: 'No host has that name.',
    HOST_OFFLINE: 'The host is not connected, so nothing was sent.',
    HOSTS_MIXED: 'The command names records on two machines.',
    NOT_DELIVERED: 'The link was cut before the call arrived. It had no effect.',
    NOT_ASKING: 'An answer was sent while ssh had no question.',
    NO_SSH: '`ssh` is not on your login shell’s `PATH`.',
    NO_WSL: 'There is no `wsl.exe`, or no such distribution.',
    FORWARD_FAILED: 'ssh could not forward the port. The message has the command to run yourself.',
    HOST_ASKS: 'ssh has a question, and the command has no terminal to ask it in.',
    HOST_CANCELLED: 'Connecting was cancelled.',
    HOST_DUPLICATE: 'The host is this cockpit, or one that you have under another name.',
    HOST_FAILED: '`wheelhouse pipe` ended with an error on the host.',
    HOST_KEY_CHANGED: 'The host’s key is not the known one.',
    HOST_KEY_UNKNOWN: 'The host’s new key was not accepted.',
    HOST_LOGIN_REFUSED: 'The host refused your login.',
    HOST_NOT_INSTALLED: '`wheelhouse` was not found on the host. Install it, or give its path with `--program`.',
    HOST_PROTOCOL: 'The host sent something that is not the protocol.',
    HOST_REPLACED: 'A newer link from the same cockpit took this one’s place.',
    HOST_UNKNOWN: 'ssh cannot resolve the host’s name.',
    HOST_UNREACHABLE: 'The host could not be reached, or has stopped answering.',
    HOST_VERSION: 'The two versions cannot work together. The message says which to update.',
  },
});
