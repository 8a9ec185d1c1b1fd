import { randomUUID } from 'node:crypto';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import { checkMessage } from '../../agents/check-message';
import type { Limits } from '../../agents/limits';
import { adapterOf, configHomeIn, nameOf, resolveMode, type AgentChoice } from '../../agents/registry';
import type { AgentCommand } from '../../agents/registry/typed-command';
import { newToken, sha256 } from '../../foundation/crypto/secrets';
import { canonicalFolder } from '../../foundation/files/canonical-folder';
import { forSession } from '../worktrees/worktree-store';
import { readNote } from './pane-note';
import {
  commandIn,
  prepareLaunch,
  programOf,
  refusalOf,
  type LauncherContext,
  type LaunchRequest,
} from './prepare-launch';
import { freshProcess } from './rules';
import type { SessionRow } from './session-row';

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
    const prepared = await prepareLaunch(this.context, choice, {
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
        title: fields.title ?? store.unusedTitle(label, workspaceId),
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
    const prepared = await prepareLaunch(this.context, launch, { ...request, mode: modeToKeep(row) });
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

  commandIn(cwd: string, choice: AgentChoice): Promise<AgentCommand> {
    return commandIn(this.context, cwd, choice);
  }

  /** Starts no shell if the program was there when the app started. */
  async #requireProgram(choice: AgentChoice, cwd: string): Promise<void> {
    const { agents } = this.context;
    const usual = await agents.commandFor(choice);
    programOf(choice, usual.path ? usual : await agents.commandFor(choice, { cwd }));
  }
}
