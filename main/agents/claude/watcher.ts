import type { HookCall } from '../../../shared/features/agents/hook';
import { coalesced } from '../../../shared/lib/serial';
import { Timer } from '../../foundation/clock/timer';
import { watchFolder } from '../../foundation/files/watch';
import { inBackground } from '../../foundation/log/log';
import type { IdentitySource } from '../identity/verify';
import type { AgentRequest, RequestWatcher } from '../requests';
import { modelOption } from '../model-option';
import { StartUp } from '../start-up';
import { TurnLog } from '../turn-log';
import {
  PERMISSION_DIALOG,
  type AgentWatcher,
  type CommandChannel,
  type OptionChannel,
  type Observation,
  type WatchedSession,
} from '../watcher';
import { listCommands, MODELS } from './commands';
import { transcriptPath } from './conversations';
import { ClaudeInput } from './input';
import { askByKey } from './key-requests';
import { modeNamed } from './launch';
import { ClaudeRequests } from './requests';
import { inputBox, menuOnScreen, modeOnScreen } from './screen';
import { activityIn, claudeIdentity, isFree, readSessionFile, sessionsFolder, type SessionFile } from './session-file';
import { followStatusLine } from './status-line';
import { ClaudeTurnReader } from './turn-reader';

const PERMISSION_PROMPT = 'permission prompt';
const SHIFT_TAB = '\x1b[Z';
const REDRAW_MS = 300;
// On a busy machine it takes a key late, so the screen is read this many times after Shift+Tab.
const MODE_LOOKS = 15;
// The transcript is written a little after the status changes.
const RECORD_LAG_MS = 1_500;

const DIALOGS = new Map([
  [PERMISSION_PROMPT, PERMISSION_DIALOG],
  ['input needed', 'It has a question for you'],
]);

export function stateIn(file: SessionFile): Observation {
  if (file.parkedJobId) return { activity: 'unknown' };
  if (file.status !== 'waiting') return { activity: activityIn(file) };
  const known = DIALOGS.get(file.waitingFor ?? '');
  return known
    ? { activity: 'waiting', dialog: known, expectsCard: true, dialogOpenedAt: file.statusUpdatedAt }
    : { activity: 'waiting', dialog: 'A dialog is open' };
}

/** Takes Claude Code's state from its session file, which is right even when no hook fires, and turns from its transcript. */
export class ClaudeWatcher implements AgentWatcher {
  readonly identity: IdentitySource;
  readonly turns: ClaudeInput;
  readonly commands: CommandChannel = {
    list: () => listCommands(this.session.cwd, this.session.launch.configHome),
    run: (text) => this.turns.write({ text }, () => undefined),
  };
  readonly options: OptionChannel;
  readonly #requests = new ClaudeRequests(() => this.refresh());
  readonly #startUp: StartUp;
  readonly #stopWatching: () => void;
  readonly #stopFollowingStatus: (() => void) | undefined;
  readonly #redraw = new Timer('read a screen', () => this.#readMode());
  readonly #quiet = new Timer('end a turn', () => this.#endAbandonedTurn());
  #file: SessionFile | null = null;
  #log: TurnLog<ClaudeTurnReader> | undefined;
  #modeLooksLeft = 0;
  #hasCrons = false;
  #disposed = false;

