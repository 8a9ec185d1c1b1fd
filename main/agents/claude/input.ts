import { setTimeout as delay } from 'node:timers/promises';
import type { TerminalSize } from '../../../shared/features/terminals/feature';
import { isSlashCommand } from '../../../shared/features/turns/model';
import { inBackground } from '../../foundation/log/log';
import {
  comesTrue,
  comparable,
  DRAFT,
  IMAGE_MARK,
  NO_SUBMIT_KEY,
  notInterrupted,
  obstacleIn,
  pasteTurn,
  visibleEnd,
  type Send,
} from '../paste-turn';
import { typedText } from '../typed-text';
import type { Message, TurnChannel, WatchedSession } from '../watcher';
import { submitKeys } from './keybindings';
import { pastesFor } from './message';
import { pickModel } from './model-picker';
import { cutInputBox, cutsItsTop, footer, inputBox, modeOnScreen } from './screen';
import { activityIn, isFree, type SessionFile } from './session-file';
import type { ClaudeTurnReader } from './turn-reader';

/** Below this, Claude Code draws only a part of its input box, and marks every pasted line as pasted content. */
const SMALLEST = { cols: 20, rows: 12 };
/** The size that our terminal grows to for a write, with room for the footer. */
const ROOM = { cols: 40, rows: 16 };
const PICKER_ROOM = { cols: 80, rows: 24 };
// Unlike Escape, it cannot be rebound and means the same in every editor mode.
const CTRL_C = '\x03';
const REDRAW_MS = 3_000;
const RETURN_MS = 1_500;
const INTERRUPT_MS = 10_000;
// Longer than the time in which a second Ctrl+C would quit.
const SETTLE_MS = 1_500;

interface Records {
  sessionFile(): Promise<SessionFile | null>;
  /** The transcript's reader, once it has caught up. */
  transcript(): Promise<ClaudeTurnReader | undefined>;
}

/** Sends and cancels turns through Claude Code's input box. */
export class ClaudeInput implements TurnChannel {
  readonly isTyped = true;
  /** The latest message that we wrote, and the refusal that was on record before it. */
  #written: { text: string; lastRefusal: string | undefined } | undefined;

  constructor(
    private readonly session: WatchedSession,
    private readonly records: Records,
  ) {}

  async obstacle(): Promise<string | null> {
    const { terminal, launch } = this.session;
    const [file, screen, { size }] = await Promise.all([
      this.records.sessionFile(),
      this.#screen(),
      terminal.inspect(),
    ]);
    // Its mode decides who may send to it, and a change in the user's own tmux shows nowhere else.
    this.session.report({ mode: modeOnScreen(screen) });
    if (!isFree(file)) return obstacleIn(activityIn(file));
    if (typedText(inputBox(screen) ?? cutInputBox(screen) ?? '')) return DRAFT;
    if ((await submitKeys(launch.configHome)) === null) return NO_SUBMIT_KEY;
    // A write enlarges the terminal first, then checks again.
    if (!launch.adopted && (size.cols < ROOM.cols || size.rows < ROOM.rows)) return null;
    if (size.cols < SMALLEST.cols || size.rows < SMALLEST.rows)
      return `Its pane is too small to take a message. Make it at least ${SMALLEST.cols} columns by ${SMALLEST.rows} rows`;
    return inputBox(screen) === null ? 'Its terminal does not show the input box' : null;
  }

  write(message: Omit<Message, 'id'>, beforeFirstByte: () => void): Promise<void> {
    return this.#type((send) => this.#submit(send, message, beforeFirstByte));
  }

