import { randomUUID } from 'node:crypto';
import { delimiter } from 'node:path';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import type { AgentAdapter } from '../../agents/adapter';
import { checkMessage } from '../../agents/check-message';
import type { Launch } from '../../agents/launch';
import type { Limits } from '../../agents/limits';
import {
  adapterOf,
  configHomeIn,
  nameOf,
  resolveMode,
  setConfigHome,
  type AgentChoice,
  type AgentRegistry,
} from '../../agents/registry';
import { writeScript, type AgentCommand } from '../../agents/registry/typed-command';
import { tooOldVersion } from '../../agents/registry/version';
import type { Clock } from '../../foundation/clock/clock';
import { newToken, sha256 } from '../../foundation/crypto/secrets';
import type { EventLog } from '../../foundation/events/event-log';
import { canonicalFolder } from '../../foundation/files/canonical-folder';
import type { DataFolder } from '../../foundation/files/data-folder';
import type { Environment } from '../../platform/run';
import type { TerminalHost } from '../../terminals/terminal';
import type { HealthChecks } from '../agents/health-checks';
import type { Workspaces } from '../workspaces/workspaces';
import { portVariable } from '../worktrees/port';
import { forSession } from '../worktrees/worktree-store';
import type { Worktrees } from '../worktrees/worktrees';
import { noteFor, readNote } from './pane-note';
import { freshProcess } from './rules';
import type { SessionRow } from './session-row';
import type { SessionStore } from './session-store';
import type { Sessions } from './sessions';

export interface LauncherContext {
  store: SessionStore;
  sessions: Sessions;
  events: EventLog;
  clock: Clock;
  workspaces: Workspaces;
  worktrees: Worktrees;
  agents: AgentRegistry;
  health: HealthChecks;
  terminals: TerminalHost;
  folder: DataFolder;
}

interface LaunchRequest {
  cwd: string;
  mode: string | null;
  options: Record<string, string>;
  resume: string | null;
  prompt: string | null;
  previous: Launch | null;
  fork?: Launch & { nativeId: string };
  limits?: Limits;
  background?: string;
  /** In place of the login shell's. It is not stored. */
  environment?: Environment;
}

/** A checked launch: `fields` go on record first, and `open` then starts it. */
interface Prepared {
  fields: Pick<SessionRow, 'launch' | 'tokenHash' | 'mode'>;
  open(id: string): Promise<unknown>;
}

type Wanted = Pick<ParsedInputOf<'session.new'>, 'mode' | 'model'>;

/** Refuses a mode or a model that the agent cannot be given. */
function modeFor(choice: AgentChoice, input: Wanted): string | null {
  const mode = resolveMode(adapterOf(choice), input.mode || choice.profile?.mode);
  if (input.model && !adapterOf(choice).listModels)
    throw new CockpitError('NOT_SUPPORTED', `${adapterOf(choice).label} has no model to choose.`);
  return mode;
}

/** We did not choose an adopted agent's mode, so it gets the one that it was last seen in, or else asks. */
function modeToKeep({ launch, mode }: SessionRow): string | null {
  if (!launch.adopted) return launch.mode;
  return mode !== null && Object.hasOwn(adapterOf(launch).modes, mode) ? mode : adapterOf(launch).askMode;
}

/** Refuses an agent that was not found. */
function programOf(choice: AgentChoice, { path, program }: AgentCommand): string {
  const { needsProfile, installHint } = adapterOf(choice);
  if (needsProfile && !choice.profile)
    throw new CockpitError('AGENT_NOT_FOUND', `${installHint} See: wheelhouse profile add --help`);
  if (path) return path;
  const name = choice.profile?.command ? program : adapterOf(choice).label;
  const advice = choice.profile?.command ? '' : (installHint ?? '');
  throw new CockpitError('AGENT_NOT_FOUND', `${name} was not found by your shell in that folder. ${advice}`.trim());
}

