#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { Argument, Command as Program, CommanderError, InvalidArgumentError } from 'commander';
import { version } from '../../../package.json';
import { table } from '../../../shared/contract/print';
import { hostNameProblem } from '../../../shared/features/hosts/name';
import { revealInvisible } from '../../../shared/lib/text';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import { dataFolder } from '../../foundation/files/data-folder';
import { COMPLETION_SCRIPTS, completions, lineCompletions } from './completion';
import { addContractCommands, subcommand } from './contract-commands';
import { liveValues } from './live-values';
import { hostGiven, print, wantsJson } from './output';
import { pathOf, reference } from './reference';
import type { ServeOptions } from './serve';
import { withNearSuggestions } from './suggestions';

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}

function parseHost(text: string): string {
  const problem = hostNameProblem(text.trim());
  if (problem) throw new InvalidArgumentError(`A host’s name ${problem}.`);
  return text.trim();
}

/** For a command that never asks a cockpit to pass it on. */
function refuseHost(command: Program): void {
  const host = hostGiven(program);
  if (host)
    throw new CockpitError(
      'NOT_SUPPORTED',
      `That command does not take --host. Try: ssh ${host} wheelhouse ${pathOf(command).join(' ')}`,
    );
}

const program: Program = new Program('wheelhouse')
  .description('A cockpit for people who run many coding agents. WHEELHOUSE_HOME names its data folder.')
  .version(version)
  .option('--json', 'Print one JSON value')
  .option(
    '--host <name>',
    'Run the command on this host. An id or ref such as build:@3 names its host itself',
    parseHost,
  )
  .addHelpText(
    'after',
    `
To begin, open the app or run "wheelhouse serve". Then, in your project:
  wheelhouse session new --agent claude --mode ask
  wheelhouse send latest "Run the tests" --wait`,
  )
  .configureHelp({ showGlobalOptions: true })
  // Failures are printed below, in one form.
  .configureOutput({ outputError: () => undefined })
  .exitOverride();

// The parts below load only when asked for, so that everyday commands start quickly. scripts/cli-bundle.mjs lists them.
program
  .command('serve')
  .hook('preAction', refuseHost)
  .description('Run the cockpit without a window, for a browser on this machine.')
  .option('--port <port>', 'The port on 127.0.0.1 (default: any free one)', parsePort)
  .option('--stand-in', 'Exit when the app or another "serve" starts on this data folder')
  .option('--service', 'For a service manager: as --stand-in, but print no address, and wait while another runs')
  .action(async (options: ServeOptions) =>
    (await import('./serve')).serve(program, dataFolder(), fileURLToPath(new URL('..', import.meta.url)), options),
  );

const service = program
  .command('service')
  .hook('preAction', refuseHost)
  .description('Keep "serve" running whenever the app is not, by the system’s own service manager.');

service
  .command('install')
  .description('Add the service’s one file, and start it.')
  .action(async () => {
    const programs = fileURLToPath(new URL('.', import.meta.url));
    const state = await (await import('./service')).installService(dataFolder(), programs);
    print(program, state, () => `Installed as ${state.file}\n${state.advice}`);
  });

service
  .command('status')
  .description('Say whether the service is installed.')
  .action(async () => {
    const state = await (await import('./service')).serviceState(dataFolder());
    print(program, state, () => (state.installed ? `Installed as ${state.file}` : 'Not installed.'));
  });

service
  .command('remove')
  .description('Stop the service, and remove its file. Agents keep running.')
  .action(async () =>
    print(program, await (await import('./service')).removeService(dataFolder()), () => 'It is not installed now.'),
  );

program
  .command('doctor')
  .hook('preAction', refuseHost)
  .description('Check this machine for what Wheelhouse needs.')
  .action(async () => {
    const checks = await (await import('./doctor')).diagnose(dataFolder());
    const ok = checks.every(({ level }) => level !== 'error');
    const marks = { ok: '✓', warning: '!', error: '✗' };
    print(program, { ok, checks }, () =>
      table(checks.map(({ level, name, message }) => [marks[level], name, message])),
    );
    if (!ok) process.exitCode = 1;
  });

program
  .command('version')
  .hook('preAction', refuseHost)
  .description('Print the version, as --version does.')
  .action(() => print(program, { version }, () => version));

// The library's own `help` reads one word, and would answer `help session new` with the help of `session`.
const typed = process.argv.slice(2);
const given = typed[0] === 'help' && typed.length > 2 ? [...typed.slice(1), '--help'] : typed;