  constructor(private readonly session: WatchedSession) {
    const { configHome, statusFolder } = session.launch;
    this.identity = claudeIdentity(configHome, session.top);
    this.turns = new ClaudeInput(session, {
      sessionFile: () => this.#readFile(),
      transcript: async () => {
        await this.#log?.catchUp();
        return this.#log?.reader;
      },
    });
    this.options = modelOption(
      session,
      () => MODELS,
      (model) => this.turns.chooseModel(model),
    );
    this.#startUp = new StartUp(session, menuOnScreen);
    if (statusFolder) this.#stopFollowingStatus = followStatusLine(session, statusFolder);
    this.#stopWatching = watchFolder(sessionsFolder(configHome), (name) => {
      const pid = session.binding?.process.pid;
      if (name === null || pid === undefined || name === `${pid}.json`)
        inBackground('read a session file', this.refresh());
    });
  }

  readonly refresh = coalesced(async () => {
    const { session } = this;
    let file = await this.#readFile();
    if (!file || file.sessionId !== session.binding?.nativeId || file.parkedJobId !== this.#file?.parkedJobId) {
      await session.verify();
      file = await this.#readFile();
    }
    if (!file || this.#disposed) return;
    const previous = this.#file;
    this.#file = file;
    // Entering a worktree, or /cd, moves the transcript to that folder's project.
    await this.#follow(await transcriptPath(session.launch.configHome, file.cwd, file.sessionId));
    if ((previous?.status === 'waiting' && file.status !== 'waiting') || isFree(file))
      this.#requests.onDialogsClosed(file.statusUpdatedAt);

    const state = stateIn(file);
    if (session.isDialogDue(state) && (session.launch.adopted ?? session.launch.missing?.hooks) && this.#log)
      await askByKey(session, this.#log.path, () => this.#readFile());
    session.report({
      ...state,
      workingIn: file.cwd || undefined,
      ...(file.name && file.nameSource !== 'derived' && { title: { text: file.name, source: 'agent' } }),
    });
    if (file.status !== previous?.status) this.#redraw.start(REDRAW_MS);
    if (!isFree(file)) this.#quiet.cancel();
    else if (file.statusUpdatedAt !== previous?.statusUpdatedAt) this.#quiet.start(RECORD_LAG_MS);
  });

  onHook({ payload }: HookCall): void {
    // A subagent can have a mode of its own.
    if (payload.agent_id) return;
    const size = payload.context_window?.context_window_size;
    this.session.report({ mode: modeNamed(payload.permission_mode), meters: size ? { size } : undefined });
    if (payload.session_crons) this.#hasCrons = payload.session_crons.length > 0;
    if (payload.transcript_path) inBackground('follow a transcript', this.#follow(payload.transcript_path));
  }

  onKeys(keys: string): void {
    this.#startUp.look();
    if (!keys.includes(SHIFT_TAB)) return;
    this.#modeLooksLeft = MODE_LOOKS;
    this.#redraw.start(REDRAW_MS);
  }

  watchRequest(request: AgentRequest, onChange: () => void): RequestWatcher {
    return this.#requests.watch(request, onChange);
  }

  async hasUnsavedState(): Promise<boolean> {
    // A box that does not show may hold a draft.
    const showsBox = inputBox(await this.session.terminal.read()) !== null;
    return this.#hasCrons || !showsBox || (await this.#readFile())?.status !== 'idle';
  }

  /** The background daemon may be its child, and holds the user's other conversations too. */
  async prepareToStop(): Promise<'shared' | 'own'> {
    return (await this.#readFile())?.parkedJobId ? 'shared' : 'own';
  }

  dispose(): void {
    this.#disposed = true;
    this.#stopWatching();
    this.#stopFollowingStatus?.();
    for (const part of [this.#startUp, this.#redraw, this.#quiet, this.#log]) part?.dispose();
  }

  async #readFile(): Promise<SessionFile | null> {
    const { binding, launch } = this.session;
    return binding && readSessionFile(launch.configHome, binding.process);
  }

  async #follow(path: string): Promise<void> {
    if (path === this.#log?.path) return;
    await this.#log?.catchUp();
    if (this.#disposed) return;
    this.#log?.dispose();
    const reader = new ClaudeTurnReader();
    this.#log = new TurnLog(path, reader, this.session, () => this.turns.onRecords(reader));
    await this.#log.catchUp();
  }

  /** Does nothing if the agent has become idle again since the wait began, as the transcript may lack that turn's end yet. */
  async #endAbandonedTurn(): Promise<void> {
    const idleAt = this.#file?.statusUpdatedAt ?? 0;
    await this.#log?.catchUp();
    if ((await this.#readFile())?.statusUpdatedAt !== idleAt) return;
    await this.#log?.report(this.#log.reader.idleSince(idleAt));
  }

  async #readMode(): Promise<void> {
    if (--this.#modeLooksLeft > 0) this.#redraw.start(REDRAW_MS);
    this.session.report({ mode: modeOnScreen(await this.session.terminal.read()) });
  }
}