async function refusalOf(
  { label, whyNotLimited }: AgentAdapter,
  ...asked: Parameters<NonNullable<AgentAdapter['whyNotLimited']>>
): Promise<CockpitError | null> {
  const why = whyNotLimited ? await whyNotLimited(...asked) : 'Claude Code takes both, and Codex a list of tools.';
  return why === null
    ? null
    : new CockpitError('NOT_SUPPORTED', `${label} cannot be held to that limit on tools or turns. ${why}`);
}

/** Starts processes for sessions, new and resumed. */
export class Launcher {
  constructor(private readonly context: LauncherContext) {}

  /** A first prompt is a turn like any other, recorded with its session. A shell gets it as its command. */
  async startSession(
    { agent, prompt, ...input }: ParsedInputOf<'session.new'> & Pick<LaunchRequest, 'limits'>,
    alsoRecord?: (row: SessionRow) => void,
  ): Promise<SessionRow> {
    const { agents, sessions, store } = this.context;
    const choice = await agents.choose(agent);
    const adapter = adapterOf(choice);
    if (!prompt) return this.start(choice, input, alsoRecord);
    if (!adapter.conversations && !prompt.includes('\0'))
      return this.start(choice, { ...input, prompt }, (row) => store.notePrompt(row.id, prompt));
    const text = checkMessage(prompt, adapter);
    return this.start(choice, { ...input, firstTurn: text }, (row) => {
      sessions.events.emit('prompt', row.id, text);
      alsoRecord?.(row);
    });
  }

