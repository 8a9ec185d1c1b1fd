import { encodeKeys } from '../keystrokes';
import {
  comesTrue,
  comparable,
  DIALOG,
  DRAFT,
  NO_SUBMIT_KEY,
  notInterrupted,
  pasteTurn,
  visibleEnd,
} from '../paste-turn';
import type { Message, TurnChannel, WatchedSession } from '../watcher';
import { readKeymap } from './keymap';
import { composer, isInVimInsertMode, showsDialog } from './screen';

const INTERRUPT_MS = 10_000;
const ESCAPE = encodeKeys('esc')?.join('') ?? '';

interface Thread {
  /** Why the thread cannot take a message, whatever its screen shows. */
  obstacle(): Promise<string | null>;
  openTurn(): Promise<string | undefined>;
}

/** Sends and cancels turns through the composer of a Codex that has no server. */
export class EmbeddedInput implements Omit<TurnChannel, 'isTyped'> {
  constructor(
    private readonly session: WatchedSession,
    private readonly thread: Thread,
  ) {}

  async obstacle(): Promise<string | null> {
    const obstacle =
      (await this.thread.obstacle()) ?? { absent: DIALOG, draft: DRAFT, empty: null }[await this.#composer()];
    return obstacle ?? ((await this.#keymap()).submit === null ? NO_SUBMIT_KEY : null);
  }

  write({ text, images = [] }: Message, beforeFirstByte: () => void): Promise<void> {
    // The spaces keep a leading "/" or "!" from being a command, and Enter from picking a completion.
    return this.#submit([...images, ` ${text} `], beforeFirstByte);
  }

  /** Commands are the terminal program's own, so they are typed also where there is a server. */
  runCommand(text: string): Promise<void> {
    return this.#submit([`${text} `], () => undefined);
  }

  #submit(pieces: string[], beforeFirstByte: () => void): Promise<void> {
    const text = pieces.at(-1) ?? '';
    return this.session.typeAutomatically(async (send) => {
      const recipe = {
        obstacle: () => this.obstacle(),
        pieces,
        hasArrived: (screen: string) =>
          [visibleEnd(text), 'chars]'].some((end) => comparable(screen).includes(end) && composer(screen) !== 'absent'),
        maySubmit: async () => (await this.#composer()) === 'draft' && !(await showsDialog(this.session.terminal)),
        submitKeys: (await this.#keymap()).submit ?? undefined,
      };
      await pasteTurn(this.session, send, recipe, beforeFirstByte);
    });
  }

  interrupt({ key }: { key: string }): Promise<void> {
    return this.session.typeAutomatically(async (send) => {
      const isOver = async (): Promise<boolean> => (await this.thread.openTurn()) !== key;
      // When it is idle, Escape would begin a rewind instead.
      if (await isOver()) return;
      // Ctrl+C needs no binding, but would quit Codex if the turn ended just then.
      const keys = (await showsDialog(this.session.terminal)) ? ESCAPE : (await this.#keymap()).interrupt;
      if (keys === null) throw notInterrupted('no key is bound to interrupt it');
      if (keys === ESCAPE && isInVimInsertMode(await this.session.terminal.read())) await send({ keys });
      await send({ keys });
      if (!(await comesTrue(isOver, INTERRUPT_MS))) throw notInterrupted('Codex did not stop on its key');
    });
  }

  async #composer(): Promise<ReturnType<typeof composer>> {
    return composer(await this.session.terminal.read({ styled: true }));
  }

  #keymap(): ReturnType<typeof readKeymap> {
    return readKeymap(this.session.launch.configHome, this.session.binding?.args ?? []);
  }
}