// Before `complete` and `reference` are known, since those need every command.
addContractCommands(program, given);

subcommand(program, 'session.attach')
  .description('Show a session in this terminal, even while the app is closed. Ctrl-b then d leaves it.')
  .argument('<session>', 'An id, @ref, agent name, "only" or "latest"')
  .action(async (session: string) => (await import('./attach')).attach(dataFolder(), session, hostGiven(program)));

subcommand(program, 'events.follow')
  .hook('preAction', refuseHost)
  .description('Print each event as it happens; with --json, one JSON value a line.')
  .option('--after <seq>', 'Start after this event (default: an integration’s last acknowledged one, else now)', Number)
  .action(async ({ after }: { after?: number }) =>
    (await import('./follow-events')).followEvents(program, dataFolder(), after),
  );

program
  .command('pipe')
  .hook('preAction', refuseHost)
  .description(
    'For another cockpit, over ssh: carry the protocol on standard input and output, starting "serve" if need be.',
  )
  .action(async () => (await import('./pipe')).pipe(dataFolder(), fileURLToPath(import.meta.url)));

program
  .command('mcp')
  .hook('preAction', refuseHost)
  .description(
    'For agents and integrations: serve the commands that they may call as MCP tools, on standard input and output.',
  )
  .action(async () => void (await import('../mcp/main')));

program
  .command('hook')
  .hook('preAction', refuseHost)
  .description('For agents: report the hook given as JSON on standard input, and print any decision.')
  .option('--adopted', 'Stay silent unless the agent is an adopted session')
  .option('--typed', 'Stay silent if a script runs the agent')
  .option('--mapped', 'Stay silent unless the agent was started by a manifest with a hookMap')
  .option('--event <name>', 'With a hookMap: the agent’s name for the event, if the JSON does not give it')
  .action(async () => void (await import('../hook/main')));

program
  .command('completion')
  .description('Print the script that makes a shell complete commands, flags, and names such as sessions and requests.')
  .addArgument(new Argument('<shell>', 'The shell').choices(Object.keys(COMPLETION_SCRIPTS)))
  .action((shell: keyof typeof COMPLETION_SCRIPTS) => console.log(COMPLETION_SCRIPTS[shell]));

program
  .command('complete', { hidden: true })
  .argument('[words...]')
  .option('--line <line>')
  .action(async (words: string[], { line }: { line?: string }) => {
    const found = line
      ? lineCompletions(program, line, words[0] ?? '', liveValues)
      : completions(program, words, liveValues);
    console.log((await found).join('\n'));
  });

program.command('reference', { hidden: true }).action(() => console.log(reference(program)));

/** The deepest command that the arguments name. */
const namedBy = (command: Program): Program => {
  const child = command.commands.find((each) => each.name() === command.args[0]);
  return child ? namedBy(child) : command;
};

/** The library checks for required flags first, which would hide a typo in one of them. */
function usageFault({ code, message }: CommanderError): string {
  if (code === 'commander.help') return 'Name a command';
  const command = namedBy(program);
  const isUnknown = code === 'commander.unknownCommand' || code === 'commander.unknownOption';
  const globalFlags = program.options.flatMap(({ long }) => long ?? []);
  const fault = (isUnknown ? withNearSuggestions(message, globalFlags) : message)
    .replace(/^error: /, '')
    .replace('\n', ' ')
    .replace(/\.$/, '');
  const isMissingFlag = code === 'commander.missingMandatoryOptionValue';
  const flags = given.includes('--') ? given.slice(0, given.indexOf('--')) : given;
  const unknown = isMissingFlag && command.args.find((word) => word.startsWith('--') && flags.includes(word));
  return unknown ? `unknown option '${unknown.split('=')[0]}', and ${fault}` : fault;
}

function report(error: unknown): void {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  process.exitCode = 1;
  const showedHelp = error instanceof CommanderError && error.code === 'commander.help';
  const help = ['wheelhouse', ...pathOf(namedBy(program)), '--help'].join(' ');
  const failure = toFailure(
    error instanceof CommanderError ? new CockpitError('INVALID_COMMAND', `${usageFault(error)}. See: ${help}`) : error,
  );
  if (failure.code === 'WAIT_TIMEOUT') process.exitCode = 2;
  if (wantsJson(program)) console.log(JSON.stringify({ error: failure }));
  else if (!showedHelp) console.error(`wheelhouse: ${revealInvisible(failure.message)}`);
}

export const finished = program.parseAsync(given, { from: 'user' }).catch(report);