  /** `prompt` is only for an agent that takes no turns. `alsoRecord` joins the transaction that makes the session. */
  async start(
    choice: AgentChoice,
    input: Omit<ParsedInputOf<'session.new'>, 'agent'> &
      Pick<LaunchRequest, 'environment' | 'limits'> & { firstTurn?: string },
    alsoRecord?: (row: SessionRow) => void,
  ): Promise<SessionRow> {
    const { worktrees } = this.context;
    const mode = modeFor(choice, input);
    const cwd = await canonicalFolder(input.cwd);
    const { branch, base, checkout } = input;
    if (!input.worktree && !branch && !base && !checkout)
      return this.#startIn(cwd, choice, { ...input, mode }, alsoRecord);

    await this.#requireProgram(choice, cwd);
    const worktree = await worktrees.create({
      cwd,
      workspace: this.context.workspaces.containing(cwd),
      title: input.title ?? input.firstTurn ?? input.prompt ?? nameOf(choice),
      branch,
      base,
      checkout,
    });
    return this.#startIn(worktree.cwd, choice, { ...input, mode }, alsoRecord).catch(async (error: unknown) => {
      await worktrees.takeBack(worktree);
      throw error;
    });
  }

  /** Refuses now what `start` would refuse, for a caller that has slow or lasting work to do first. */
  async check(choice: AgentChoice, wanted: Wanted & { cwd: string }): Promise<void> {
    modeFor(choice, wanted);
    await this.#requireProgram(choice, wanted.cwd);
  }

  /** What `start` would refuse these limits with, or null. */
  async refusalOfLimits(choice: AgentChoice, cwd: string, limits: Limits): Promise<CockpitError | null> {
    const adapter = adapterOf(choice);
    const { args, environment } = await this.context.agents.commandFor(choice, adapter.whyNotLimited && { cwd });
    return refusalOf(adapter, limits, { args, cwd, environment, configHome: configHomeIn(adapter, environment) });
  }

  /** A new session with another's folder and settings. With `forkOf`, it starts as a copy of that conversation. */
  async startLike(
    row: SessionRow,
    { title, forkOf }: { title: string; forkOf: string | null },
    alsoRecord?: (row: SessionRow) => void,
  ): Promise<SessionRow> {
    const { launch } = row;
    const fork = forkOf === null ? undefined : { ...launch, nativeId: forkOf };
    // A limit on turns is its run's, and a copy has no run.
    const limits = launch.limits?.tools ? { ...launch.limits, maxTurns: null } : undefined;
    const input = { title, fork, limits, mode: modeToKeep(row), options: launch.options, model: launch.options?.model };
    return this.#startIn(await canonicalFolder(row.cwd), launch, input, alsoRecord);
  }

  async #startIn(
    cwd: string,
    choice: AgentChoice,
    {
      mode,
      ...input
    }: Pick<ParsedInputOf<'session.new'>, 'prompt' | 'title' | 'role' | 'reference' | 'model'> &
      Pick<LaunchRequest, 'mode' | 'environment' | 'fork' | 'limits'> &
      Partial<Pick<LaunchRequest, 'options'>>,
    alsoRecord?: (row: SessionRow) => void,
  ): Promise<SessionRow> {
    const { store, events, workspaces } = this.context;
    const prepared = await this.#prepare(choice, {
      cwd,
      mode,
      options: input.options ?? (input.model ? { model: input.model } : {}),
      fork: input.fork,
      limits: input.limits,
      resume: null,
      previous: null,
      prompt: input.prompt ?? null,
      environment: input.environment,
    });

    const hadWorkspace = workspaces.containing(cwd) !== undefined;
    // The row comes first: if the app dies next, the terminal is found again by its id.
    const { id, workspaceId } = events.commit(() => {
      const row = this.record({
        ...prepared.fields,
        cwd,
        role: input.role,
        reference: input.reference,
        meters: { model: input.model },
        ...(input.title && { title: input.title, titleSource: 'operator' }),
      });
      alsoRecord?.(row);
      return row;
    });
    try {
      await prepared.open(id);
    } catch (error) {
      store.delete(store.select(id));
      if (!hadWorkspace && workspaceId) workspaces.remove(workspaceId);
      throw error;
    }
    return store.select(id);
  }

  /** Stores a new session, and makes its folder a workspace if it is in none. */
  record(fields: Partial<SessionRow> & Pick<SessionRow, 'launch' | 'cwd'>): SessionRow {
    const { store, events, workspaces, worktrees } = this.context;
    return events.commit(() => {
      const { id: workspaceId } = workspaces.ensure(fields.cwd);
      const worktree = worktrees.store.holding(fields.cwd);
      const label = fields.launch.profile?.name ?? adapterOf(fields.launch).label;
      const now = this.context.clock.now();
      return store.insert({
        ...freshProcess(now),
        id: randomUUID(),
        workspaceId,
        worktree: worktree && forSession(worktree),
        agent: nameOf(fields.launch),
        title: store.unusedTitle(label, workspaceId),
        titleSource: 'default',
        tokenHash: sha256(newToken()),
        createdAt: now,
        ...fields,
      });
    });
  }

  /** Makes sessions again of the running panes that the store does not know, as after it was lost. */
  async recordOrphans(): Promise<void> {
    const { store, terminals } = this.context;
    for (const [id, terminal] of terminals.recovered) {
      const note = terminal.incarnation.root.start !== '' && !store.find(id) && (await readNote(terminal));
      if (note) this.record({ id, ...note });
    }
  }

  /**
   * Starts an ended session again, with the settings that it had. The caller has checked that nothing else holds it, or
   * names the `background` session that does, which is then only attached to.
   */
  async restart(
    row: SessionRow,
    nativeId: string,
    { background, alsoRecord }: { background?: string; alsoRecord?: () => void },
  ): Promise<SessionRow> {
    const { store, events, worktrees } = this.context;
    const { launch } = row;
    const worktree = worktrees.store.holding(row.cwd);
    if (worktree) await worktrees.check(worktree);
    const request = {
      cwd: await canonicalFolder(row.cwd),
      options: launch.options ?? {},
      resume: nativeId,
      previous: launch,
      background,
      limits: launch.limits,
      prompt: null,
    };
    const prepared = await this.#prepare(launch, { ...request, mode: modeToKeep(row) });
    events.commit(() => {
      alsoRecord?.();
      store.update(row.id, { ...freshProcess(this.context.clock.now()), ...prepared.fields });
    });
    try {
      await prepared.open(row.id);
    } catch (error) {
      store.update(row.id, row);
      throw error;
    }
    return store.select(row.id);
  }

  /** What the user's shell would run for it in that folder, with a worktree's port. */
  async commandIn(cwd: string, choice: AgentChoice): Promise<AgentCommand> {
    const worktree = this.context.worktrees.store.holding(cwd);
    const command = await this.context.agents.commandFor(choice, { cwd, worktree });
    return { ...command, environment: { ...command.environment, ...portVariable(worktree) } };
  }

  /** Starts no shell if the program was there when the app started. */
  async #requireProgram(choice: AgentChoice, cwd: string): Promise<void> {
    const { agents } = this.context;
    const usual = await agents.commandFor(choice);
    programOf(choice, usual.path ? usual : await agents.commandFor(choice, { cwd }));
  }

  async #prepare(choice: AgentChoice, { cwd, ...request }: LaunchRequest): Promise<Prepared> {
    const { agents, folder, sessions, store, terminals } = this.context;
    const adapter = adapterOf(choice);
    const { profile } = choice;
    const command = await (request.environment ? agents.commandFor(choice) : this.commandIn(cwd, choice));
    const environment = request.environment ?? command.environment;
    const configHome = (request.previous ?? request.fork)?.configHome ?? configHomeIn(adapter, environment);
    setConfigHome(adapter, environment, configHome);
    const program = programOf(choice, command);
    const { limits, background } = request;
    const refusal = limits && (await refusalOf(adapter, limits, { args: command.args, cwd, configHome, environment }));
    if (refusal) throw refusal;
    await writeScript(command);
    await this.context.health.requireOwnCheck(choice, environment, cwd);

    if (adapter.isShell) Object.assign(environment, await agents.shellVariables(cwd, environment));
    const tooOld = await tooOldVersion(adapter, command);
    const plan = await adapter.plan({
      ...request,
      cwd,
      command: [program, ...command.args],
      configHome,
      environment,
      folder,
    });
    const { argv, nativeId = null, blank, forkOf, socket = null, transcript, statusFolder, missing } = plan;
    const usual = agents.environmentFor(choice);
    const searchPaths = Object.entries(environment).filter(
      ([name, value]) => /^(CD)?PATH$/.test(name) && value !== usual[name],
    );
    const launch: Launch = {
      adapter: choice.adapter,
      profile,
      mode: request.mode,
      nativeId,
      configHome,
      socket,
      adopted: null,
      confirmed: null,
      ...(blank && { blank }),
      ...(forkOf && { forkOf }),
      ...(transcript && { transcript }),
      ...(statusFolder && { statusFolder }),
      ...((missing?.hooks ?? missing?.tools) && { missing }),
      ...(limits && { limits, turnCount: plan.turnCount }),
      ...(background && { background }),
      ...(tooOld && { tooOld }),
      ...(searchPaths.length > 0 && { searchPaths: Object.fromEntries(searchPaths) }),
      options: request.options,
    };
    const token = newToken();
    return {
      fields: {
        launch,
        tokenHash: sha256(token),
        // A background session is in the mode that it was started in, which we do not know.
        mode: background ? null : (request.mode ?? (await adapter.modeInArguments?.(command.args, configHome)) ?? null),
      },
      open(id) {
        const own = {
          WHEELHOUSE_HOME: folder.home,
          WHEELHOUSE_SESSION_ID: id,
          WHEELHOUSE_TOKEN: token,
          WHEELHOUSE_CLI: folder.launcher,
        };
        const PATH = [environment.PATH, folder.bin].join(delimiter);
        return sessions.attach(
          id,
          terminals.open({
            name: id,
            note: noteFor(store.select(id)),
            argv,
            cwd,
            environment: { ...environment, ...plan.environment, ...own, PATH },
          }),
        );
      },
    };
  }
}
