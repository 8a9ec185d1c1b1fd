import { setTimeout as delay } from 'node:timers/promises';
import type { HookCall } from '../../../shared/model/hook';
import type { IdentitySource } from '../../identity/verify';
import { inBackground } from '../../system/log';
import { coalesced } from '../../system/serial';
import { Timer } from '../../system/timer';
import { watchFolder } from '../../system/watch';
import type { GuardedInput } from '../../terminals/terminal';
import { BUSY, comparable, DIALOG, DRAFT, pasteTurn, visibleEnd } from '../paste-turn';
import type { AgentRequest, RequestWatcher } from '../requests';
import { StartUp } from '../start-up';
import { TurnLog } from '../turn-log';
import { typedText } from '../typed-text';
import {
  type AgentWatcher,
  type Observation,
  PERMISSION_DIALOG,
  type TurnChannel,
  type WatchedSession,
} from '../watcher';
import { transcriptPath } from './conversations';
import { askByKey } from './key-requests';
import { modeNamed } from './launch';
import { pastesFor } from './message';
import { ClaudeRequests } from './requests';
import { inputBox, menuOnScreen, modeOnScreen } from './screen';
import { claudeIdentity, readSessionFile, type SessionFile, sessionsFolder } from './session-file';
import { ClaudeTurnReader } from './turn-reader';

const PERMISSION_PROMPT = 'permission prompt';
const SHIFT_TAB = '\x1b[Z';
const LOOK_MS = 100;
const REDRAW_MS = 300;
// The transcript is written a little after the status changes.
const RECORD_LAG_MS = 1_500;

const DIALOGS = new Map([
  [PERMISSION_PROMPT, PERMISSION_DIALOG],
  ['input needed', 'It has a question for you'],
]);

const isFree = (file: SessionFile | null): boolean => file?.status === 'idle' || file?.status === 'shell';

function stateIn(file: SessionFile): Observation {
  if (file.parkedJobId) return { activity: 'unknown' };
  if (file.status !== 'waiting')
    return { activity: file.status === 'busy' ? 'working' : isFree(file) ? 'idle' : 'unknown' };
  const known = DIALOGS.get(file.waitingFor ?? '');
  return known
    ? { activity: 'waiting', dialog: known, expectsCard: true, dialogOpenedAt: file.statusUpdatedAt }
    : { activity: 'waiting', dialog: 'A dialog is open' };
}

/** Takes Claude Code's state from its session file, which is right even when no hook fires, and turns from its transcript. */
export class ClaudeWatcher implements AgentWatcher {
  readonly identity: IdentitySource;
  readonly #requests = new ClaudeRequests(() => this.refresh());
  readonly #startUp: StartUp;
  readonly #stopWatching: () => void;
  readonly #redraw = new Timer('read a screen', () => this.#readMode());
  readonly #quiet = new Timer('end a turn', () => this.#endAbandonedTurn());
  #file: SessionFile | null = null;
  #log: TurnLog<ClaudeTurnReader> | undefined;
  #hasCrons = false;
  #disposed = false;

