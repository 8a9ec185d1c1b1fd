import type * as z from 'zod';
import type { Command } from '../contract/command';
import type { Contract } from '../contract/feature';
import { CONTRACTS } from '../features';
import { cockpitContract } from './cockpit';
import { gather, type Merged, type PartOf } from './contracts';

const contracts: Contract[] = [...CONTRACTS, cockpitContract];

type Commands = (typeof cockpitContract)['commands'] & Merged<PartOf<'commands'>>;
export type CommandName = keyof Commands;
export type InputOf<Name extends CommandName> = z.input<Commands[Name]['input']>;
export type ParsedInputOf<Name extends CommandName> = z.output<Commands[Name]['input']>;
export type OutputOf<Name extends CommandName> = z.output<Commands[Name]['output']>;

export const commands = gather(contracts.map((each) => each.commands)) as Record<CommandName, Command>;
export const COMMAND_NAMES = Object.keys(commands) as CommandName[];
export const COMMAND_GROUPS = gather(contracts.map(({ groups }) => groups));

export function isCommandName(name: string): name is CommandName {
  return Object.hasOwn(commands, name);
}
