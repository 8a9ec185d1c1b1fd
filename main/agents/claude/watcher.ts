import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { HookCall } from '../../../shared/model/hook';
import { watchFolder } from '../../system/files';
import { inBackground } from '../../system/log';
import { coalesced } from '../../system/serial';
import type { AgentRequest, AgentWatcher, Observation, RequestWatcher, WatchedSession } from '../adapter';
import { CARD_ALLOWANCE_MS, observeHook, PERMISSION_DIALOG } from '../hooks/hook-watcher';
import { watchTranscript } from './request-watcher';
import { menuOnScreen, modeOnScreen } from './screen';
import { findAgentProcess, readSessionFile, type SessionFile } from './session-file';

const PERMISSION_PROMPT = 'permission prompt';
const SHIFT_TAB = '\x1b[Z';

const REDRAW_MS = 300;
// Start-up dialogs leave no record, so the screen is read until the session file exists or one of them shows.
const START_UP_CHECK_MS = 500;
const UNFAMILIAR_START_UP_MS = 10_000;

const DIALOGS = new Map([
  [PERMISSION_PROMPT, PERMISSION_DIALOG],
  ['input needed', 'It has a question for you'],
]);

function stateIn({ status, waitingFor = '' }: SessionFile): Observation {
  if (status === 'waiting') return { activity: 'waiting', dialog: DIALOGS.get(waitingFor) ?? 'A dialog is open' };
  if (status === 'busy') return { activity: 'working' };
  return { activity: status === 'idle' || status === 'shell' ? 'idle' : 'unknown' };
}

/** Takes Claude Code's state from its session file, which is right even when no hook fires, as after Esc. */
export class ClaudeWatcher implements AgentWatcher {
  readonly #folder: string;
  readonly #stopWatching: () => void;
  readonly #news = new EventEmitter<{ status: [] }>().setMaxListeners(0);
  readonly #startedAt = performance.now();
  #file: SessionFile | null = null;
  /** When its last permission dialog was seen to close, by its own clock. */
  #dialogsClosedAt = 0;
  #refreshTimer: NodeJS.Timeout | undefined;
  #screenTimer: NodeJS.Timeout | undefined;
  #disposed = false;

  constructor(private readonly session: WatchedSession) {
    this.#folder = join(session.launch.configHome ?? '', 'sessions');
    this.#stopWatching = watchFolder(this.#folder, (name) => {
      const pid = session.binding?.process.pid;
      if (name === null || pid === undefined || name === `${pid}.json`) this.#refreshAfter(0);
    });
    this.#readScreenAfter(REDRAW_MS);
  }

  readonly refresh = coalesced(async () => {
    const { binding, terminal } = this.session;
    const agent = binding?.process ?? (await findAgentProcess(this.#folder, terminal.incarnation.root));
    // A half-written file is followed by another change, and so another read.
    const file = agent && (await readSessionFile(this.#folder, agent));
    if (!agent || !file || this.#disposed) return;

    const previous = this.#file;
    this.#file = file;
    const promptClosed = previous?.waitingFor === PERMISSION_PROMPT && file.status !== 'waiting';
    if (promptClosed || file.status === 'idle') this.#dialogsClosedAt = file.statusUpdatedAt;

    const allowance = file.waitingFor === PERMISSION_PROMPT ? file.statusUpdatedAt + CARD_ALLOWANCE_MS - Date.now() : 0;
    if (allowance > 0) this.#refreshAfter(Math.min(allowance, CARD_ALLOWANCE_MS));
    this.session.report({
      binding: { process: agent, nativeId: file.sessionId, source: 'claude-session-file' },
      ...(allowance > 0 ? { activity: 'working' } : stateIn(file)),
      ...(file.name && file.nameSource !== 'derived' && { title: { text: file.name, source: 'agent' } }),
    });
    if (file.status === previous?.status) return;
    this.#news.emit('status');
    this.#readScreenAfter(REDRAW_MS);
  });

  onHook({ payload }: HookCall): void {
    const mode = payload.permission_mode === 'default' ? 'manual' : payload.permission_mode;
    // A subagent can have a mode of its own.
    if (!payload.agent_id) this.session.report({ ...observeHook(payload), mode });
    if (payload.hook_event_name === 'SessionStart') this.#readScreenAfter(REDRAW_MS);
  }

  onKeys(keys: string): void {
    if (!this.session.binding || keys.includes(SHIFT_TAB)) this.#readScreenAfter(REDRAW_MS);
  }

  watchRequest(request: AgentRequest, onChange: () => void): RequestWatcher {
    const transcript = watchTranscript(request, onChange);
    this.#news.on('status', onChange);
    return {
      verdict: async () => {
        const [recorded] = await Promise.all([transcript.verdict(), this.refresh()]);
        // The transcript lags, and says nothing of a read-only tool until it has finished.
        const dialogClosed = !request.subagent && this.#dialogsClosedAt > request.askedAt;
        return recorded ?? (dialogClosed ? { decision: null, via: null } : null);
      },
      dispose: () => {
        transcript.dispose();
        this.#news.off('status', onChange);
      },
    };
  }

  dispose(): void {
    this.#disposed = true;
    this.#stopWatching();
    clearTimeout(this.#refreshTimer);
    clearTimeout(this.#screenTimer);
  }

  #refreshAfter(delayMs: number): void {
    clearTimeout(this.#refreshTimer);
    this.#refreshTimer = setTimeout(() => inBackground('read a session file', this.refresh()), delayMs);
  }

  #readScreenAfter(delayMs: number): void {
    clearTimeout(this.#screenTimer);
    if (!this.#disposed)
      this.#screenTimer = setTimeout(() => inBackground('read a screen', this.#readScreen()), delayMs);
  }

  async #readScreen(): Promise<void> {
    const screen = await this.session.terminal.read();
    const mode = modeOnScreen(screen);
    if (mode) this.session.report({ mode });
    if (this.session.binding) return;
    const stuck = !mode && screen !== '' && performance.now() - this.#startedAt > UNFAMILIAR_START_UP_MS;
    const dialog = menuOnScreen(screen) ?? (stuck ? 'It has not finished starting' : undefined);
    this.session.report(dialog ? { activity: 'waiting', dialog } : { activity: 'unknown' });
    if (!dialog && !mode) this.#readScreenAfter(START_UP_CHECK_MS);
  }
}