  constructor(private readonly session: WatchedSession) {
    const { configHome } = session.launch;
    this.identity = claudeIdentity(configHome, session.top);
    this.#startUp = new StartUp(session, menuOnScreen);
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
    if (file.sessionId !== previous?.sessionId)
      await this.#follow(await transcriptPath(session.launch.configHome, file.cwd, file.sessionId));
    if ((previous?.status === 'waiting' && file.status !== 'waiting') || isFree(file))
      this.#requests.onDialogsClosed(file.statusUpdatedAt);

    const state = stateIn(file);
    if (session.isDialogDue(state) && session.launch.adopted && this.#log)
      await askByKey(session, this.#log.path, () => this.#readFile());
    session.report({
      ...state,
      ...(file.name && file.nameSource !== 'derived' && { title: { text: file.name, source: 'agent' } }),
    });
    if (file.status !== previous?.status) this.#redraw.start(REDRAW_MS);
    if (!isFree(file)) this.#quiet.cancel();
    else if (file.statusUpdatedAt !== previous?.statusUpdatedAt) this.#quiet.start(RECORD_LAG_MS);
  });

  readonly turns: TurnChannel = {
    obstacle: async () => {
      const [file, screen] = await Promise.all([this.#readFile(), this.session.terminal.read({ styled: true })]);
      if (!isFree(file)) return file?.status === 'busy' ? BUSY : DIALOG;
      const box = inputBox(screen);
      return box === null ? 'Its terminal does not show the input box' : typedText(box) ? DRAFT : null;
    },
    write: ({ text }, beforeFirstByte) => {
      const recipe = {
        obstacle: () => this.turns.obstacle(),
        pieces: pastesFor(text),
        hasArrived: (screen: string) => comparable(inputBox(screen) ?? '').endsWith(visibleEnd(text)),
        mayPressEnter: async () => isFree(await this.#readFile()),
      };
      return pasteTurn(this.session, recipe, beforeFirstByte);
    },
    interrupt: ({ text }) => this.session.typeAutomatically((send) => this.#interrupt(text, send)),
  };

  onHook({ payload }: HookCall): void {
    // A subagent can have a mode of its own.
    if (payload.agent_id) return;
    this.session.report({ mode: modeNamed(payload.permission_mode) });
    if (payload.session_crons) this.#hasCrons = payload.session_crons.length > 0;
    if (payload.transcript_path) inBackground('follow a transcript', this.#follow(payload.transcript_path));
  }

  onKeys(keys: string): void {
    this.#startUp.look();
    if (keys.includes(SHIFT_TAB)) this.#redraw.start(REDRAW_MS);
  }

  watchRequest(request: AgentRequest, onChange: () => void): RequestWatcher {
    return this.#requests.watch(request, onChange);
  }

  async hasUnsavedState(): Promise<boolean> {
    return this.#hasCrons || (await this.#readFile())?.status !== 'idle';
  }

  /** The background daemon may be its child, and holds the user's other conversations too. */
  async prepareToStop(): Promise<'shared' | 'own'> {
    return (await this.#readFile())?.parkedJobId ? 'shared' : 'own';
  }

  dispose(): void {
    this.#disposed = true;
    this.#stopWatching();
    for (const part of [this.#startUp, this.#redraw, this.#quiet, this.#log]) part?.dispose();
  }

  async #readFile(): Promise<SessionFile | null> {
    const { binding, launch } = this.session;
    return binding && readSessionFile(launch.configHome, binding.process);
  }

  async #interrupt(text: string, send: (input: GuardedInput) => Promise<void>): Promise<void> {
    const draft = async (): Promise<string> =>
      typedText(inputBox(await this.session.terminal.read({ styled: true })) ?? '');
    const hadDraft = (await draft()) !== '';
    // When it is idle, Esc would begin a rewind instead.
    if (isFree(await this.#readFile())) return;
    await send({ keys: '\x1b' });
    // Before any output, Esc puts the prompt back in the box, where it would hold up every later message.
    for (let waited = 0; !hadDraft && waited < RECORD_LAG_MS; waited += LOOK_MS) {
      await delay(LOOK_MS);
      const restored = comparable(await draft());
      if (restored !== '' && comparable(text).endsWith(restored)) return send({ keys: '\x03' });
    }
  }

  async #follow(path: string): Promise<void> {
    if (path === this.#log?.path) return;
    await this.#log?.catchUp();
    if (this.#disposed) return;
    this.#log?.dispose();
    this.#log = new TurnLog(path, new ClaudeTurnReader(), this.session);
    await this.#log.catchUp();
  }

  /** It goes by the idle state that was waited out. After a newer one, the transcript may not have the turn's end yet. */
  async #endAbandonedTurn(): Promise<void> {
    const idleAt = this.#file?.statusUpdatedAt ?? 0;
    await this.#log?.catchUp();
    if ((await this.#readFile())?.statusUpdatedAt !== idleAt) return;
    for (const turn of this.#log?.reader.idleSince(idleAt) ?? []) this.session.reportTurn(turn);
  }

  async #readMode(): Promise<void> {
    this.session.report({ mode: modeOnScreen(await this.session.terminal.read()) });
  }
}
