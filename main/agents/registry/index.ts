import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import {
  ASK_MODE,
  type Agent,
  type Health,
  type PluginFile,
  type Profile,
} from '../../../shared/features/agents/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { DataFolder } from '../../foundation/files/data-folder';
import { expandHome } from '../../foundation/files/files';
import type { Place, ShellSetUp, UserShell } from '../../foundation/shell/user-shell';
import { platform } from '../../platform/platform';
import type { ProcessInfo } from '../../platform/process-info';
import { parseEnvironment, type Environment } from '../../platform/run';
import { orElse } from '../../platform/unsupported';
import { anyAcpAgent, copilot, gemini, opencode, qwen } from '../acp/agents';
import type { AgentAdapter } from '../adapter';
import { claude } from '../claude/adapter';
import { codex } from '../codex/adapter';
import { job } from '../job/adapter';
import type { Launch } from '../launch';
import { Manifest } from '../manifest';
import { pi } from '../pi/adapter';
import { pluginAdapter } from '../plugins/adapter';
import { loadManifests } from '../plugins/load';
import practiceManifest from '../plugins/practice.json';
import { shell } from '../shell/adapter';
import { locate, typedCommand, type AgentCommand } from './typed-command';

const BUILT_IN = [
  claude,
  codex,
  gemini,
  opencode,
  qwen,
  copilot,
  pi,
  pluginAdapter(Manifest.parse(practiceManifest)),
  shell,
  anyAcpAgent,
];
const SELECTOR_WORDS = ['only', 'latest'];

export const AGENT_MARKERS = BUILT_IN.flatMap((adapter) => adapter.markers ?? []);
export const AGENT_NAMES = BUILT_IN.map(({ name }) => name);
export const AGENT_SETTINGS = BUILT_IN.flatMap((adapter) => adapter.projectSettings ?? []);

/** Adds an agent whose adapter is code outside this folder. It holds for the whole process, as stored sessions name it. */
export function registerAdapter(adapter: AgentAdapter): void {
  BUILT_IN.push(adapter);
}

/** An agent with the profile, if any, that it was chosen by. */
export type AgentChoice = Pick<Launch, 'adapter' | 'profile'>;

export function adapterOf({ adapter }: Pick<Launch, 'adapter'>): AgentAdapter {
  if (typeof adapter !== 'string') return pluginAdapter(adapter);
  const builtIn = [...BUILT_IN, job].find(({ name }) => name === adapter);
  if (!builtIn)
    throw new CockpitError(
      'AGENT_UNKNOWN',
      `This version of Wheelhouse has no agent "${adapter}". See: wheelhouse agent list`,
    );
  return builtIn;
}

/** Whether a process is a server that runs commands for agents outside their terminals. */
export async function runsAgentCommands(info: ProcessInfo): Promise<boolean> {
  return (await Promise.all(BUILT_IN.map(async (adapter) => adapter.sharedServer?.recognises(info)))).includes(true);
}

export const nameOf = (choice: AgentChoice): string => choice.profile?.name ?? adapterOf(choice).name;

export const installHintOf = (choice: AgentChoice): string | null =>
  choice.profile?.command ? `Its command is ${choice.profile.command}.` : adapterOf(choice).installHint;

/** The agent's own name for a requested mode; null passes none. */
export function resolveMode(adapter: AgentAdapter, requested: string | undefined): string | null {
  if (!requested) return null;
  if (requested === ASK_MODE) return adapter.askMode;
  if (adapter.needsProfile || Object.hasOwn(adapter.modes, requested)) return requested;
  const names = [...new Set([ASK_MODE, ...Object.keys(adapter.modes)])].join(', ');
  throw new CockpitError('MODE_UNKNOWN', `${adapter.label} has no mode "${requested}". Choose one of: ${names}.`);
}

