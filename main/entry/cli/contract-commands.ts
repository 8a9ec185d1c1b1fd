import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Option, type Command as Program } from 'commander';
import * as z from 'zod';
import type { Command } from '../../../shared/contract/command';
import { exportParts } from '../../../shared/contract/export-parts';
import { ExportPart } from '../../../shared/contract/fields';
import { ownId } from '../../../shared/contract/ids';
import { HostName } from '../../../shared/features/hosts/model';
import { turnContract } from '../../../shared/features/turns/feature';
import {
  COMMAND_GROUPS,
  COMMAND_NAMES,
  commands,
  type CommandName,
  type InputOf,
  type OutputOf,
} from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import { describeIssues, IN_PLAIN_WORDS } from '../../../shared/protocol/issues';
import { withCockpit } from '../../foundation/api/connect';
import { dataFolder } from '../../foundation/files/data-folder';
import { decodeUserText, parseUserJson } from '../../foundation/files/user-text';
import { platform } from '../../platform/platform';
import { unqualify } from '../../remote/hosts/qualify';
import { hostGiven, print, printParts, printProgress, wantsJson } from './output';
import { printerFor } from './printer';
import { warnOfQueued } from './queued-messages';
import { answeringSsh } from './ssh-questions';
import { withProgress } from './turn-progress';

/** An input field, as its JSON Schema describes it. */
const Field = z.object({
  type: z.unknown().optional(),
  description: z.string().default(''),
  enum: z.array(z.string()).optional(),
  default: z.unknown().optional(),
  /** For a list, the flag that gives one item. */
  flag: z.string().optional(),
  cli: z.enum(['path', 'idOrPath', 'text', 'keys', 'switch', 'json', 'here', 'environment', 'terminal']).optional(),
  /** Several arguments make one text. */
  words: z.boolean().optional(),
});
type Field = z.infer<typeof Field>;
const Fields = z.object({ properties: z.record(z.string(), Field), required: z.array(z.string()).default([]) });

/** On Windows, one letter before a colon is a drive. */
const couldBeHost = (name: string): boolean =>
  HostName.safeParse(name).success && (!platform.hasDriveLetters || name.length > 1);

const readPiped = async (): Promise<string> => decodeUserText(await buffer(process.stdin), 'Standard input');

/** On a host, this process's folder and variables mean nothing. */
async function toValue(given: unknown, field: Field, isHere: boolean): Promise<unknown> {
  const { type, cli } = field;
  if (cli === 'terminal') return process.stdin.isTTY;
  if (cli === 'environment') return isHere ? process.env : undefined;
  if (cli === 'here' && given === undefined) return isHere ? process.cwd() : undefined;
  if (Array.isArray(given) && field.words) return toValue(given.join(' '), field, isHere);
  if (Array.isArray(given)) return Promise.all(given.map((item) => toValue(item, field, isHere)));
  if (typeof given !== 'string') return given;
  if (cli === 'json') return parseUserJson(given === '-' ? await readPiped() : given, 'The input');
  if (type === 'integer' || type === 'number') return Number.isFinite(Number(given)) ? Number(given) : given;
  const isPath = cli === 'path' || cli === 'here' || (cli === 'idOrPath' && !z.uuid().safeParse(ownId(given)).success);
  // An empty or home-relative path is left for the cockpit to refuse or expand.
  if (isPath) return !isHere || /^(~([/\\]|$)|$)/.test(given) ? given : resolve(given);
  if (given !== '-' || (cli !== 'text' && cli !== 'keys')) return given;
  const piped = await readPiped();
  return cli === 'keys' ? piped : piped.replace(/\r\n/g, '\n').replace(/\n$/, '');
}