  chooseModel(name: string): Promise<void> {
    return this.#type(async (send) => {
      await this.#submit(send, { text: '/model' }, () => undefined);
      await pickModel(this.session.terminal, send, name);
    }, PICKER_ROOM);
  }

  async #submit(send: Send, { text, images = [] }: Omit<Message, 'id'>, beforeFirstByte: () => void): Promise<void> {
    const recipe = {
      obstacle: () => this.obstacle(),
      // A paste that is the path of an image is replaced by the image.
      pieces: [...images, ...pastesFor(text)],
      hasArrived(screen: string): boolean {
        const box = inputBox(screen) ?? '';
        // After a command comes a hint of its arguments.
        if (isSlashCommand(text)) return comparable(box).includes(visibleEnd(text));
        const hasImages = (box.match(IMAGE_MARK)?.length ?? 0) >= images.length || cutsItsTop(screen);
        return hasImages && comparable(box.replace(IMAGE_MARK, '')).endsWith(visibleEnd(text.replace(IMAGE_MARK, '')));
      },
      maySubmit: async () => isFree(await this.records.sessionFile()),
      submitKeys: (await submitKeys(this.session.launch.configHome)) ?? undefined,
    };
    const lastRefusal = (await this.records.transcript())?.lastRefusal;
    await pasteTurn(this.session, send, recipe, () => {
      beforeFirstByte();
      this.#written = { text, lastRefusal };
    });
  }

  interrupt({ key, text }: { key: string; text: string }): Promise<void> {
    return this.#type(async (send) => {
      const hadDraft = (await this.#draft()) !== '';
      const isOver = async (): Promise<boolean> =>
        isFree(await this.records.sessionFile()) || !(await this.records.transcript())?.isOpen(key);
      const press = async (): Promise<void> => {
        if (hadDraft && !(await this.records.transcript())?.isAnswering)
          throw notInterrupted('the key that stops its subagents would clear your unsent text');
        await this.#untilCtrlCIsSafe();
        if (!(await isOver())) await send({ keys: CTRL_C });
      };
      const isWaiting = async (): Promise<boolean> => (await this.records.sessionFile())?.status === 'waiting';
      const showsDialog = async (): Promise<boolean> => (await isWaiting()) && inputBox(await this.#screen()) === null;
      const stop = async (): Promise<void> => {
        if (hadDraft && (await isWaiting()))
          throw notInterrupted('the key that closes its dialog would clear your unsent text');
        if (await showsDialog()) {
          // A dialog asks for a second press, which at an idle prompt would quit. After a subagent's, the turn goes on.
          await send({ keys: CTRL_C });
          if (await showsDialog()) await send({ keys: CTRL_C });
          await comesTrue(async () => !(await isWaiting()), INTERRUPT_MS);
          await comesTrue(isOver, SETTLE_MS);
        }
        await press();
      };
      await stop();
      // A card comes a moment before its dialog, and a key that arrives as that opens does not close it.
      if (!(await comesTrue(isOver, SETTLE_MS)) && (await showsDialog())) await stop();
      if (!(await comesTrue(isOver, INTERRUPT_MS))) throw notInterrupted('Claude Code did not stop on Ctrl+C');
      if (!hadDraft) await this.#takeBack(text, send);
    });
  }

  /** Called after each read of the transcript. */
  onRecords({ lastRefusal }: ClaudeTurnReader): void {
    const written = this.#written;
    if (!written || written.lastRefusal === lastRefusal) return;
    this.#written = undefined;
    inBackground(
      'clear a refused message',
      this.#type((send) => this.#takeBack(written.text, send)),
    );
  }

  /** A message that a hook refused, or that was cancelled before any output, returns to the box and would hold up the next. */
  async #takeBack(text: string, send: Send): Promise<void> {
    const hasReturned = async (): Promise<boolean> => {
      const draft = comparable(await this.#draft());
      // A box that has scrolled shows only the end.
      const isIt = draft !== '' && draft.endsWith(visibleEnd(text)) && comparable(text).endsWith(draft);
      return isIt && isFree(await this.records.sessionFile());
    };
    if (!(await comesTrue(hasReturned, RETURN_MS))) return;
    await this.#untilCtrlCIsSafe();
    await send({ keys: CTRL_C });
  }

  async #untilCtrlCIsSafe(): Promise<void> {
    // A narrow pane of the user's may show no footer, and so nothing to wait on.
    const lines = footer(await this.session.terminal.read());
    if (lines.length === 0 || lines.some((line) => line.includes('again to'))) await delay(SETTLE_MS);
  }

  #type(write: (send: Send) => Promise<void>, room: TerminalSize = ROOM): Promise<void> {
    const { session } = this;
    return session.typeAutomatically(async (send) => {
      const { size } = await session.terminal.inspect();
      return session.withRoom(room, async () => {
        // Claude Code knows its new size once it has drawn its footer there.
        if (!session.launch.adopted && (size.cols < room.cols || size.rows < room.rows))
          await comesTrue(async () => footer(await session.terminal.read()).length > 0, REDRAW_MS);
        await write(send);
      });
    });
  }

  #screen(): Promise<string> {
    return this.session.terminal.read({ styled: true });
  }

  async #draft(): Promise<string> {
    return typedText(inputBox(await this.#screen()) ?? '');
  }
}
