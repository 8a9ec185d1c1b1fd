import { delimiter } from 'node:path';
import { CockpitError } from '../../../shared/protocol/errors';
import type { AgentAdapter } from '../../agents/adapter';
import type { Launch } from '../../agents/launch';
import type { Limits } from '../../agents/limits';
import { adapterOf, configHomeIn, setConfigHome, type AgentChoice, type AgentRegistry } from '../../agents/registry';
import { writeScript, type AgentCommand } from '../../agents/registry/typed-command';
import { tooOldVersion } from '../../agents/registry/version';
import type { Clock } from '../../foundation/clock/clock';
import { newToken, sha256 } from '../../foundation/crypto/secrets';
import type { EventLog } from '../../foundation/events/event-log';
import type { DataFolder } from '../../foundation/files/data-folder';
import type { Environment } from '../../platform/run';
import type { TerminalHost } from '../../terminals/terminal';
import type { HealthChecks } from '../agents/health-checks';
import type { Workspaces } from '../workspaces/workspaces';
import { portVariable } from '../worktrees/port';
import type { Worktrees } from '../worktrees/worktrees';
import { noteFor } from './pane-note';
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

export interface LaunchRequest {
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

/** Refuses an agent that was not found. */
export function programOf(choice: AgentChoice, { path, program }: AgentCommand): string {
  const { needsProfile, installHint } = adapterOf(choice);
  if (needsProfile && !choice.profile)
    throw new CockpitError('AGENT_NOT_FOUND', `${installHint} See: wheelhouse profile add --help`);
  if (path) return path;
  const name = choice.profile?.command ? program : adapterOf(choice).label;
  const advice = choice.profile?.command ? '' : (installHint ?? '');
  throw new CockpitError('AGENT_NOT_FOUND', `${name} was not found by your shell in that folder. ${advice}`.trim());
}

export async function refusalOf(
  { label, whyNotLimited }: AgentAdapter,
  ...asked: Parameters<NonNullable<AgentAdapter['whyNotLimited']>>
): Promise<CockpitError | null> {
  const why = whyNotLimited ? await whyNotLimited(...asked) : 'Claude Code takes both, and Codex a list of tools.';
  return why === null
    ? null
    : new CockpitError('NOT_SUPPORTED', `${label} cannot enforce that limit on tools or turns. ${why}`);
}

/** What the user's shell would run for it in that folder, with a worktree's port. */
export async function commandIn(
  { agents, worktrees }: LauncherContext,
  cwd: string,
  choice: AgentChoice,
): Promise<AgentCommand> {
  const worktree = worktrees.store.holding(cwd);
  const command = await agents.commandFor(choice, { cwd, worktree });
  return { ...command, environment: { ...command.environment, ...portVariable(worktree) } };
}

/** Checks a launch and plans it, and starts nothing yet. */
export async function prepareLaunch(
  context: LauncherContext,
  choice: AgentChoice,
  { cwd, ...request }: LaunchRequest,
): Promise<Prepared> {
  const { agents, folder, sessions, store, terminals } = context;
  const adapter = adapterOf(choice);
  const { profile } = choice;
  const command = await (request.environment ? agents.commandFor(choice) : commandIn(context, cwd, choice));
  const environment = request.environment ?? command.environment;
  const configHome = (request.previous ?? request.fork)?.configHome ?? configHomeIn(adapter, environment);
  setConfigHome(adapter, environment, configHome);
  const program = programOf(choice, command);
  const { limits, background } = request;
  const refusal = limits && (await refusalOf(adapter, limits, { args: command.args, cwd, configHome, environment }));
  if (refusal) throw refusal;
  await writeScript(command);
  await context.health.requireOwnCheck(choice, environment, cwd);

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