function toOption(name: string, field: Field, required: boolean): Option {
  const word = field.flag ?? name;
  const flag = `--${word.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const isList = field.type === 'array';
  const note = isList ? ' (repeatable)' : field.default ? ` (default: ${JSON.stringify(field.default)})` : '';
  const option = new Option(
    field.type === 'boolean' ? flag : `${flag} <${word}>`,
    (required ? 'Required. ' : '') + field.description + note,
  );
  if (isList) option.argParser((item: string, items: string[] = []) => [...items, item]);
  return (field.enum ? option.choices(field.enum) : option).makeOptionMandatory(required);
}

/** The subcommand at a dotted name, made if need be. */
export function subcommand(program: Program, name: string): Program {
  return name.split('.').reduce((parent, word) => {
    const existing = parent.commands.find((child) => child.name() === word);
    return existing ?? parent.command(word).description(COMMAND_GROUPS[word] ?? '');
  }, program);
}

/** Checked before the message is sent, since a failure after that would invite sending it again. */
function parseTimeout(seconds: string): number | undefined {
  const { data, error } = turnContract.commands['turn.wait'].input.shape.timeout.safeParse(
    Number(seconds),
    IN_PLAIN_WORDS,
  );
  if (error) throw new CockpitError('INVALID_INPUT', `--timeout ${describeIssues(error).join('; ')}.`);
  return data;
}

function addCommand(program: Program, name: CommandName, form: NonNullable<Command['cli']>): void {
  const { summary, input, writes } = commands[name];
  const { args = [] } = form;
  const { properties, required } = Fields.parse(z.toJSONSchema(input, { io: 'input' }));
  const command = subcommand(program, name).description(summary);
  for (const field of args) {
    const { type, words, description } = properties[field] ?? {};
    const word = type === 'array' || words ? `${field}...` : field;
    command.argument(type !== 'array' && required.includes(field) ? `<${word}>` : `[${word}]`, description);
  }
  for (const [field, schema] of Object.entries(properties)) {
    if (args.includes(field) || schema.type === 'object' || schema.cli === 'terminal') continue;
    const option = toOption(field, schema, required.includes(field));
    command.addOption(option);
    if (schema.cli === 'switch') command.option(option.flags.replace('--', '--no-'), 'Turn that off');
  }
  if (writes) command.option('--key <key>', 'Idempotency key: repeating a call with it returns the first result');

  if ('cancelsQueued' in form) command.option('--yes', 'Do not ask before cancelling its queued messages');
  if (form.startsTurn) {
    command.option('--wait', 'Then wait, as "turn wait" does, and say on standard error what for');
    command.option('--timeout <seconds>', 'Stop waiting after this many seconds, with exit code 2', parseTimeout);
  }

  command.action(async () => {
    const options = command.opts<Record<string, unknown> & { key?: string; timeout?: number }>();
    const host = hostGiven(program);
    const typed = Object.entries(properties).map(([field, schema]): [string, unknown] => [
      field,
      args.includes(field) ? command.processedArgs[args.indexOf(field)] : options[schema.flag ?? field],
    ]);
    const isHere = !host && !unqualify(input, Object.fromEntries(typed), couldBeHost).hosts.some(Boolean);
    const given: Record<string, unknown> = {};
    for (const [field, text] of typed) given[field] = await toValue(text, properties[field] as Field, isHere);
    if (form.inParts && given.after === undefined) {
      return withCockpit(dataFolder(), (client) => {
        const fetch = async (after: number): Promise<ExportPart> =>
          ExportPart.parse(await client.at(host).call(name, { ...given, after }));
        return printParts(program, exportParts(fetch));
      });
    }
    const { value, printer } = await withCockpit(dataFolder(), async (client) => {
      client.listen((pushed) => pushed.type === 'warning' && console.error(`wheelhouse: ${pushed.message}`));
      client.listen((pushed) => pushed.type === 'progress' && printProgress(pushed));
      const call = (): Promise<OutputOf<CommandName>> =>
        client.at(host).call(name, given as InputOf<CommandName>, options.key);
      if (form.cancelsQueued?.(given))
        await warnOfQueued(client.at(host), String(given.session), !options.yes && !wantsJson(program));
      let value = await (given.interactive ? answeringSsh(client, String(given.name), call) : call());

      if (options.wait && value && 'turnId' in value && value.turnId) {
        const waiting = client.call('turn.wait', { turn: value.turnId, timeout: options.timeout });
        value = { ...value, ...(await withProgress(client, value.turnId, waiting)) };
      }
      return { value, printer: await printerFor(client, (!wantsJson(program) && form.namesSessions?.(value)) || []) };
    });
    const words = (): string => form.print(value, printer);
    if (form.verbatim && !wantsJson(program)) process.stdout.write(words());
    else print(program, value, words, (text) => (process.stdout.isTTY && form.paint?.(text)) || text);
  });
}

/**
 * Gives the CLI the commands of the contract that have a CLI form. Deriving the flags of them all would be a third of
 * a call's time, so a line that begins with the name of a command, or of a group, gets only that.
 */
export function addContractCommands(program: Program, given: string[]): void {
  const names = COMMAND_NAMES.filter((name) => commands[name].cli);
  const [first, second] = given.filter((word) => word !== '--json');
  const group = names.filter((name) => name.split('.')[0] === first);
  const exact = group.filter((name) => name === `${first}.${second}`);
  const isKnown = group.length > 0 || program.commands.some((command) => command.name() === first);
  for (const name of exact.length > 0 ? exact : isKnown ? group : names) {
    const { cli } = commands[name];
    if (cli) addCommand(program, name, cli);
  }
}