/** The mode that holds when none is asked for; null when the agent's own settings decide. */
async function ownModeOf(
  adapter: AgentAdapter,
  profile: Profile | null,
  args: string[],
  configHome: string,
): Promise<string | null> {
  const stored = profile?.mode === ASK_MODE ? adapter.askMode : profile?.mode;
  return stored || ((await adapter.modeInArguments?.(args, configHome)) ?? null);
}

export function configHomeIn({ configHome }: AgentAdapter, environment: Environment): string {
  const home = environment.HOME ?? homedir();
  return configHome ? resolve(environment[configHome.variable] || join(home, configHome.folder)) : home;
}

/** The usual one is not named: given its own folder by name, Claude Code looks elsewhere for its login and settings. */
export function setConfigHome(adapter: AgentAdapter, environment: Environment, configHome: string): void {
  const variable = adapter.configHome?.variable;
  if (!variable || configHome === configHomeIn(adapter, environment)) return;
  delete environment[variable];
  if (configHome !== configHomeIn(adapter, environment)) environment[variable] = configHome;
}

/** Null where the system does not show a process's variables. */
export async function configHomeOf(adapter: AgentAdapter, pid: number): Promise<string | null> {
  const environment: Environment = orElse(await platform.processes.environmentOf(pid), {});
  return Object.keys(environment).length > 0 ? configHomeIn(adapter, environment) : null;
}

/** Every agent that can be started: built in, from a plugin's manifest, or by a profile. */
export class AgentRegistry {
  constructor(
    private readonly userShell: UserShell,
    private readonly folder: DataFolder,
    private readonly profiles: () => Profile[] = () => [],
  ) {}

  /** Why the user's shell could not be asked, in which case a program that is not found may still be there. */
  get shellProblem(): string | null {
    return this.userShell.problem;
  }

  /** The folder is read each time, so a new manifest needs no restart. */
  plugins(): Promise<(PluginFile & { manifest: Manifest | null })[]> {
    const taken = [...SELECTOR_WORDS, ...BUILT_IN.map(({ name }) => name), ...this.profiles().map(({ name }) => name)];
    return loadManifests(this.folder.plugins, taken);
  }

  /** The agents themselves, without profiles. */
  async bases(): Promise<AgentChoice[]> {
    const manifests = (await this.plugins()).flatMap(({ manifest }) => manifest ?? []);
    return [...BUILT_IN.map(({ name }) => name), ...manifests].map((adapter) => ({ adapter, profile: null }));
  }

  async choices(): Promise<AgentChoice[]> {
    const bases = await this.bases();
    const profiles = this.profiles().flatMap((profile) => {
      const base = bases.find((each) => namesOf(each).includes(profile.agent));
      return base ? [{ ...base, profile }] : [];
    });
    // A profile that is older than a built-in agent of its name keeps that name.
    return [...bases.filter((base) => !profiles.some((each) => nameOf(each) === nameOf(base))), ...profiles];
  }

  async choose(name: string): Promise<AgentChoice> {
    const choices = await this.choices();
    const choice = choices.find((each) => namesOf(each).includes(name));
    if (choice) return choice;
    const skipped = (await this.plugins()).filter(({ manifest }) => !manifest);
    const likely = skipped.find(({ file }) => basename(file).startsWith(`${name}.`)) ?? skipped[0];
    const advice = likely
      ? ` The plugin ${basename(likely.file)} was skipped (${likely.errors[0]}). See: wheelhouse plugin list`
      : '';
    throw new CockpitError(
      'AGENT_UNKNOWN',
      `There is no agent "${name}". Choose one of: ${choices.map(nameOf).join(', ')}.${advice}`,
    );
  }

  async isNameTaken(name: string): Promise<boolean> {
    return SELECTOR_WORDS.includes(name) || (await this.bases()).some((base) => namesOf(base).includes(name));
  }

  /** In the home folder, as it was when the app started. */
  environmentFor(choice: AgentChoice): Environment {
    return this.#commandBy(this.userShell, choice).environment;
  }

