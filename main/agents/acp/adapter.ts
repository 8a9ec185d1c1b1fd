import { randomUUID } from 'node:crypto';
import { copyFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Entry } from '../../../shared/features/transcripts/model';
import { isSlashCommand } from '../../../shared/features/turns/model';
import { ASK_MODE, type Choice } from '../../../shared/features/agents/model';
import { newToken } from '../../foundation/crypto/secrets';
import { newSocket } from '../../foundation/files/data-folder';
import { nullIfMissing, parseJson } from '../../foundation/files/files';
import { LineTail } from '../../foundation/files/line-tail';
import type { Environment } from '../../platform/run';
import type { AgentAdapter, LaunchPlan, LaunchRequest } from '../adapter';
import type { Launch } from '../launch';
import { ownProgram } from '../own-program';
import { FAILURE_MARK, type HolderSettings } from './holder-protocol';
import { TranscriptReader } from './transcript-reader';
import { AcpWatcher } from './watcher';

type OwnFields = 'name' | 'label' | 'description' | 'icon' | 'installHint' | 'modes' | 'askMode' | 'neverAsksIn';

/** What sets one ACP agent apart. */
export interface AcpAgent extends Pick<AgentAdapter, OwnFields | 'projectSettings' | 'markers' | 'modeInArguments'> {
  /** Null when a profile has to name it. */
  program: string | null;
  args: string[];
  loginHint: string;
  models?: Choice[];
  /** The variables that set its permissions, where its own modes do not. */
  permissions?: (request: LaunchRequest) => Promise<Environment> | Environment;
  /** What it is given in place of the arguments of a profile or an alias. */
  adaptArguments?: (args: string[], request: LaunchRequest) => string[];
  variables?: Environment;
  /** How a failure of its model begins, if it reports that as a last message and a normal end. */
  errorPrefix?: string;
  /** The variable that locks a web server of its own, where anyone on the machine could otherwise answer for us. */
  serverPassword?: string;
}

const RUNS_AS_COMMAND =
  'The agent would run a message that starts with "/" and a word as a command. Put a word before it, or use: wheelhouse session command';
const CANNOT_MAKE_IT_ASK = 'Wheelhouse cannot make this agent ask. Its own mode and settings decide when it does.';

/** A conversation in which the agent has done nothing may not be on its disk, and has nothing to lose. */
async function hasHistory(transcript: string): Promise<boolean> {
  // Without our transcript, only the agent can say what the conversation holds.
  if (!(await stat(transcript).catch(nullIfMissing))) return true;
  let hasWork = false;
  await new LineTail(transcript, { offset: 0 }).read((line) => {
    hasWork ||= ['message', 'tool'].includes(parseJson(line, Entry)?.type ?? '');
  });
  return hasWork;
}

/** The holder notes in the transcript when its agent offers to fork. */
async function canFork({ transcript }: Launch): Promise<boolean> {
  if (!transcript) return false;
  let isOffered = false;
  await new LineTail(transcript, { offset: 0 }).read((line) => {
    const type = parseJson(line, Entry)?.type;
    if (type === 'start' || type === 'can-fork') isOffered = type === 'can-fork';
  });
  return isOffered && hasHistory(transcript);
}

async function plan(agent: AcpAgent, request: LaunchRequest): Promise<LaunchPlan> {
  const { command, mode, resume, fork, previous, folder, environment } = request;
  const { serverPassword } = agent;
  const [program = '', ...extra] = command;
  const transcript = previous?.transcript ?? join(folder.transcripts, `${randomUUID()}.jsonl`);
  if (fork?.transcript) await copyFile(fork.transcript, transcript);
  const socket = newSocket(folder);
  const settings: HolderSettings = {
    argv: [program, ...agent.args, ...(agent.adaptArguments?.(extra, request) ?? extra)],
    socket,
    transcript,
    load: resume !== null && (await hasHistory(transcript)) ? resume : null,
    fork: fork?.nativeId,
    mode: mode === ASK_MODE ? null : mode,
    options: request.options,
    loginHint: agent.loginHint,
    errorPrefix: agent.errorPrefix,
    caution: agent.askMode === null && previous === null ? CANNOT_MAKE_IT_ASK : null,
  };
  const holder = ownProgram('acp-holder', settings, request);
  return {
    argv: holder.argv,
    environment: {
      ...agent.variables,
      ...(await agent.permissions?.(request)),
      ...(serverPassword && { [serverPassword]: environment[serverPassword] || newToken() }),
      ...holder.environment,
    },
    nativeId: settings.load,
    socket,
    transcript,
  };
}

export function acpAdapter(agent: AcpAgent): AgentAdapter {
  return {
    ...agent,
    configHome: null,
    stopSignals: ['SIGTERM'],
    listModels: () => agent.models ?? [],
    asksByLaunch: agent.permissions !== undefined,
    needsProfile: agent.program === null,
    program: () => agent.program ?? '',
    plan: (request) => plan(agent, request),
    watch: (session) => new AcpWatcher(session),
    explainExit(screen) {
      const lastLine = stripVTControlCharacters(screen).trimEnd().split('\n').at(-1);
      return lastLine?.startsWith(FAILURE_MARK) ? lastLine.slice(FAILURE_MARK.length) : undefined;
    },
    conversations: {
      refuseText: (text) => (isSlashCommand(text) ? RUNS_AS_COMMAND : null),
      takesImages: true,
      canFork,
      resuming: { find: (nativeId) => Promise.resolve(nativeId), holders: () => Promise.resolve([]) },
      newTurnReader: () => new TranscriptReader(),
    },
  };
}
