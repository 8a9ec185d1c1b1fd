import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Option, type Command as Program } from 'commander';
import { exportParts } from '../../../shared/contract/export-parts';
import type { ExportPart } from '../../../shared/contract/fields';
import { MAX_WAIT_SECONDS } from '../../../shared/contract/limits';
import { hostNameProblem } from '../../../shared/features/hosts/name';
import { hostOf, ownId } from '../../../shared/lib/host-ids';
import type { CommandName, InputOf, OutputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import { decodeUserText, parseUserJson } from '../../foundation/files/user-text';
import { platform } from '../../platform/platform';
import { CATALOG, formOf, usageOf, type Field } from './catalog';
import { withClient } from './connection';
import { hostGiven, print, printParts, printProgress, wantsJson } from './output';
import { printerFor } from './printer';
import { warnOfQueued } from './queued-messages';
import { answeringSsh } from './ssh-questions';
import { withProgress } from './turn-progress';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Whether an id begins with a host's name. On Windows, one letter before a colon is a drive. */
function isOnHost(id: unknown): boolean {
  const name = typeof id === 'string' && hostOf(id);
  return Boolean(name && !hostNameProblem(name.trim()) && (!platform.hasDriveLetters || name.length > 1));
}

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
  const isPath = cli === 'path' || cli === 'here' || (cli === 'idOrPath' && !UUID.test(ownId(given)));
  // An empty or home-relative path is left for the cockpit to refuse or expand.
  if (isPath) return !isHere || /^(~([/\\]|$)|$)/.test(given) ? given : resolve(given);
  if (given !== '-' || (cli !== 'text' && cli !== 'keys')) return given;
  const piped = await readPiped();
  return cli === 'keys' ? piped : piped.replace(/\r\n/g, '\n').replace(/\n$/, '');
}

function toOption(name: string, field: Field, isNeeded: boolean): Option {
  const isFilledIn = isNeeded && field.cli === 'here';
  const required = isNeeded && !isFilledIn;
  const word = field.flag ?? name;
  const flag = `--${word.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const isList = field.type === 'array';
  const fallback = isFilledIn ? 'the current folder' : !isList && field.default ? JSON.stringify(field.default) : '';
  const notes = [isList && 'repeatable', fallback && `default: ${fallback}`].filter(Boolean);
  const note = notes.length > 0 ? ` (${notes.join('; ')})` : '';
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
    return existing ?? parent.command(word).description(CATALOG.groups[word] ?? '');
  }, program);
}

/** Checked before the message is sent, since a failure after that would invite sending it again. */
function parseTimeout(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MAX_WAIT_SECONDS) return seconds;
  const wanted = !Number.isFinite(seconds) ? 'a number' : seconds > 0 ? `at most ${MAX_WAIT_SECONDS}` : 'more than 0';
  throw new CockpitError('INVALID_INPUT', `--timeout must be ${wanted}.`);
}

/** A folder that a command cannot do without is filled in only for the operator, and only on this machine. */
function requireFolder(command: Program, field: string, isHere: boolean): void {
  if (isHere && !process.env.WHEELHOUSE_TOKEN) return;
  const why = isHere ? '' : '. The current folder means nothing on a host';
  command.error(`required option '--${field} <${field}>' not specified${why}`, {
    code: 'commander.missingMandatoryOptionValue',
  });
}

function addCommand(program: Program, name: CommandName): void {
  const usage = usageOf(name);
  const { summary, args, properties, required, ids } = usage;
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
  if (usage.takesKey)
    command.option('--key <key>', 'Idempotency key: repeating a call with it returns the first result');

  if (usage.takesYes) command.option('--yes', 'Do not ask before cancelling its queued messages');
  if (usage.takesWait) {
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
    const isHere = !host && !typed.some(([field, text]) => ids.includes(field) && [text].flat().some(isOnHost));
    for (const [field, text] of typed)
      if (text === undefined && properties[field]?.cli === 'here' && required.includes(field))
        requireFolder(command, field, isHere);
    const given: Record<string, unknown> = {};
    for (const [field, text] of typed) given[field] = await toValue(text, properties[field] as Field, isHere);
    if (usage.inParts && given.after === undefined) {
      return withClient((client) => {
        const fetch = async (after: number): Promise<ExportPart> =>
          (await client.at(host).call(name, { ...given, after })) as ExportPart;
        return printParts(program, exportParts(fetch));
      });
    }
    await withClient(async (client) => {
      client.listen((pushed) => pushed.type === 'warning' && console.error(`wheelhouse: ${pushed.message}`));
      client.listen((pushed) => pushed.type === 'progress' && printProgress(pushed));
      const call = (): Promise<OutputOf<CommandName>> =>
        client.at(host).call(name, given as InputOf<CommandName>, options.key);
      if (usage.takesYes && formOf(name).cancelsQueued?.(given))
        await warnOfQueued(client.at(host), String(given.session), !options.yes && !wantsJson(program));
      const answer = given.interactive ? answeringSsh(client, String(given.name), call) : call();
      // The printer loads while the cockpit works.
      const form = wantsJson(program) ? null : formOf(name);
      let value = await answer;

      if (options.wait && value && 'turnId' in value && value.turnId) {
        const waiting = client.call('turn.wait', { turn: value.turnId, timeout: options.timeout });
        value = { ...value, ...(await withProgress(client, value.turnId, waiting)) };
      }
      if (!form) return console.log(JSON.stringify(value));
      const words = form.print(value, await printerFor(client, form.namesSessions?.(value) ?? []));
      if (form.verbatim) process.stdout.write(words);
      else
        print(
          program,
          value,
          () => words,
          (text) => (process.stdout.isTTY && form.paint?.(text)) || text,
        );
    });
  });
}

/**
 * Gives the CLI the commands of the contract that have a CLI form. Adding them all takes several milliseconds, so a
 * line that begins with the name of a command, or of a group, gets only that.
 */
export function addContractCommands(program: Program, given: string[]): void {
  const [first, second] = given.filter((word) => word !== '--json');
  const group = CATALOG.names.filter((name) => name.split('.')[0] === first);
  const exact = group.filter((name) => name === `${first}.${second}`);
  const isKnown = group.length > 0 || program.commands.some((command) => command.name() === first);
  for (const name of exact.length > 0 ? exact : isKnown ? group : CATALOG.names) addCommand(program, name);
}