  /** As if its name were typed in the user's shell: in that place, or else in the home folder when the app started. */
  async commandFor(choice: AgentChoice, place?: Place): Promise<AgentCommand> {
    const isAsked = place && !adapterOf(choice).isShell;
    return this.#located(
      isAsked ? await this.userShell.setUpIn(place, [this.#programOf(choice)]) : this.userShell,
      choice,
    );
  }

  /** What makes agents report to us when they are typed in a shell with this environment. */
  async shellVariables(cwd: string, environment: Environment): Promise<Environment> {
    const each = BUILT_IN.map(async (adapter) =>
      adapter.shellVariables?.({
        cwd,
        environment,
        configHome: configHomeIn(adapter, environment),
        folder: this.folder,
      }),
    );
    return (await Promise.all(each)).reduce<Environment>((all, variables) => ({ ...all, ...variables }), {});
  }

  #programOf(choice: AgentChoice): string {
    return choice.profile?.command || adapterOf(choice).program(this.userShell.environment, this.folder);
  }

  #commandBy({ environment, commands }: ShellSetUp, choice: AgentChoice): Omit<AgentCommand, 'path'> {
    const name = this.#programOf(choice);
    const typed = typedCommand(name, commands.get(name), this.#programOf({ ...choice, profile: null }), this.folder);
    const variable = adapterOf(choice).configHome?.variable;
    const { env = [], configHome = '', args = [] } = choice.profile ?? {};
    return {
      ...typed,
      args: [...typed.args, ...args],
      environment: {
        ...environment,
        ...typed.variables,
        ...parseEnvironment(env),
        ...(variable && configHome && { [variable]: expandHome(configHome) }),
      },
    };
  }

  async #located(setUp: ShellSetUp, choice: AgentChoice): Promise<AgentCommand> {
    const command = this.#commandBy(setUp, choice);
    return { ...command, path: command.program ? await locate(command, command.environment, this.folder) : null };
  }

  async list(
    place?: Place,
    healthOf: (choice: AgentChoice, isFound: boolean) => Health | null = () => null,
  ): Promise<Agent[]> {
    const choices = await this.choices();
    const setUp = place
      ? await this.userShell.setUpIn(
          place,
          choices.map((each) => this.#programOf(each)),
        )
      : this.userShell;
    const describe = async (choice: AgentChoice): Promise<Agent> => {
      const adapter = adapterOf(choice);
      const { profile } = choice;
      const { path, args, environment } = await this.#located(setUp, choice);
      const configHome = configHomeIn(adapter, environment);
      return {
        name: nameOf(choice),
        label: profile?.name ?? adapter.label,
        description: profile ? profile.notes || `A profile of ${adapter.label}.` : adapter.description,
        kind: profile ? 'profile' : typeof choice.adapter === 'string' ? 'built-in' : 'plugin',
        icon: adapter.icon,
        hooksInstalled: (await adapter.userHooks?.isInstalled(configHome, this.folder)) ?? null,
        needsProfile: !profile && Boolean(adapter.needsProfile),
        takesTurns: Boolean(adapter.conversations),
        installHint: installHintOf(choice),
        modes: adapter.modes,
        models: (await adapter.listModels?.(configHome)) ?? [],
        canSteer: Boolean(adapter.conversations?.canSteer),
        canAsk: adapter.askMode !== null,
        ownMode: await ownModeOf(adapter, profile, args, configHome),
        program: path,
        health: healthOf(choice, path !== null),
      };
    };
    return Promise.all(choices.map(describe));
  }
}

function namesOf({ adapter, profile }: AgentChoice): string[] {
  if (profile) return [profile.name];
  return typeof adapter === 'string' ? [adapter] : [adapter.name, ...adapter.aliases];
}

/** For work that needs messages, which a shell does not take. */
export async function chooseAgent(agents: AgentRegistry, name: string): Promise<AgentChoice> {
  const choice = await agents.choose(name);
  if (!adapterOf(choice).conversations)
    throw new CockpitError('NOT_SUPPORTED', `"${name}" is not an agent, so it takes no messages.`);
  return choice;
}
