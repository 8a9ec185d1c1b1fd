import * as z from 'zod';
import { defineCommand, Done, NoInput } from '../../contract/command';
import { Host, HostName } from './model';

const OneHost = z.strictObject({ name: HostName });

export const hostCommands = {
  'host.add': defineCommand({
    summary: 'Connect to Wheelhouse on another machine over SSH, now and at every start.',
    hosts: 'none',
    devices: 'none',
    writes: true,
    cli: ['name'],
    input: OneHost.extend({
      program: z
        .string()
        .trim()
        .min(1)
        .max(4096)
        .regex(/^\P{Cc}+$/u, 'must be one line')
        .optional()
        .describe('The path of "wheelhouse" there, if it is not on the PATH that ssh gets'),
      interactive: z.boolean().optional().meta({ description: 'The caller answers what ssh asks', cli: 'terminal' }),
    }),
    output: Host,
  }),
  'host.list': defineCommand({
    summary: 'List the hosts.',
    hosts: 'none',
    cli: [],
    input: NoInput,
    output: z.array(Host),
  }),
  'host.connect': defineCommand({
    summary: 'Try a host again now, and wait until it is connected.',
    hosts: 'none',
    cli: ['name'],
    input: OneHost.extend({
      interactive: z.boolean().optional().meta({ description: 'The caller answers what ssh asks', cli: 'terminal' }),
    }),
    output: Host,
  }),
  'host.remove': defineCommand({
    summary: 'Forget a host. Everything there goes on running.',
    hosts: 'none',
    devices: 'none',
    writes: true,
    cli: ['name'],
    input: OneHost,
    output: Host,
  }),
  'host.suggest': defineCommand({
    summary: 'List the names in your SSH config that are not hosts yet.',
    hosts: 'none',
    devices: 'none',
    cli: [],
    input: NoInput,
    output: z.array(z.string()),
  }),
  'host.type': defineCommand({
    summary: 'Type into the terminal in which ssh asks for a passphrase or about a host key. Nothing is stored.',
    hosts: 'none',
    devices: 'none',
    input: OneHost.extend({ keys: z.string().min(1).max(1_000) }),
    output: Done,
  }),
  'host.follow': defineCommand({
    summary: 'Send each host’s state and records as `host` messages, then every change, until the connection closes.',
    hosts: 'none',
    input: z.strictObject({ records: z.boolean().default(true).describe('False sends only the states') }),
    output: z.object({ names: z.array(z.string()) }),
  }),
};

/** What a cockpit calls on its hosts. */
export const linkCommands = {
  'link.greet': defineCommand({
    summary: 'Begin a link from another cockpit, and end any earlier one from it. A link sees no host of this one.',
    hosts: 'none',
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
  }),
  'link.look-up': defineCommand({
    summary: 'Say what came of the write with this key. Nothing is run.',
    hosts: 'none',
    devices: 'none',
    input: z.strictObject({ key: z.string().max(200) }),
    output: z.object({ outcome: z.enum(['done', 'absent', 'unknown']), result: z.unknown().optional() }),
  }),
};
